// Stops a kernel whose segmented call would overwrite its own input. A call from the host needs no
// such check, because it can write to a buffer.
#pragma once

#include <dstl/primitive/refuse_shared.hpp>
#include <dstl/primitive/segments.hpp>

namespace dstl::detail {

/// Fails if the `n` elements at `out`, which receive the result for segment `s`, overlap the input.
template <class Segments, class Out>
DSTL_FN void refuse_overlap_with(index count, const Segments& segments, index s, const Out& out,
                                 index n) {
  const auto own = segment_at(segments, s);
  const auto last = segment_at(segments, count - 1);
  const index total = segment_start(segments, count) - segment_start(segments, 0);
  const byte_range written = detail::solid_part(out, out + n, n);
  refuse_shared(detail::solid_part(own.first, own.first + own.size, own.size), written);
  refuse_shared(detail::solid_part(segment_at(segments, 0).first, last.first + last.size, total),
                written);
}

}  // namespace dstl::detail
