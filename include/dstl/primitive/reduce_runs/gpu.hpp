// Totals runs of equal keys on the GPU, in one pass.
#pragma once

#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/primitive/compact/gpu.hpp>
#include <dstl/primitive/scan/runs.hpp>

namespace dstl::detail {

/// A warp's stretch of values, dealt out through shared memory so that each thread has `Count`
/// neighbours. It then takes one scan across the warp, where rows of 32 would take `Count`.
template <class T, int Count>
class neighbouring_values {
 public:
  /// Starts to load the warp's part of `n` values.
  template <class Values>
  __device__ neighbouring_values(index n, const Values& values) {
    const auto rows = warp_striped<Count>(n, scan_threads);
    const auto load_rows = [&](auto present) {
      const Values first = values + rows.begin;
      for_each_item(present, [&](int i) {
        if constexpr (Count == 1) {
          lone_ = static_cast<T>(*first);
        } else if constexpr (std::is_same_v<value_of<Values>, T>) {
          start_copy(cells()[lane_id() + rows.offset(i)], first[rows.offset(i)]);
        } else {
          assign(cells()[lane_id() + rows.offset(i)], static_cast<T>(first[rows.offset(i)]));
        }
      });
    };
    rows.has(Count - 1) ? load_rows(rows.template as<coverage::full>()) : load_rows(rows);
  }

  /// Waits for the warp's `size` values. Bit `i` of `starts` says whether the thread's value `i`
  /// starts a run.
  __device__ void mark(int size, unsigned starts) {
    own_ = {lane_id() * Count, 1, size - lane_id() * Count};
    starts_ = starts;
    finish_copies();
    __syncwarp();
  }

  [[nodiscard]] __device__ bool is_empty() const { return !own_.has(0); }

  /// The runs that start here, and the total of the last.
  template <class Op>
  __device__ run_total<T> summary(Op& op) const {
    const T* values = own_values();
    return {__popc(starts_), add_from<1>(values, values[0], op, [](const T& /*total*/) {})};
  }

  /// Given the `summary` of the lanes before, with the total of the run that reaches in, writes the
  /// total before each of the warp's `runs` starts. It gives the total so far at the thread's end.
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

  /// Once the totals are written, lists where the warp's runs start. This thread's first is the
  /// run `rank`.
  [[nodiscard]] __device__ const std::uint16_t* list_starts(int rank) const {
    auto* list = reinterpret_cast<std::uint16_t*>(cells());
    __syncwarp();
    DSTL_UNROLL
    for (int i = 0; i < Count; ++i) {
      if ((starts_ >> i & 1U) != 0) list[rank++] = static_cast<std::uint16_t>(own_.begin + i);
    }
    __syncwarp();
    return list;
  }

 private:
  __device__ static T* cells() {
    using cell = std::conditional_t<Count == 1 || sizeof(T) == 1, std::uint16_t, T>;
    constexpr std::size_t alignment = alignof(cell) > 2 ? alignof(cell) : 2;
    cell* all = shared_array<cell, Count * scan_threads, neighbouring_values, alignment>();
    return reinterpret_cast<T*>(all + warp_id() * Count * warp_threads);
  }

  [[nodiscard]] __device__ const T* own_values() const {
    if constexpr (Count == 1) {
      return __builtin_addressof(lone_.value);
    } else {
      return cells() + lane_id() * Count;
    }
  }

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

  slot<T> lone_ = slot<T>::blank();  ///< It needs no shared memory.
  batch<coverage::partial, Count> own_{};
  unsigned starts_ = 0;
};

template <int Rounds, class Keys, class Values, class KeysOut, class TotalsOut, class Keep, class T,
          class Op>
__global__ void __launch_bounds__(scan_threads, resident_blocks(scan_blocks_per_multiprocessor))
    reduce_runs_kernel(index n, Keys keys, Values values, KeysOut keys_out, TotalsOut totals_out,
                       Keep keep, join_runs<T, Op> join, tile_status<run_total<T>> status,
                       prefetcher prefetch, index* total) {
  neighbouring_values<T, Rounds> own(n, values);
  flagged_items<Rounds, Keys> starts(n, keys, keep, scan_threads);
  prefetch(zip_iterator(keys, values));
  own.mark(starts.size(), starts.kept_of_neighbours());

  returning<T, Op> op{join.op};
  const run_total<T> through = warp_scan(own.summary(op), join, own.is_empty() ? 0 : lane_id());
  const int warps = full_warps<scan_threads>(n, Rounds * warp_threads);
  const run_total<T> before =
      total_before_warp<scan_threads>(through, {}, join, status, warps).held.value;
  if (starts.size() == 0) return;

  slot<run_total<T>> earlier = shuffle_up(through, 1);
  if (lane_id() == 0) earlier = run_total<T>{0, before.total};
  if (lane_id() > 0 && earlier.value.runs == 0 && !own.is_empty())
    assign(earlier.value.total, op(before.total, earlier.value.total));
  const TotalsOut own_totals = totals_out + before.runs;
  const T last = own.write_totals(earlier.value, starts.kept(), op, [&](int rank, const T& ended) {
    if (rank > 0 || starts.start() > 0) assign(own_totals[rank - 1], ended);
  });
  if (starts.start() + starts.size() == n && lane_id() == (starts.size() - 1) / Rounds) {
    assign(own_totals[starts.kept() - 1], last);
    *total = before.runs + starts.kept();
  }

  // To read the runs' keys again takes fewer instructions than to pick them out of registers.
  const std::uint16_t* places = own.list_starts(static_cast<int>(earlier.value.runs));
  const auto first_keys = permutation_iterator(keys + starts.start(), places);
  constexpr int in_flight = (items_in_flight<value_of<Keys>> + 1) / 2;
  DSTL_NO_UNROLL
  for (int first = 0; first < starts.kept(); first += in_flight * warp_threads) {
    const batch<coverage::partial, in_flight> some{first + lane_id(), warp_threads,
                                                   starts.kept() - first - lane_id()};
    auto held = some.load(first_keys);
    some.store(keys_out + before.runs, held);
  }
}

template <class Keys, class Values, class KeysOut, class TotalsOut, class Keep, class T, class Op>
index reduce_runs(gpu_executor gpu, index n, Keys keys, Values values, KeysOut keys_out,
                  TotalsOut totals_out, Keep keep, join_runs<T, Op> join) {
  if (n <= 0) return 0;
  // The keys wait in up to 30 registers, and the values in 45 KiB of shared memory. An odd number
  // starts each thread in a bank of its own.
  constexpr index most = smaller(30 / larger(words_of<value_of<Keys>>::count, words_of<T>::count),
                                 (45 << 10) / (scan_threads * size_of<T>));
  constexpr auto rounds = static_cast<int>(larger(most - 1, 0) | 1);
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
