// `scan` on the GPU, in one pass.
//
// Each warp scans its stretch of a tile in registers. The block then looks back for the total of
// the earlier tiles, adds that total to its items and stores them.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/clear.hpp>
#include <dstl/primitive/scan/runs.hpp>
#include <dstl/simt/look_back.hpp>
#include <dstl/simt/prefetch.hpp>
#include <dstl/simt/tile.hpp>

namespace dstl::detail {

/// The tuning of the scan. simt/look_back.hpp has the block size and `scan_words`.
struct scan_tuning {
  /// The packs of `Length` elements that fill a thread's registers. Single elements leave eight
  /// registers for operands. A range that is not an array also needs registers for each address.
  template <class T, class In, int Length>
  static constexpr int packs = static_cast<int>(
      std::clamp<index>((Length == 1 ? scan_words - 8 : scan_words) / (Length * words_of<T>::count),
                        1, Length > 1 || std::is_pointer_v<In> ? 16 : 8));
};

template <class T>
inline constexpr bool can_restart<run_total<T, int>> = true;

/// Replaces each item with the running total of the warp's stretch up to and including it, and
/// returns the total of the stretch.
template <class Batch, class T, int Count, int Length, class Op>
__device__ T scan_stretch(Batch terms, thread_items<T, Count, Length>& totals, Op& op) {
  slot<T> carried = totals[0];
  DSTL_UNROLL
  for (int first = 0; first < Batch::size; first += Length) {
    const int last = first + Length - 1;
    DSTL_UNROLL
    for (int i = first + 1; i <= last; ++i) {
      if (terms.has(i)) assign(totals[i], op(totals[i - 1], totals[i]));
    }
    assign(totals[last], warp_scan(totals[last], op, terms.has(last) ? lane_id() : 0));
    // Only this step depends on the previous row, so the scans of the rows can overlap.
    if (first > 0 && terms.has(last)) assign(totals[last], op(carried.value, totals[last]));
    slot<T> earlier = shuffle_up(totals[last], 1);
    if (lane_id() == 0) earlier = carried;
    DSTL_UNROLL
    for (int i = first; i < last; ++i) {
      if ((first > 0 || lane_id() > 0) && terms.has(i))
        assign(totals[i], op(earlier.value, totals[i]));
    }
    carried = detail::shuffle(totals[last], warp_threads - 1);
  }
  return carried.value;
}

/// Shifts the totals one position later, and puts `front` in the warp's first position. This turns
/// an inclusive scan into an exclusive one.
template <class T, int Count, int Length>
__device__ void shift_stretch(slot<T> front, thread_items<T, Count, Length>& totals) {
  DSTL_UNROLL
  for (int first = 0; first < Count * Length; first += Length) {
    const T earlier = shift_lanes(totals[first + Length - 1], front);
    DSTL_UNROLL
    for (int i = first + Length - 1; i > first; --i) assign(totals[i], totals[i - 1]);
    assign(totals[first], earlier);
  }
}

/// Scans a tile, and looks back for the total of the tiles before it.
template <class In, class Out, class Op, class T, scan_kind Kind>
__device__ void scan_tile(index n, tile_place at, const In& in, const Out& out, const Op& given,
                          const scan_start<T, Kind>& start, const tile_status<T>& status,
                          const prefetcher& prefetch) {
  constexpr int length = pack_length<In, Out>;
  constexpr int count = scan_tuning::packs<T, In, length>;
  const index used = Kind == scan_kind::exclusive_from ? n - 1 : n;
  returning<T, Op> op{given};

  const auto source = warp_striped<count, length>(used, scan_threads, at.number);
  auto totals = source.load_widest(detail::transformed(in, returning<T>{}));
  prefetch.at(at.number, n)(in);

  const auto terms =
      source.template as<accepts_padding<Op, T> ? coverage::full : coverage::partial>();
  const maybe<T> before = total_before_warp<scan_threads>(
      scan_stretch(terms, totals, op), {start.initial, Kind != scan_kind::inclusive}, op, status,
      at, full_warps<scan_threads>(used, count * length * warp_threads, at.number));
  if (before.present && source.has(0)) {
    DSTL_UNROLL
    for (int i = 0; i < terms.size; ++i) {
      if (terms.has(i)) assign(totals[i], op(before.held.value, totals[i]));
    }
  }
  if constexpr (Kind == scan_kind::exclusive_from) shift_stretch(before.held, totals);

  warp_striped<count, length>(n, scan_threads, at.number).store_widest(out, totals);
}

template <class T, class In, class Out, int Length = pack_length<In, Out>>
inline constexpr index scan_tile_length =
    index{scan_tuning::packs<T, In, Length>} * Length * scan_threads;

template <class Size, class In, class Out, class Op, class T, scan_kind Kind>
__global__ void __launch_bounds__(scan_threads, resident_blocks(scan_blocks_per_multiprocessor))
    scan_kernel(Size size, In in, Out out, Op op, scan_start<T, Kind> start, tile_status<T> status,
                prefetcher prefetch) {
  wait_for_earlier_kernel();
  const index n = detail::settled(size);
  for_each_tile<Size>(
      divide_up(n, scan_tile_length<T, In, Out>),
      [&](tile_place at) { detail::scan_tile(n, at, in, out, op, start, status, prefetch); },
      status.tickets);
}

template <extent N, class In, class Out, class Op, class T, scan_kind Kind>
void scan(gpu_executor gpu, N n, In in, Out out, const Op& op, const scan_start<T, Kind>& start) {
  if (most_of(n) <= 0) return;
  constexpr index tile = scan_tile_length<T, In, Out>;
  const index tiles = divide_up(most_of(n), tile);
  const pending_status<T> status(tiles, gpu.stream);
  launch_kernel(
      scan_kernel<length_type<N>, In, Out, Op, T, Kind>,
      starting_early_in_graph({blocks_for(n, tiles, scan_blocks_per_multiprocessor), scan_threads}),
      gpu.stream, n, in, out, op, start, status.get(), prefetcher(tile));
}

}  // namespace dstl::detail
