// The primitive that finds a quantile of each segment of numbers, without copying them.
//
//   try_quantiles_by_counting(executor, count, segments, q, out, less)
//
// It returns false, and does nothing, if the segments must be sorted instead.
#pragma once

#include <dstl/primitive/segments.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/segmented_quantile/gpu.hpp>
#endif

namespace dstl::detail {

template <class Executor, class Segments, class Out, class Less>
bool try_quantiles_by_counting(Executor /*executor*/, index /*count*/, const Segments& /*segments*/,
                               double /*q*/, const Out& /*out*/, const Less& /*less*/) {
  return false;
}

}  // namespace dstl::detail
