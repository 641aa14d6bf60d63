// The primitive that sorts each segment.
#pragma once

#include <dstl/primitive/segments.hpp>
#include <dstl/primitive/sort.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/segmented_sort/gpu.hpp>
#endif

namespace dstl::detail {

DSTL_EITHER_SIDE
template <bool Stable, class Executor, class Segments, class Less>
DSTL_FN void sort_segments(Executor executor, index count, const Segments& segments,
                           const Less& less) {
  if constexpr (stands_in_for_gpu<Executor>) {
    enqueue(executor.stream,
            [=] { detail::sort_segments<Stable>(host_executor{}, count, segments, less); });
  } else {
    for (index s = 0; s < count; ++s) {
      const auto [first, size] = segment_at(segments, s);
      detail::sort_as<Stable>(executor, size, first, less);
    }
  }
}

}  // namespace dstl::detail
