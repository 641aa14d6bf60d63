// The primitive that gives one value for each segment. `work` says what to do:
//
//   work.folder_for(first)     a folder for the segment that starts there; see folder.hpp
//   work.deliver(s, state)     takes the result of segment `s`
//   work.deliver_empty(s)      stands in for that when the segment has no elements
#pragma once

#include <dstl/execution/cuda/segmented_fold.hpp>
#include <dstl/execution/elementwise.hpp>
#include <dstl/execution/fold.hpp>
#include <dstl/execution/segments.hpp>

namespace dstl::detail {

template <class Segments, class Work>
struct fold_one_segment {
  Segments segments;
  Work work;

  DSTL_FN void operator()(index s) {
    const auto [first, size] = segment_at(segments, s);
    if (size == 0) return work.deliver_empty(s);
    work.deliver(s, fold(thread_executor{}, size, work.folder_for(first), first));
  }
};

/// A team gives each of its threads whole segments.
DSTL_EITHER_SIDE
template <class Executor, class Segments, class Work>
DSTL_FN void fold_segments(Executor executor, index count, const Segments& segments,
                           const Work& work) {
  for_each_index(executor, count, fold_one_segment<Segments, Work>{segments, work});
}

}  // namespace dstl::detail
