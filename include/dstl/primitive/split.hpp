// The primitive that groups elements by bin, on the GPU.
//
//   split_by_bin(gpu, n, from, to, spare, bins, bin_of, ends)
//
// `from` holds iterators over the keys and over the values that move with them, and `to` holds an
// array for each. `bin_of(key)` must return the same number below `bins` each time. Afterwards `to`
// holds bin 0, then bin 1, and so on, and `ends[b]` is where bin `b` ends. The order within a bin
// is unspecified. The call does not wait.
//
// One pass counts the keys, and one moves them. With more than `most_bins` bins, the elements move
// twice: to `spare` by the high bits of their bins, and from there by the low bits. The sort runs
// the same steps, from split/block.hpp, inside its own kernel.
#pragma once

#include <bit>

#include <dstl/primitive/histogram/counters.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/primitive/split/block.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl::detail {

/// A type that a split can move. A tile of wider ones would not fit in every GPU's shared memory.
template <class T>
concept splittable = storable<T> && sizeof(T) <= 32;

/// The most bins for two moves.
inline constexpr int most_split_bins = most_bins * most_bins;

/// Where each of `count` consecutive parts of a range ends.
struct part_ends {
  const unsigned long long* ends;
  int count;

  [[nodiscard]] __device__ index end_of(int part) const { return static_cast<index>(ends[part]); }
  [[nodiscard]] __device__ index start_of(int part) const {
    return part > 0 ? end_of(part - 1) : 0;
  }
  [[nodiscard]] __device__ int part_at(index position) const {
    return detail::bisect(0, count, [&](int part) { return end_of(part) <= position; });
  }
};

/// Returns some of the bits of a key's bin.
template <class BinOf>
struct bin_bits {
  static constexpr bool is_cheap = true;
  BinOf bin_of;
  int shift;
  unsigned mask;

  template <class Key>
  __device__ unsigned operator()(const Key& key) const {
    return static_cast<unsigned>(bin_of(key)) >> shift & mask;
  }
};

/// Moves each element to the place that its bin's cursor points to. If the input is already in
/// `parts`, each part has `bins` cursors of its own.
template <class Tile, class From, class BinOf>
__global__ void __launch_bounds__(rank_threads, resident_blocks(split_tuning::blocks_per_sm))
    move_by_bin_kernel(Tile tile, device_size size, From from, part_ends parts,
                       typename Tile::columns to, int bins, bin_bits<BinOf> bin_of,
                       unsigned long long* cursors) {
  const index n = size.settled();
  const index tiles = divide_up(n, index{tile.capacity} * gridDim.x);
  const index chunk = larger(1, smaller(tiles, split_tuning::tiles_per_block)) * tile.capacity;
  for (index begin = blockIdx.x * chunk, end = smaller(begin + chunk, n); begin < n;) {
    const int part = parts.part_at(begin);
    const index stop = parts.count > 0 ? smaller(parts.end_of(part), end) : end;
    const block_split<Tile> split(tile, bins, static_cast<int>(stop - begin), tile.capacity);
    split.move(bin_of, From{from.keys + begin, from.values + begin}, to, [&](unsigned count) {
      return static_cast<index>(atomicAdd(cursors + part * bins + threadIdx.x, count));
    });
    __syncthreads();
    begin = stop < end ? stop : end + (gridDim.x - 1) * chunk;
    if (stop == end) end = smaller(begin + chunk, n);
  }
}

struct first_of_group : library_function {
  const unsigned long long* starts;
  int shift;

  DSTL_FN unsigned long long operator()(index group) const { return starts[group << shift]; }
};

/// `spare` is used only if there are more than `most_bins` bins.
template <splittable Key, splittable Value, class Keys, class Values, class BinOf>
void split_by_bin(gpu_executor gpu, device_size n, const key_sources<Keys, Values>& from,
                  key_columns<Key, Value> to, key_columns<Key, Value> spare, int bins,
                  const BinOf& bin_of, unsigned long long* ends) {
  using tile_type = split_tile<Key, Value, false>;
  const int low_bits = bins > most_bins ? std::bit_width(static_cast<unsigned>(bins - 1)) / 2 : 0;
  const int groups = ((bins - 1) >> low_bits) + 1;
  const auto group_ends = scratch<unsigned long long>(gpu, low_bits > 0 ? groups : 0);
  set_bytes(ends, 0, bins * size_of<unsigned long long>, gpu.stream);
  if (n.most == 0) return;
  detail::count_in_windows<true>(gpu, n, detail::transformed(from.keys, bin_of), bins, ends);
  detail::scan(gpu, bins, ends, ends, plus<>{}, exclusive_from(0ULL));

  const tile_type tile{tile_type::largest_capacity()};
  const launch_shape shape =
      tile.shape_for(smaller(divide_up(n.most, tile.capacity),
                             current_card().multiprocessors * split_tuning::blocks_per_sm));
  const auto move = [&]<class From>(const From& source, part_ends parts,
                                    key_columns<Key, Value> target, int count, int shift,
                                    unsigned mask, unsigned long long* cursors) {
    launch_kernel(move_by_bin_kernel<tile_type, From, BinOf>, shape, gpu.stream, tile, n, source,
                  parts, target, count, bin_bits<BinOf>{bin_of, shift, mask}, cursors);
  };
  if (low_bits == 0) return move(from, {}, to, bins, 0, ~0U, ends);
  detail::map(gpu, groups, group_ends.data(), first_of_group{{}, ends, low_bits}, positions());
  move(from, {}, spare, groups, low_bits, ~0U, group_ends.data());
  move(read_from(spare), {group_ends.data(), groups}, to, 1 << low_bits, 0, (1U << low_bits) - 1,
       ends);
}

}  // namespace dstl::detail
