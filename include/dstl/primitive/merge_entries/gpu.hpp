// Combines two sparse matrices on the GPU in one pass.
//
// The steps of the walk (see sparse_rows.hpp) are cut into equal tiles. Each block copies its tile
// to shared memory, each thread takes a few steps, and the block looks back at earlier tiles for
// its place in the output.
#pragma once

#include <dstl/primitive/clear.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/primitive/merge/tuning.hpp>
#include <dstl/primitive/merge_entries/sparse_rows.hpp>
#include <dstl/simt/look_back.hpp>
#include <dstl/simt/workspace.hpp>

namespace dstl::detail {

/// The shared memory of one block. It first holds the tile's entries and row offsets, counted from
/// the start of the tile. It then collects the results, so that both reads and writes are
/// coalesced.
template <class Key, class AValue, class BValue, class Result>
struct entry_tile {
  static constexpr index value_bytes =
      larger(size_of<Result>, larger(size_of<AValue>, size_of<BValue>));
  static constexpr int steps_per_thread = merge_tuning::entry_steps<size_of<Key> + value_bytes + 4>;
  static constexpr int steps = steps_per_thread * block_threads;

  alignas(16) unsigned char values[(steps + 2) * value_bytes];
  slot<Key> keys[steps + 1];
  std::uint16_t offsets[2][steps + 2];
  index first_row;
};

template <class Rows, class Key, class Value>
__device__ void start_copies(const Rows& from, index first, int n, Key* keys, Value* values) {
  const auto from_keys = from.keys + first;
  const auto from_values = from.values + first;
  for (int i = thread_id(); i < n; i += block_threads) {
    start_copy(keys[i], from_keys[i]);
    start_copy(values[i], from_values[i]);
  }
}

template <class Tile, class A, class B, class Out, class Rule>
__global__ void __launch_bounds__(block_threads, resident_blocks(merge_tuning::blocks_per_sm))
    merge_entries_kernel(index rows, const entry_cursor<index>* cuts, A a, B b, Out out, Rule rule,
                         tile_status<index> status, index* total) {
  using key = value_of<decltype(a.keys)>;
  using a_value = value_of<decltype(a.values)>;
  using b_value = value_of<decltype(b.values)>;
  using result = value_of<decltype(out.values)>;
  constexpr int count = Tile::steps_per_thread;
  Tile& tile = *shared_array<Tile, 1, this_kernel<A, B, Out, Rule>>();
  const int rank = thread_id();
  const int lane = rank % warp_threads;
  const entry_cursor<index> first = cuts[blockIdx.x];
  const entry_cursor<index> last = cuts[blockIdx.x + 1];
  const entry_cursor<int> size{static_cast<int>(last.row - first.row),
                               static_cast<int>(last.a - first.a),
                               static_cast<int>(last.b - first.b)};

  key* keys = &tile.keys[0].value;
  auto* a_values = reinterpret_cast<a_value*>(tile.values);
  auto* b_values = reinterpret_cast<b_value*>(
      tile.values + divide_up(size.a * size_of<a_value>, size_of<b_value>) * size_of<b_value>);
  start_copies(a, first.a, size.a, keys, a_values);
  start_copies(b, first.b, size.b, keys + size.a, b_values);
  for (int r = rank; r <= size.row + 1; r += block_threads) {
    const index row = smaller(first.row + r, rows);
    tile.offsets[0][r] =
        static_cast<std::uint16_t>(larger(0, smaller(a.offsets[row] - first.a, size.a)));
    tile.offsets[1][r] =
        static_cast<std::uint16_t>(larger(0, smaller(b.offsets[row] - first.b, size.b)));
  }
  if (rank == 0) tile.first_row = first.row;
  finish_copies();
  __syncthreads();

  const sparse_rows<const std::uint16_t*, const key*, const a_value*> local_a{tile.offsets[0], keys,
                                                                              a_values};
  const sparse_rows<const std::uint16_t*, const key*, const b_value*> local_b{
      tile.offsets[1], keys + size.a, b_values};
  const int end = ::min((rank + 1) * count, size.steps());
  entry_cursor<int> at = seek(size.row + 1, local_a, local_b, ::min(rank * count, size.steps()));
  const int first_row = at.row;
  pack<key, count> found_keys;
  pack<result, count> found_values;
  // Bit `k` is set if step `k` produces an entry, and bit `16 + k` if it ends a row. They share a
  // word because the kernel has no register to spare.
  unsigned steps = 0;
  DSTL_UNROLL
  for (int k = 0; k < count; ++k) {
    if (at.steps() >= end) break;
    rule.step(
        at, local_a, local_b, [&] { steps |= 1U << (16 + k); },
        [&](const key& found_key, const result& value) {
          assign(found_keys[k], found_key);
          assign(found_values[k], value);
          steps |= 1U << k;
        });
  }

  plus<index> add;
  plus<int> add_within_warp;
  const int through = warp_scan(__popc(steps << 16U), add_within_warp);
  const int in_warp = detail::shuffle(through, warp_threads - 1);
  const tile_place of_block{blockIdx.x, gridDim.x};
  const index before =
      total_before_warp<block_threads>(index{in_warp}, {0, true}, add, status, of_block).held.value;

  key* warp_keys = keys + (rank - lane) * count;
  result* warp_values = reinterpret_cast<result*>(tile.values) + (rank - lane) * count;
  int place = through - __popc(steps << 16U);
  index row = tile.first_row + first_row;
  DSTL_UNROLL
  for (int k = 0; k < count; ++k) {
    if ((steps >> k & 1U) != 0) {
      assign(warp_keys[place], found_keys[k]);
      assign(warp_values[place++], found_values[k]);
    }
    if ((steps >> (16 + k) & 1U) != 0) assign(out.offsets[++row], before + place);
  }
  __syncwarp();
  for (int i = lane; i < in_warp; i += warp_threads) {
    assign(out.keys[before + i], warp_keys[i]);
    assign(out.values[before + i], warp_values[i]);
  }
  if (blockIdx.x == 0 && rank == 0) assign(out.offsets[0], 0);
  if (is_last_of_all(of_block)) *total = before + in_warp;
}

template <class A, class B>
struct tile_start {
  index rows;
  A a;
  B b;
  index steps;
  DSTL_FN entry_cursor<index> operator()(index tile) const {
    return seek(rows, a, b, tile * steps);
  }
};

template <class A, class B, class Out, class Rule>
index merge_entries(gpu_executor gpu, index rows, index entries, A a, B b, Out out,
                    const Rule& rule) {
  using tile = entry_tile<value_of<decltype(a.keys)>, value_of<decltype(a.values)>,
                          value_of<decltype(b.values)>, value_of<decltype(out.values)>>;
  const index tiles = larger(1, divide_up(rows + entries, tile::steps));
  const auto cuts = detail::scratch_copy(
      gpu, tiles + 1, detail::tabulated(tile_start<A, B>{rows, a, b, tile::steps}));
  const pending_status<index> status(tiles, gpu.stream);
  return wait_for_result<index>(gpu.stream, [&](index* total) {
    launch_kernel(merge_entries_kernel<tile, A, B, Out, Rule>, tiles, gpu.stream, rows, cuts.data(),
                  a, b, out, rule, status.get(), total);
  });
}

}  // namespace dstl::detail
