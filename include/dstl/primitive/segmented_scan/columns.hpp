// Scans long interleaved segments, such as the columns of a matrix, in one pass.
//
// A block takes a tile that is 32 columns wide, and each of its warps scans some of the rows. The
// warps then divide the columns among themselves, and look back at the tiles above for each
// column's total.
#pragma once

#include <dstl/primitive/clear.hpp>
#include <dstl/primitive/scan/gpu.hpp>
#include <dstl/primitive/segmented_scan/tuning.hpp>
#include <dstl/primitive/segments.hpp>

namespace dstl::detail {

template <class T>
struct column_tile {
  static constexpr int threads = segmented_scan_tuning::column_threads;
  static constexpr int warps = threads / warp_threads;
  static constexpr int rows_in_warp = 32 / words_of<T>::count;
  static constexpr int rows = warps * rows_in_warp;
  /// The totals of the columns for which one warp looks back.
  using totals = pack<T, warp_threads / warps>;

  /// Returns whether the segments fill the tiles well enough, and the tiles fit one grid.
  static bool suits(index count, index length) {
    return count > warp_threads / 2 && length >= 2 * rows &&
           divide_up(count, warp_threads) * divide_up(length, rows) <= largest_grid;
  }
};

template <class T, int N>
inline constexpr bool adds_exactly<pack<T, N>> = adds_exactly<T>;

/// Given each thread's own total, returns the total of `initial` and everything above that thread's
/// rows in its column. `full` is the number of warps whose rows all exist.
template <class T, class Op>
__device__ T total_above(const T& own, const maybe<T>& initial, Op& op,
                         const tile_status<typename column_tile<T>::totals>& status,
                         tile_place place, int full) {
  using tile = column_tile<T>;
  using totals = typename tile::totals;
  constexpr int width = warp_threads / tile::warps;
  const auto each_column = [&](totals a, totals b) {
    return pack_of<T, width>([&](int i) { return op(a[i], b[i]); });
  };
  // Row `w` of the cells ends up holding the totals above warp `w`. The padding spreads each column
  // over the banks.
  constexpr int pitch = warp_threads + 1;
  T* cells = shared_array<T, (tile::warps + 1) * pitch, tile>();
  assign(cells[(warp_id() + 1) * pitch + lane_id()], own);
  __syncthreads();
  T* mine = cells + ::min(lane_id(), tile::warps) * pitch + warp_id() * width;
  const bool has_total = lane_id() > 0 && lane_id() <= full;
  slot<totals> through = slot<totals>::blank();
  if (has_total) through = pack_of<T, width>([&](int i) { return mine[i]; });
  through = warp_scan(through.value, each_column, has_total ? lane_id() - 1 : 0);
  const maybe<totals> before = status.look_back(
      detail::shuffle(through.value, tile::warps),
      {pack_of<T, width>([&](int /*i*/) { return initial.held.value; }), initial.present},
      each_column, place);
  if (lane_id() == 0) through = before.held;
  if (has_total && before.present) through = each_column(before.held.value, through.value);
  DSTL_UNROLL
  for (int i = 0; i < width; ++i) {
    if (lane_id() < tile::warps) assign(mine[i], through.value[i]);
  }
  __syncthreads();
  return cells[warp_id() * pitch + lane_id()];
}

template <class Segments, class Out, class Op, class T, scan_kind Kind>
__global__ void __launch_bounds__(column_tile<T>::threads, resident_blocks(2))
    scan_columns_kernel(index count, Segments segments, Out out, Op given,
                        scan_start<T, Kind> start,
                        tile_status<typename column_tile<T>::totals> status) {
  using tile = column_tile<T>;
  constexpr int rows = tile::rows_in_warp;
  const auto strips = static_cast<unsigned>(divide_up(count, warp_threads));
  const tile_place place{blockIdx.x / strips, gridDim.x / strips};
  const index strip = blockIdx.x % strips;
  const index s = strip * warp_threads + lane_id();
  const index first = index{place.number} * tile::rows + warp_id() * rows;
  const index used = segments.length() - (Kind == scan_kind::exclusive_from ? 1 : 0);
  returning<T, Op> op{given};

  // Lanes past the last column repeat that column, and store nothing.
  const auto source = batch_within<rows>(first, 1, used);
  auto totals = source.load(
      detail::transformed(segment_at(segments, smaller(s, count - 1)).first, returning<T>{}));
  DSTL_UNROLL
  for (int i = 1; i < rows; ++i) {
    if (source.has(i)) assign(totals[i], op(totals[i - 1], totals[i]));
  }

  const maybe<T> initial{start.initial, Kind != scan_kind::inclusive};
  const index own_scan = strip * tile::warps + warp_id();
  status.words += own_scan * place.count * words_of<typename tile::totals>::count;
  const auto full =
      static_cast<int>(smaller(used - index{place.number} * tile::rows, tile::rows)) / rows;
  const T above = detail::total_above(totals[rows - 1], initial, op, status, place, full);
  const auto target = batch_within<rows>(first, 1, s < count ? segments.length() : 0);
  for_each_item(target, [&](int i) {
    if constexpr (Kind == scan_kind::exclusive_from) {
      assign(out.at(s, first + i), i == 0 ? above : op(above, totals[larger(i - 1, 0)]));
    } else {
      assign(out.at(s, first + i), initial.present || first > 0 ? op(above, totals[i]) : totals[i]);
    }
  });
}

template <class Segments, class Out, class Op, class T, scan_kind Kind>
void scan_columns(gpu_executor gpu, index count, const Segments& segments, const Out& out,
                  const Op& op, const scan_start<T, Kind>& start) {
  using tile = column_tile<T>;
  const index tiles = divide_up(count, warp_threads) * divide_up(segments.length(), tile::rows);
  const pending_status<typename tile::totals> status(tiles * tile::warps, gpu.stream);
  launch_kernel(scan_columns_kernel<Segments, Out, Op, T, Kind>, {tiles, tile::threads}, gpu.stream,
                count, segments, out, op, start, status.get());
}

}  // namespace dstl::detail
