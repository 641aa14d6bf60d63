// `reduce_runs` on the GPU, in one pass.
//
// Each warp flags the keys that start a run, as `compact` does, and scans its values with totals
// that restart at each flag. The block looks back at earlier tiles for the number of runs so far,
// and for the total of the run that continues into its tile.
#pragma once

#include <dstl/primitive/clear.hpp>
#include <dstl/primitive/compact/gpu.hpp>
#include <dstl/primitive/scan/runs.hpp>

namespace dstl::detail {

/// A warp's values, rearranged through shared memory so that each thread has `Count` consecutive
/// ones. The warp then needs one scan across its lanes, whereas rows of 32 would need `Count`
/// scans.
template <class T, int Count, class Kernel>
class neighbouring_values {
 public:
  /// Starts loading the warp's part of the `n` values.
  template <class Values>
  __device__ neighbouring_values(index n, const Values& values, unsigned tile) {
    const auto rows = warp_striped<Count>(n, scan_threads, tile);
    const auto load_rows = [&](auto present) {
      const Values first = values + rows.begin;
      for_each_item(present, [&](int i) {
        if constexpr (Count == 1) {
          lone_ = detail::convert<T>(*first);
        } else if constexpr (std::is_same_v<value_of<Values>, T>) {
          start_copy(cells()[lane_id() + rows.offset(i)], first[rows.offset(i)]);
        } else {
          assign(cells()[lane_id() + rows.offset(i)], detail::convert<T>(first[rows.offset(i)]));
        }
      });
    };
    rows.has(Count - 1) ? load_rows(rows.template as<coverage::full>()) : load_rows(rows);
  }

  /// Waits for the warp's `size` values to arrive. Bit `i` of `starts` says whether this thread's
  /// value `i` starts a run.
  __device__ void mark(int size, unsigned starts) {
    own_ = {lane_id() * Count, 1, size - lane_id() * Count};
    starts_ = starts;
    finish_copies();
    __syncwarp();
  }

  [[nodiscard]] __device__ bool is_empty() const { return !own_.has(0); }

  /// Returns the number of runs that start in this thread's values, and the total of the last run.
  template <class Op>
  __device__ run_total<T> summary(Op& op) const {
    const T* values = own_values();
    return {__popc(starts_), add_from<1>(values, values[0], op, [](const T& /*total*/) {})};
  }

  /// Calls `write(rank, total)` for each of the `runs` runs that start in this warp, with the total
  /// of the run that ends just before it. `earlier` is the `summary` of the earlier lanes,
  /// including the run that continues into the warp. Returns the running total after this thread's
  /// last value.
  template <class Op, class Write>
  __device__ T write_totals(const run_total<T>& earlier, int runs, Op& op, Write write) const {
    auto values = batch<coverage::full, Count>{0, 1}.load(own_values());
    const auto rank = static_cast<int>(earlier.runs);
    if constexpr (Count == 1) {
      return add_from<0>(values, earlier.total, op, [&](const T& total) { write(rank, total); });
    } else {
      __syncwarp();
      T* next = cells() + rank;
      const T last =
          add_from<0>(values, earlier.total, op, [&](const T& total) { assign(*next++, total); });
      __syncwarp();
      DSTL_NO_UNROLL
      for (int i = lane_id(); i < runs; i += warp_threads) write(i, cells()[i]);
      return last;
    }
  }

 private:
  __device__ static T* cells() {
    return shared_array<T, Count * scan_threads, neighbouring_values>() +
           warp_id() * Count * warp_threads;
  }

  [[nodiscard]] __device__ const T* own_values() const {
    if constexpr (Count == 1) {
      return __builtin_addressof(lone_.value);
    } else {
      return cells() + lane_id() * Count;
    }
  }

  /// Adds this thread's values from number `First` to `total`. Where a run starts, it calls
  /// `end_run(total)` and restarts the total.
  template <int First, class Values, class Op, class EndRun>
  __device__ T add_from(Values& values, slot<T> total, Op& op, EndRun end_run) const {
    const auto add = [&](auto own) {
      DSTL_UNROLL
      for (int i = First; i < Count; ++i) {
        const bool starts_run = (starts_ >> i & 1U) != 0;
        if (starts_run) end_run(total.value);
        T value = values[i];
        if (own.has(i)) total = starts_run ? value : op(total.value, value);
      }
    };
    own_.has(Count - 1) ? add(own_.template as<coverage::full>()) : add(own_);
    return total.value;
  }

  /// Holds the value if `Count` is 1, which needs no shared memory.
  slot<T> lone_ = slot<T>::blank();
  batch<coverage::partial, Count> own_{};
  unsigned starts_ = 0;
};

template <int Rounds, class Keys, class Values, class KeysOut, class TotalsOut, class Keep, class T,
          class Op>
__device__ void reduce_runs_of_tile(index n, tile_place at, const Keys& keys, const Values& values,
                                    const KeysOut& keys_out, const TotalsOut& totals_out,
                                    Keep& keep, join_runs<T, Op>& join, index room,
                                    const tile_status<run_total<T>>& status,
                                    const prefetcher& prefetch, index* total) {
  neighbouring_values<T, Rounds, this_kernel<Keys, Values, KeysOut, TotalsOut, Keep, Op>> own(
      n, values, at.number);
  flagged_items<Rounds, Keys> starts(n, keys, keep, scan_threads, at.number);
  prefetch.at(at.number, n)(zip_iterator(keys, values));
  own.mark(starts.size(), starts.kept_of_neighbours());

  returning<T, Op> op{join.op};
  const run_total<T> through = warp_scan(own.summary(op), join, own.is_empty() ? 0 : lane_id());
  const int warps = full_warps<scan_threads>(n, Rounds * warp_threads, at.number);
  const run_total<T> before =
      total_before_warp<scan_threads>(through, {}, join, status, at, warps).held.value;
  if (starts.size() == 0) return;
  const bool is_last =
      starts.start() + starts.size() == n && lane_id() == (starts.size() - 1) / Rounds;
  if (is_last) *total = before.runs + starts.kept();
  if (before.runs + starts.kept() > room) return;

  const KeysOut own_keys = detail::as_new_base(keys_out + before.runs);
  if (starts.kept() > 0) {
    starts.for_each([&](bool starts_run, int rank, const value_of<Keys>& key) {
      if (starts_run) assign(own_keys[rank], key);
    });
  }
  slot<run_total<T>> earlier = shuffle_up(through, 1);
  if (lane_id() == 0) earlier = run_total<T>{0, before.total};
  if (lane_id() > 0 && earlier.value.runs == 0 && !own.is_empty())
    assign(earlier.value.total, op(before.total, earlier.value.total));
  const TotalsOut own_totals = totals_out + before.runs;
  const T last = own.write_totals(earlier.value, starts.kept(), op, [&](int rank, const T& ended) {
    if (rank > 0 || starts.start() > 0) assign(own_totals[rank - 1], ended);
  });
  if (is_last) assign(own_totals[starts.kept() - 1], last);
}

template <int Rounds, class Size, class Keys, class Values, class KeysOut, class TotalsOut,
          class Keep, class T, class Op>
__global__ void __launch_bounds__(scan_threads, resident_blocks(scan_blocks_per_multiprocessor))
    reduce_runs_kernel(Size size, Keys keys, Values values, KeysOut keys_out, TotalsOut totals_out,
                       Keep keep, join_runs<T, Op> join, index room,
                       tile_status<run_total<T>> status, prefetcher prefetch, index* total) {
  const index n = detail::settled(size);
  if (unsettled<Size> && n == 0 && blockIdx.x == 0 && threadIdx.x == 0) *total = 0;
  const auto reduce_tile = [&](tile_place at) {
    detail::reduce_runs_of_tile<Rounds>(n, at, keys, values, keys_out, totals_out, keep, join, room,
                                        status, prefetch, total);
  };
  for_each_tile<Size>(divide_up(n, Rounds * scan_threads), reduce_tile, status.tickets);
}

template <extent N, class Keys, class Values, class KeysOut, class TotalsOut, class Keep, class T,
          class Op>
length_type<N> reduce_runs(gpu_executor gpu, N n, Keys keys, Values values, KeysOut keys_out,
                           TotalsOut totals_out, Keep keep, join_runs<T, Op> join, index room) {
  // The keys must fit their registers, and the values their shared memory. An odd number of rounds
  // starts each thread in a different bank.
  constexpr index most = smaller(
      compact_tuning::run_key_words / larger(words_of<value_of<Keys>>::count, words_of<T>::count),
      compact_tuning::run_value_bytes / (scan_threads * size_of<T>));
  constexpr auto rounds = static_cast<int>(larger(most - 1, 0) | 1);
  constexpr index tile = index{rounds} * scan_threads;
  const index tiles = divide_up(most_of(n), tile);
  const pending_status<run_total<T>> status(tiles, gpu.stream);
  return count_from_gpu(gpu, n, [&](index* total) {
    launch_kernel(
        reduce_runs_kernel<rounds, length_type<N>, Keys, Values, KeysOut, TotalsOut, Keep, T, Op>,
        {blocks_for(n, tiles, scan_blocks_per_multiprocessor), scan_threads}, gpu.stream, n, keys,
        values, keys_out, totals_out, keep, join, room, status.get(), prefetcher(tile), total);
  });
}

}  // namespace dstl::detail
