// `compact` for a single thread.
#pragma once

#include <dstl/iterator/generated.hpp>
#include <dstl/primitive/compact/selector.hpp>
#include <dstl/primitive/sizes.hpp>

namespace dstl::detail {

template <class In, class Out, selector_of<In> Keep, class Rest = discard_iterator>
DSTL_FN index compact(thread_executor /*thread*/, index n, In in, Out out, Keep keep,
                      Rest rest = {}, compact_room room = {}) {
  index kept = 0;
  for (index i = 0; i < n; ++i) {
    const bool keeps = keep(in, i);
    kept += keeps ? 1 : 0;
    if (room.holds(i + 1, kept))
      keeps ? assign(out[kept - 1], in[i]) : assign(rest[i - kept], in[i]);
  }
  return kept;
}
DSTL_COUNTS_IN_STREAM_ORDER(compact)

}  // namespace dstl::detail
