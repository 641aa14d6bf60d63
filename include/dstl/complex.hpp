// dstl::complex: the complex numbers that kernels can compute with. They convert to and from std's.
#pragma once

#include <complex>

#ifndef DSTL_BACKEND_HOST
#include <cuda/std/complex>
#endif

namespace dstl {

#ifdef DSTL_BACKEND_HOST
using std::complex;
#else
using ::cuda::std::complex;
#endif

}  // namespace dstl
