// The primitive that scans each segment.
//
//   scan_segments(executor, count, segments, out, op, start)
//
// The result for element `i` of segment `s` is written to `out.at(s, i)`.
#pragma once

#include <dstl/iterator/sink.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/primitive/segments.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/segmented_scan/gpu.hpp>
#endif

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
  requires(!stands_in_for_gpu<Executor>)
DSTL_FN void scan_segments(Executor executor, index count, const Segments& segments, const Out& out,
                           const Op& op, const scan_start<T, Kind>& start) {
  for (index s = 0; s < count; ++s) {
    const auto [first, size] = segment_at(segments, s);
    detail::scan(executor, size, first, sink_of<T>(store_in_segment<Out>{out, s}), op, start);
  }
}

DSTL_IN_STREAM_ORDER(scan_segments)

}  // namespace dstl::detail
