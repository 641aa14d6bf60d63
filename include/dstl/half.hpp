// dstl::half: a 16-bit floating-point element under one name on both back ends.
#pragma once

#ifndef DSTL_BACKEND_HOST
#include <cuda_fp16.h>
#endif

namespace dstl {

#ifndef DSTL_BACKEND_HOST
using half = __half;
#elif defined(__FLT16_MAX__)
using half = _Float16;
#endif

}  // namespace dstl
