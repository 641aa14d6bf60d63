// Totals runs of equal keys on the GPU, in one pass. The contract is in ../reduce_runs.hpp.
#pragma once

#include <dstl/execution/cuda/compact.hpp>
#include <dstl/execution/cuda/walk.hpp>
#include <dstl/execution/run_total.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// The values beside a `ballot_share` of keys, whose kept elements start the runs.
template <int Rounds, class T>
class run_share {
 public:
  /// Places past the end repeat the last value, which changes no total before them.
  template <class Values>
  __device__ run_share(index n, const Values& values) {
    const index first = smaller(first_piece<Rounds>(blockIdx.x, scan_threads), n - 1);
    const auto last = static_cast<int>(smaller(n - 1 - first, Rounds * warp_threads));
    const Values own = values + first;
#pragma unroll
    for (int round = 0; round < Rounds; ++round)
      assign(totals_[round].value, static_cast<T>(own[::min(round * warp_threads, last)]));
  }

  /// Makes each value the total of its run so far in this warp, and gives the last.
  template <class Keys, class Op>
  __device__ T scan_within_warp(const Keys& keys, Op& op) {
    slot<T> carried;
#pragma unroll
    for (int round = 0; round < Rounds; ++round) {
      T& total = totals_[round].value;
      const unsigned starts = keys.ballot(round) & lanes_so_far();
      const int reach = lane() - (warp_threads - 1 - __clz(static_cast<int>(starts | 1U)));
#pragma unroll
      for (int distance = 1; distance < warp_threads; distance *= 2) {
        const T earlier = shuffle(total, lane() - distance);
        if (distance <= reach) assign(total, op(earlier, total));
      }
      if (round > 0 && starts == 0) assign(total, op(carried.value, total));
      carried = shuffle(total, warp_threads - 1);
    }
    return carried.value;
  }

  /// Writes the totals that end before the warp's last place, or at its place `last`. The run that
  /// reaches in from the warps before has `before` so far, and goes to `out[-1]`.
  template <class Keys, class Op, class Out>
  __device__ void write(const Keys& keys, int last, const T& before, Op& op, const Out& out) {
    int started = 0;
#pragma unroll
    for (int round = 0; round < Rounds; ++round) {
      const unsigned starts = keys.ballot(round);
      const unsigned ends = starts >> 1U | (round + 1 < Rounds ? keys.ballot(round + 1) << 31U : 0);
      const int run = started + __popc(starts & lanes_so_far()) - 1;
      if ((ends >> lane() & 1U) != 0 || round * warp_threads + lane() == last) {
        T& total = totals_[round].value;
        if (run < 0) assign(total, op(before, total));
        assign(out[run], total);
      }
      started += __popc(starts);
    }
  }

 private:
  __device__ static int lane() { return static_cast<int>(threadIdx.x % warp_threads); }
  __device__ static unsigned lanes_so_far() { return ~0U >> (warp_threads - 1 - lane()); }

  slot<T> totals_[Rounds];
};

template <int Rounds, class Keys, class Values, class KeysOut, class TotalsOut, class Keep, class T,
          class Op>
__global__ void __launch_bounds__(scan_threads, scan_blocks_per_multiprocessor)
    reduce_runs_kernel(index n, Keys keys, Values values, KeysOut keys_out, TotalsOut totals_out,
                       Keep keep, join_runs<T, Op> join, tile_board<run_total<T>> board,
                       read_ahead prefetch, index* total) {
  run_share<Rounds, T> totals(n, values);
  ballot_share<Rounds, Keys> share(n, keys, keep);
  prefetch(zip_iterator(keys, values));
  returning<T, Op> op{join.op};
  const run_total<T> own{share.kept(), totals.scan_within_warp(share, op)};
  const run_total<T> before = total_before_warp<scan_threads>(own, {}, join, board).held.value;

  const KeysOut own_keys = keys_out + before.runs;
  if (own.runs > 0) {
    share.for_each([&](bool starts_run, int rank, const value_of<Keys>& key) {
      if (starts_run) assign(own_keys[rank], key);
    });
  }
  const int last = share.start() + share.size() == n ? share.size() - 1 : -1;
  if (own.runs > 0 || last >= 0)
    totals.write(share, last, before.total, op, totals_out + before.runs);
  // A warp cannot see that a run ends with its last place, so the next warp writes that total.
  if (threadIdx.x % warp_threads == 0 && before.runs > 0 && (share.ballot(0) & 1U) != 0)
    assign(totals_out[before.runs - 1], before.total);
  if (is_last_of_grid()) *total = before.runs + own.runs;
}

template <class Keys, class Values, class KeysOut, class TotalsOut, class Keep, class T, class Op>
index reduce_runs(gpu_executor gpu, index n, Keys keys, Values values, KeysOut keys_out,
                  TotalsOut totals_out, Keep keep, join_runs<T, Op> join) {
  if (n <= 0) return 0;
  constexpr auto rounds = static_cast<int>(
      larger(1, (scan_words - 8) / (words_of<value_of<Keys>>::count + words_of<T>::count)));
  constexpr index tile = index{rounds} * scan_threads;
  const index tiles = divide_up(n, tile);
  const auto board = blank_board<run_total<T>>(gpu, tiles);
  return wait_for_result<index>(gpu.stream, [&](index* total) {
    launch(reduce_runs_kernel<rounds, Keys, Values, KeysOut, TotalsOut, Keep, T, Op>,
           {tiles, scan_threads}, gpu.stream, n, keys, values, keys_out, totals_out, keep, join,
           tile_board<run_total<T>>{board.data()}, read_ahead(n, tile), total);
  });
}

}  // namespace dstl::detail

#endif
