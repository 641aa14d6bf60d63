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
DSTL_FN bool select_in_segments([[maybe_unused]] Executor executor, [[maybe_unused]] index count,
                                [[maybe_unused]] const Segments& segments,
                                [[maybe_unused]] const Rows& rows,
                                [[maybe_unused]] const Less& less) {
#ifdef DSTL_HAS_KERNELS
  if constexpr (std::is_same_v<Executor, gpu_executor>) {
    if constexpr (size_of<value_of<segment_iterator_of<Segments>>> <= select_tuning::widest_in_team)
      return detail::select_with_teams(executor, count, segments, rows, less);
    else
      return false;
  } else
#endif
      if constexpr (one_thread<Executor>) {
    detail::for_each_index(
        executor, count,
        select_by_thread<Segments, Rows, Less>{segments, rows, less, largest_index});
    return true;
  } else {
    for (index s = 0; s < count; ++s) detail::select_in_segment(executor, segments, s, rows, less);
    return true;
  }
}

}  // namespace dstl::detail
