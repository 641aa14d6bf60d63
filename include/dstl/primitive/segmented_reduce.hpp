// The primitive that gives one value for each segment. `work` says what to do:
//
//   work.reduction_for(first)     a reduction for the segment that starts there; see reduce.hpp
//   work.deliver(s, state)        takes the result of segment `s`
//   work.deliver_empty(s)         stands in for that when the segment has no elements
#pragma once

#include <dstl/primitive/map.hpp>
#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/segments.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/segmented_reduce/gpu.hpp>
#endif

namespace dstl::detail {

template <class Segments, class Work>
struct reduce_one_segment {
  Segments segments;
  Work work;

  DSTL_FN void operator()(index s) {
    const auto [first, size] = segment_at(segments, s);
    if (size == 0) return work.deliver_empty(s);
    work.deliver(s, reduce(thread_executor{}, size, work.reduction_for(first), first));
  }
};

/// A team gives each of its threads whole segments.
DSTL_EITHER_SIDE
template <class Executor, class Segments, class Work>
DSTL_FN void reduce_segments(Executor executor, index count, const Segments& segments,
                             const Work& work) {
  detail::for_each_index(executor, count, reduce_one_segment<Segments, Work>{segments, work});
}

}  // namespace dstl::detail
