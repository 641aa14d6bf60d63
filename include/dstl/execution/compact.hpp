// The primitive that keeps some elements, in order. Iterators are unwrapped.
#pragma once

#include <dstl/execution/cuda/compact.hpp>
#include <dstl/execution/elementwise.hpp>
#include <dstl/execution/fold.hpp>
#include <dstl/execution/selector.hpp>

namespace dstl::detail {

/// Copies the elements that the selector keeps to `out` and the others to `rest`, and gives the
/// number kept. See selector.hpp.
///
/// `out` may be `in`, even for a selector that reads the element before its own: until that has
/// been read, nothing but itself is written there.
template <class In, class Out, class Keep, class Rest = discard_iterator>
DSTL_FN index compact(thread_executor /*thread*/, index n, In in, Out out, Keep keep,
                      Rest rest = {}) {
  index kept = 0;
  for (index i = 0; i < n; ++i) {
    keep(in, i) ? assign(out[kept++], in[i]) : assign(rest[i - kept], in[i]);
  }
  return kept;
}

DSTL_BODY index count_kept(auto executor, index n, auto in, auto keep) {
  return count_matches(executor, n, kept_at<decltype(in), decltype(keep)>{in, keep}, positions());
}

}  // namespace dstl::detail
