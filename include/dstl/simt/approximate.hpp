// Fast approximate math functions that each compile to one GPU instruction. The argument must not
// be subnormal. CUDA's own versions take four instructions, because they handle subnormals.
#pragma once

#include <cmath>

#include <dstl/utility/compiler.hpp>

namespace dstl::detail {

DSTL_FN inline float quick_log2(float x) {
#ifdef __CUDA_ARCH__
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return std::log2(x);
#endif
}

DSTL_FN inline float quick_reciprocal(float x) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return 1 / x;
#endif
}

}  // namespace dstl::detail
