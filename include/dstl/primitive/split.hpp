// The primitive that groups elements into up to 512 bins, in two passes on the GPU.
//
//   split_by_bin(gpu, n, from, to, bins, bin_of, ends)
//
// `from` and `to` each hold an array of keys, and optionally an array of values that move with
// them. `bin_of(key)` must return the same number below `bins` each time. Afterwards `to` holds bin
// 0, then bin 1, and so on, and `ends[b]` is where bin `b` ends. The order within a bin is
// unspecified. The call does not wait.
//
// The sort runs the same two passes, from split/block.hpp, inside its own kernel.
#pragma once

#include <dstl/primitive/scan.hpp>
#include <dstl/primitive/split/block.hpp>

namespace dstl::detail {

/// Runs one pass of the split, with a chunk for each block. The first pass adds each bin's count to
/// `cursors`. The second, with `Moves`, moves each element to the place that its bin's cursor
/// points to.
template <bool Moves, class Tile, class BinOf>
__global__ void __launch_bounds__(rank_threads, resident_blocks(split_tuning::blocks_per_sm))
    split_by_bin_kernel(Tile tile, index n, int chunk, typename Tile::columns from,
                        typename Tile::columns to, int bins, BinOf bin_of,
                        unsigned long long* cursors) {
  const index begin = index{blockIdx.x} * chunk;
  const block_split<Tile> split(tile, bins, static_cast<int>(smaller(chunk, n - begin)),
                                tile.capacity);
  const auto advance = [&](unsigned count) {
    return static_cast<index>(atomicAdd(cursors + threadIdx.x, count));
  };
  if constexpr (Moves) {
    split.move(bin_of, from + begin, to, advance);
  } else if (const unsigned count = split.count(bin_of, from.keys + begin, nullptr); count > 0) {
    advance(count);
  }
}

template <storable Key, storable Value, cheap_bins BinOf>
void split_by_bin(gpu_executor gpu, index n, key_columns<Key, Value> from,
                  key_columns<Key, Value> to, int bins, const BinOf& bin_of,
                  unsigned long long* ends) {
  using tile_type = split_tile<Key, Value, false>;
  static_assert(tile_type::widest <= 32,
                "Wider elements would not fit in every GPU's shared memory.");
  set_bytes(ends, 0, bins * sizeof *ends, gpu.stream);
  if (n == 0) return;
  const tile_type tile{tile_type::largest_capacity()};
  const int chunk = split_tuning::tiles_per_block * tile.capacity;
  const launch_shape shape = tile.shape_for(divide_up(n, chunk));
  launch_kernel(split_by_bin_kernel<false, tile_type, BinOf>, shape, gpu.stream, tile, n, chunk,
                from, to, bins, bin_of, ends);
  detail::scan(gpu, bins, ends, ends, plus<>{}, exclusive_from(0ULL));
  launch_kernel(split_by_bin_kernel<true, tile_type, BinOf>, shape, gpu.stream, tile, n, chunk,
                from, to, bins, bin_of, ends);
}

}  // namespace dstl::detail
