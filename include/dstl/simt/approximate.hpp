// Functions that take a GPU one instruction, for a `float` that is not subnormal. CUDA's own take
// four, to allow for those.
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
