// Provides `dstl::complex`, a complex number type that works in kernels. It converts to and from
// `std::complex`.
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
