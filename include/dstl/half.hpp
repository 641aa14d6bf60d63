// dstl::half: a 16-bit floating-point element under one name on every back end.
#pragma once

#include <dstl/runtime/config.hpp>

#ifdef DSTL_BACKEND_CUDA
#include <cuda_fp16.h>
#endif

namespace dstl {

#ifdef DSTL_BACKEND_CUDA
/// A 16-bit floating-point element: CUDA's `__half`, or else the compiler's `_Float16`.
using half = __half;
#elif defined(__FLT16_MAX__)
using half = _Float16;
#endif

}  // namespace dstl
