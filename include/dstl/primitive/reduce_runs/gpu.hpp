// Totals runs of equal keys on the GPU, in one pass.
#pragma once

#include <dstl/primitive/compact/gpu.hpp>
#include <dstl/primitive/scan/runs.hpp>

namespace dstl::detail {

__device__ inline unsigned lanes_so_far() { return all_lanes >> (warp_threads - 1 - lane_id()); }

/// Makes each item the total of its run so far in this warp, and gives the last. The kept `keys`
/// start the runs.
template <class Batch, class Keys, class T, int Rounds, class Op>
__device__ T scan_runs(Batch terms, const Keys& keys, thread_items<T, Rounds>& totals, Op& op) {
  slot<T> carried = totals[0];
  DSTL_UNROLL
  for (int round = 0; round < Rounds; ++round) {
    T& total = totals[round];
    const unsigned starts = keys.ballot(round) & lanes_so_far();
    const int reach = lane_id() - (warp_threads - 1 - __clz(static_cast<int>(starts | 1U)));
    assign(total, warp_scan(total, op, terms.has(round) ? reach : 0));
    if (round > 0 && starts == 0 && terms.has(round)) assign(total, op(carried.value, total));
    carried = detail::shuffle(total, warp_threads - 1);
  }
  return carried.value;
}

/// Writes the totals that end before the warp's last place, or at its place `last`. The run that
/// reaches in from the warps before has `before` so far, and goes to `out[-1]`.
template <class Keys, class T, int Rounds, class Op, class Out>
__device__ void write_runs(const Keys& keys, thread_items<T, Rounds>& totals, int last,
                           const T& before, Op& op, const Out& out) {
  int started = 0;
  DSTL_UNROLL
  for (int round = 0; round < Rounds; ++round) {
    const unsigned starts = keys.ballot(round);
    const unsigned ends = starts >> 1U | (round + 1 < Rounds ? keys.ballot(round + 1) << 31U : 0);
    const int run = started + __popc(starts & lanes_so_far()) - 1;
    if ((ends >> lane_id() & 1U) != 0 || round * warp_threads + lane_id() == last) {
      if (run < 0) assign(totals[round], op(before, totals[round]));
      assign(out[run], totals[round]);
    }
    started += __popc(starts);
  }
}

template <int Rounds, class Keys, class Values, class KeysOut, class TotalsOut, class Keep, class T,
          class Op>
__global__ void __launch_bounds__(scan_threads, resident_blocks(scan_blocks_per_multiprocessor))
    reduce_runs_kernel(index n, Keys keys, Values values, KeysOut keys_out, TotalsOut totals_out,
                       Keep keep, join_runs<T, Op> join, tile_status<run_total<T>> status,
                       prefetcher prefetch, index* total) {
  const auto source = warp_striped<Rounds>(n, scan_threads);
  auto totals = source.load_widest(detail::transformed(values, returning<T>{}));
  flagged_items<Rounds, Keys> starts(n, keys, keep, scan_threads);
  prefetch(zip_iterator(keys, values));

  returning<T, Op> op{join.op};
  const auto terms =
      source.template as<accepts_padding<Op, T> ? coverage::full : coverage::partial>();
  const run_total<T> own{starts.kept(), scan_runs(terms, starts, totals, op)};
  const int warps = full_warps<scan_threads>(n, Rounds * warp_threads);
  const run_total<T> before =
      total_before_warp<scan_threads>(own, {}, join, status, warps).held.value;
  if (starts.size() == 0) return;

  const KeysOut own_keys = keys_out + before.runs;
  if (own.runs > 0) {
    starts.for_each([&](bool starts_run, int rank, const value_of<Keys>& key) {
      if (starts_run) assign(own_keys[rank], key);
    });
  }
  const int last = starts.start() + starts.size() == n ? starts.size() - 1 : -1;
  if (own.runs > 0 || last >= 0)
    write_runs(starts, totals, last, before.total, op, totals_out + before.runs);
  if (lane_id() > 0) return;
  // A warp cannot see that a run ends with its last place, so the next warp writes that total.
  if (before.runs > 0 && (starts.ballot(0) & 1U) != 0)
    assign(totals_out[before.runs - 1], before.total);
  if (last >= 0) *total = before.runs + own.runs;
}

template <class Keys, class Values, class KeysOut, class TotalsOut, class Keep, class T, class Op>
index reduce_runs(gpu_executor gpu, index n, Keys keys, Values values, KeysOut keys_out,
                  TotalsOut totals_out, Keep keep, join_runs<T, Op> join) {
  if (n <= 0) return 0;
  // Eight of the registers go to the second range and its output.
  constexpr auto rounds = static_cast<int>(
      larger(1, (scan_words - 8) / (words_of<value_of<Keys>>::count + words_of<T>::count)));
  constexpr index tile = index{rounds} * scan_threads;
  const index tiles = divide_up(n, tile);
  const auto status = pending_status<run_total<T>>(tiles, gpu.stream);
  return wait_for_result<index>(gpu.stream, [&](index* total) {
    launch_kernel(reduce_runs_kernel<rounds, Keys, Values, KeysOut, TotalsOut, Keep, T, Op>,
                  {tiles, scan_threads}, gpu.stream, n, keys, values, keys_out, totals_out, keep,
                  join, tile_status<run_total<T>>{status.data()}, prefetcher(n, tile), total);
  });
}

}  // namespace dstl::detail
