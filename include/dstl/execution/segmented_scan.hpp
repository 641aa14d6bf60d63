// The primitive that scans each segment. `out.at(s, i)` is where element `i` of segment `s` goes.
#pragma once

#include <dstl/execution/cuda/segmented_scan.hpp>
#include <dstl/execution/elementwise.hpp>
#include <dstl/execution/scan.hpp>
#include <dstl/execution/segments.hpp>
#include <dstl/iterator/sink.hpp>

namespace dstl::detail {

template <class Out>
struct store_in_segment {
  Out out;
  index segment;

  template <class T>
  DSTL_FN void operator()(index i, const T& total) const {
    assign(out.at(segment, i), total);
  }
};

DSTL_EITHER_SIDE
template <class Executor, class Segments, class Out, class Op, class T, scan_kind Kind>
DSTL_FN void scan_segments(Executor executor, index count, const Segments& segments, const Out& out,
                           const Op& op, const scan_start<T, Kind>& start) {
  for (index s = 0; s < count; ++s) {
    const auto [first, size] = segment_at(segments, s);
    scan(executor, size, first, sink_of<T>(store_in_segment<Out>{out, s}), op, start);
  }
}

}  // namespace dstl::detail
