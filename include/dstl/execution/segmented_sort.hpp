// The primitive that sorts each segment.
#pragma once

#include <dstl/execution/cuda/segmented_sort.hpp>
#include <dstl/execution/segments.hpp>
#include <dstl/execution/sort.hpp>

namespace dstl::detail {

DSTL_EITHER_SIDE
template <bool Stable, class Executor, class Segments, class Less>
DSTL_FN void sort_one_by_one(Executor executor, index count, const Segments& segments,
                             const Less& less) {
  for (index s = 0; s < count; ++s) {
    const auto [first, size] = segment_at(segments, s);
    if constexpr (Stable) {
      stable_sort_elements(executor, size, first, less);
    } else {
      sort_elements(executor, size, first, less);
    }
  }
}

DSTL_EITHER_SIDE
template <bool Stable, class Executor, class Segments, class Less>
DSTL_FN void sort_segments(Executor executor, index count, const Segments& segments,
                           const Less& less) {
  if constexpr (std::is_same_v<Executor, gpu_executor>) {
    if constexpr (regular_segments<Segments>) {
      // Each of these fills the card by itself.
      if (segments.length() >= index{1} << 19U)
        return sort_one_by_one<Stable>(executor, count, segments, less);
    }
    sort_together(executor, count, segments, less, std::bool_constant<Stable>{});
  } else {
    sort_one_by_one<Stable>(executor, count, segments, less);
  }
}

}  // namespace dstl::detail
