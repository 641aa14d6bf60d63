// The primitive that reduces each segment to one value.
//
//   reduce_segments(executor, count, segments, work)
//
//   work.reduction_for(first)   returns the reduction for the segment that starts at `first`
//   work.deliver(s, state)      receives the result of segment `s`
//   work.deliver_empty(s)       is called instead if segment `s` has no elements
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

/// In a team, each segment is reduced by a single thread.
DSTL_EITHER_SIDE
template <class Executor, class Segments, class Work>
DSTL_FN void reduce_segments(Executor executor, index count, const Segments& segments,
                             const Work& work) {
  detail::for_each_index(executor, count, reduce_one_segment<Segments, Work>{segments, work});
}

}  // namespace dstl::detail
