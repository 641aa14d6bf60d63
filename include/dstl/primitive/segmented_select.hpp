// The primitive that finds the least elements of each segment, in sorted order.
//
//   select_in_segments(executor, count, segments, rows, less)
//
// It returns false, and does nothing, if sorting the segments is the executor's better method.
#pragma once

#include <dstl/primitive/segmented_select/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/segmented_select/gpu.hpp>
#endif

namespace dstl::detail {

DSTL_EITHER_SIDE
template <class Executor, class Segments, class Rows, class Less>
DSTL_FN bool select_in_segments(Executor executor, index count, const Segments& segments,
                                const Rows& rows, const Less& less) {
  if constexpr (one_thread<Executor>) {
    detail::for_each_index(executor, count,
                           select_by_thread<Segments, Rows, Less>{segments, rows, less});
  } else {
    for (index s = 0; s < count; ++s) detail::select_in_segment(executor, segments, s, rows, less);
  }
  return true;
}

}  // namespace dstl::detail
