// The primitive that gives running totals. Iterators are unwrapped.
#pragma once

#include <dstl/execution/cuda/scan.hpp>
#include <dstl/execution/executor.hpp>
#include <dstl/execution/scan_start.hpp>

namespace dstl::detail {

/// Writes the running totals of `in` under `op`, which must be associative but need not commute.
/// `out` may be `in`.
template <class In, class Out, class Op, class T, scan_kind Kind>
DSTL_FN void scan(thread_executor /*thread*/, index n, In in, Out out, Op op,
                  scan_start<T, Kind> start) {
  if (n <= 0) return;
  index i = 0;
  if constexpr (Kind == scan_kind::inclusive) {
    assign(start.initial.value, in[0]);
    assign(out[i++], start.initial.value);
  }
  for (T& total = start.initial.value; i < n; ++i) {
    const value_of<In> element = in[i];
    if constexpr (Kind == scan_kind::exclusive_from) {
      assign(out[i], total);
      if (i + 1 < n) assign(total, op(total, element));
    } else {
      assign(total, op(total, element));
      assign(out[i], total);
    }
  }
}

}  // namespace dstl::detail
