#pragma once

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/segmented_sort.hpp>

namespace dstl {
namespace detail {

template <bool Stable>
struct segmented_sort_definition : extension<signature<takes::visited, takes::ordering>> {
  DSTL_BODY static void run(auto executor, auto& segments, auto less) {
    static_assert(writable<segment_iterator_of<decltype(segments_of(segments))>>,
                  "dstl: this algorithm writes to a range that is const or computed");
    sort_segments<Stable>(executor, segments.size(), segments_of(segments),
                          sort_order<segment_element_of<decltype(segments)>>(less));
  }
};

}  // namespace detail

namespace segmented {

/// `sort(segments[, less])` sorts each segment.
DSTL_CONSTANT detail::algorithm<detail::segmented_sort_definition<false>> sort{};
/// `stable_sort(segments[, less])`
DSTL_CONSTANT detail::algorithm<detail::segmented_sort_definition<true>> stable_sort{};

}  // namespace segmented
}  // namespace dstl
