// dstl::complex: the complex numbers that kernels can compute with. They convert to and from std's.
#pragma once

#include <complex>

#include <dstl/runtime/config.hpp>

#ifdef DSTL_BACKEND_CUDA
#include <cuda/std/complex>
#endif

namespace dstl {

#ifndef DSTL_BACKEND_CUDA
using std::complex;
#else
using ::cuda::std::complex;
#endif

}  // namespace dstl
