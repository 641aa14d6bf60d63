// Scans for the GPU and for teams. The contract is in ../scan.hpp.
#pragma once

#include <dstl/execution/cuda/elementwise.hpp>
#include <dstl/execution/cuda/look_back.hpp>
#include <dstl/execution/cuda/prefetch.hpp>
#include <dstl/execution/functional.hpp>
#include <dstl/execution/scan_start.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// A thread's share of a tile: `count` packs of `length` totals, which stay in registers.
template <class T, class In, class Out>
struct scan_share {
  static constexpr int length = pack_length<In, Out>;
  static constexpr int count = static_cast<int>(
      larger(1, smaller(length == 1 ? 8 : 16, scan_words / (length * words_of<T>::count))));
  static constexpr index step = index{warp_threads} * length;
  static constexpr index span = (count - 1) * step + length;
  static constexpr index tile = index{count} * length * scan_threads;

  index begin;
  index n;
  pack<pack<T, length>, count> totals;

  /// Positions past the end repeat the last element, which changes no total before them.
  __device__ void load(const In& in) {
    if (begin + span <= n && are_whole_words<length>(begin, span, in)) {
      auto packs = batch<length, count, true>{begin, step}.load(in);
      for_each_total([&](int i, int k) { assign(totals[i][k], static_cast<T>(packs[i][k])); });
    } else {
      for_each_total([&](int i, int k) {
        assign(totals[i][k], static_cast<T>(in[smaller(begin + i * step + k, n - 1)]));
      });
    }
  }

  __device__ void store(const Out& out) {
    if constexpr (length > 1 && packed_size<Out> > 0) {
      if (begin + span <= n && are_whole_words<length>(begin, span, out)) {
        return map_action<identity>{}.store_results(batch<length, count, true>{begin, step}, out,
                                                    totals);
      }
    }
    for_each_total([&](int i, int k) {
      if (begin + i * step + k < n) assign(out[begin + i * step + k], totals[i][k]);
    });
  }

  template <class F>
  __device__ static void for_each_total(F f) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
#pragma unroll
      for (int k = 0; k < length; ++k) f(i, k);
    }
  }

  /// Makes each total cover the warp's stretch up to it, and gives the total of the whole stretch.
  template <class Op>
  __device__ T scan_within_warp(Op& op) {
    const int lane = static_cast<int>(threadIdx.x) % warp_threads;
    slot<T> carried;
#pragma unroll
    for (int i = 0; i < count; ++i) {
      pack<T, length>& own = totals[i];
      if (i > 0 && lane == 0) assign(own[0], op(carried.value, own[0]));
#pragma unroll
      for (int k = 1; k < length; ++k) assign(own[k], op(own[k - 1], own[k]));
      assign(own[length - 1], scan_lanes(own[length - 1], op));
      const T earlier = shuffle(own[length - 1], lane - 1);
#pragma unroll
      for (int k = 0; k + 1 < length; ++k) {
        if (lane > 0) assign(own[k], op(earlier, own[k]));
      }
      carried = shuffle(own[length - 1], warp_threads - 1);
    }
    return carried.value;
  }

  /// Gives each position the total of the one before it, and the warp's first position `first`.
  __device__ void shift_in(const T& first) {
    slot<T> carried = first;
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const T earlier = shift_lanes(totals[i][length - 1], carried);
#pragma unroll
      for (int k = length - 1; k > 0; --k) assign(totals[i][k], totals[i][k - 1]);
      assign(totals[i][0], earlier);
    }
  }
};

/// One pass: each block scans a tile, and looks back for the total of the tiles before it.
template <class In, class Out, class Op, class T, scan_kind Kind>
__global__ void __launch_bounds__(scan_threads, scan_blocks_per_multiprocessor)
    scan_kernel(index n, In in, Out out, Op given, scan_start<T, Kind> start, tile_board<T> board,
                read_ahead prefetch) {
  using share_type = scan_share<T, In, Out>;
  returning<T, Op> op{given};
  share_type share{
      first_piece<share_type::count>(blockIdx.x, scan_threads) * share_type::length, n, {}};
  share.load(in);
  prefetch(in);
  const maybe<T> initial{start.initial, Kind != scan_kind::inclusive};
  const maybe<T> before =
      total_before_warp<scan_threads>(share.scan_within_warp(op), initial, op, board);
  if (before.present) {
    share.for_each_total([&](int i, int k) {
      assign(share.totals[i][k], op(before.held.value, share.totals[i][k]));
    });
  }
  if constexpr (Kind == scan_kind::exclusive_from) share.shift_in(before.held.value);
  share.store(out);
}

template <class In, class Out, class Op, class T, scan_kind Kind>
void scan(gpu_executor gpu, index n, In in, Out out, const Op& op,
          const scan_start<T, Kind>& start) {
  if (n <= 0) return;
  constexpr index tile = scan_share<T, In, Out>::tile;
  const index tiles = divide_up(n, tile);
  const auto board = blank_board<T>(gpu, tiles);
  launch(scan_kernel<In, Out, Op, T, Kind>, {tiles, scan_threads}, gpu.stream, n, in, out, op,
         start, tile_board<T>{board.data()}, read_ahead(n, tile));
}

template <team Team, class In, class Out, class Op, class T, scan_kind Kind>
__device__ void scan(Team /*team*/, index n, In in, Out out, Op op, scan_start<T, Kind> start) {
  returning<T, Op> combine{op};
  slot<T>& carried = start.initial;
  for (index tile = 0; tile < n; tile += Team::size()) {
    const index i = tile + Team::rank();
    slot<T> total = static_cast<T>(in[smaller(i, n - 1)]);  // Spare threads repeat the last.
    if (i == tile && (tile > 0 || Kind != scan_kind::inclusive))
      total = combine(carried.value, total.value);
    total = Team::scan(total.value, combine);
    Team::sync();
    if constexpr (Kind == scan_kind::exclusive_from) {
      if (i == tile) assign(out[i], carried.value);
      if (i + 1 < smaller(n, tile + Team::size())) assign(out[i + 1], total.value);
    } else if (i < n) {
      assign(out[i], total.value);
    }
    carried = Team::share(total.value, Team::size() - 1);
  }
  Team::sync();
}

}  // namespace dstl::detail

#endif
