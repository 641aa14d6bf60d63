// `scan` for a single thread.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/scan/start.hpp>

namespace dstl::detail {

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
    if constexpr (Kind == scan_kind::exclusive_from) {
      const T before = total;
      if (i + 1 < n) assign(total, fold_step(op, total, in[i]));
      assign(out[i], before);
    } else {
      assign(total, fold_step(op, total, in[i]));
      assign(out[i], total);
    }
  }
}

DSTL_IN_STREAM_ORDER(scan)

}  // namespace dstl::detail
