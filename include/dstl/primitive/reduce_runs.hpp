// The primitive that reduces the values of each run of equal keys.
#pragma once

#include <dstl/iterator/sink.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/primitive/scan/runs.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/reduce_runs/gpu.hpp>
#endif

namespace dstl::detail {

template <class T, class Starts, class Values>
struct read_run {
  Starts starts_run;
  Values values;

  DSTL_FN run_total<T> operator()(index i) const {
    return {starts_run(i) ? 1 : 0, detail::convert<T>(values[i])};
  }
};

template <class Starts, class KeysOut, class TotalsOut>
struct write_run {
  index n;
  index room;
  Starts starts_run;
  KeysOut keys_out;
  TotalsOut totals_out;

  template <class T>
  DSTL_FN void operator()(index i, const run_total<T>& so_far) const {
    const index run = so_far.runs - 1;
    if (run >= room) return;
    if (starts_run(i)) assign(keys_out[run], starts_run.in[i]);
    if (i + 1 == n || starts_run(i + 1)) assign(totals_out[run], so_far.total);
  }
};

/// For each run whose start the selector marks, writes the run's first key and the total of its
/// values as a `T`. Returns the number of runs.
DSTL_EITHER_SIDE
template <class Executor, class Keys, class Values, class KeysOut, class TotalsOut, class Keep,
          class T, class Op>
  requires(!std::is_same_v<Executor, gpu_executor>)
DSTL_FN index reduce_runs(Executor executor, index n, Keys keys, Values values, KeysOut keys_out,
                          TotalsOut totals_out, Keep keep, join_runs<T, Op> join, index room) {
  using starts = kept_at<Keys, Keep>;
  const starts starts_run{keys, keep};
  const write_run<starts, KeysOut, TotalsOut> write{n, room, starts_run, keys_out, totals_out};
  detail::scan(executor, n, detail::tabulated(read_run<T, starts, Values>{starts_run, values}),
               sink_of<run_total<T>>(write), join, scan_start<run_total<T>>{});
  return count_kept(executor, n, keys, keep);
}
DSTL_COUNTS_IN_STREAM_ORDER(reduce_runs)

}  // namespace dstl::detail
