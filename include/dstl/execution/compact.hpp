// The primitive that keeps some elements, in order. Iterators are unwrapped.
#pragma once

#include <dstl/execution/cuda/compact.hpp>
#include <dstl/execution/elementwise.hpp>
#include <dstl/execution/fold.hpp>
#include <dstl/execution/selector.hpp>

namespace dstl::detail {

/// Copies the elements that the selector keeps, and gives their number. See selector.hpp.
template <class In, class Out, class Keep>
DSTL_FN index compact(thread_executor /*thread*/, index n, In in, Out out, Keep keep) {
  index kept = 0;
  for (index i = 0; i < n; ++i) {
    if (keep(in, i)) assign(out[kept++], in[i]);
  }
  return kept;
}

/// Moves the kept elements to the front. A selector may read the element before its own: a thread
/// or a team overwrites that one with nothing but itself until it has moved on.
DSTL_BODY index compact_in_place(auto executor, index n, auto data, auto keep) {
  if constexpr (std::is_same_v<decltype(executor), gpu_executor>) {
    return compact(executor, n, read_only(scratch_copy(executor, n, data).data()), data, keep);
  } else {
    return compact(executor, n, data, data, keep);
  }
}

DSTL_BODY index count_kept(auto executor, index n, auto in, auto keep) {
  return count_matches(executor, n, kept_at<decltype(in), decltype(keep)>{in, keep}, positions());
}

}  // namespace dstl::detail
