// One block sorts a tile of numbers.
//
// A counting sort spreads the keys over 8,192 cells of equal width, which usually leaves one or two
// keys in each. Each key then finds its place by counting the lesser keys in its cell. If the keys
// crowd into a few cells, block_crowded.hpp finishes the tile instead.
#pragma once

#include <dstl/primitive/sort/block_crowded.hpp>

namespace dstl::detail {

/// Sorts `size` elements from `from` into `to`, which may be the same arrays.
template <class Tile>
  requires numeric_keys<typename Tile::keys_type>
__device__ void sort_in_block(const Tile& tile, typename Tile::columns from,
                              typename Tile::columns to, int size) {
  using keys_type = typename Tile::keys_type;
  using key = typename Tile::key;
  const auto own = spread_over_block<Tile::items>(size);
  auto held = Tile::load(own, from.keys);
  DSTL_UNROLL
  for (int i = 0; i < Tile::items; ++i) held[i] = tile.keys.encode(held[i]);
  const key_bounds<key> bounds =
      bounds_of<keys_type, this_kernel<Tile>>(held, [](int /*i*/) { return true; });

  const cell_ranks ranks(Tile::shared().counters, size);
  const even_cells<key> cell_of(bounds, most_rank_counters);
  unsigned tickets[Tile::items];
  DSTL_UNROLL
  for (int i = 0; i < Tile::items; ++i) tickets[i] = cell_of(keys_type::rank(held[i]));
  ranks.count(own, tickets);

  __syncthreads();
  // If each value has its own cell, the counting sort alone completes an unstable sort.
  const bool is_one_step = !keys_type::is_stable && cell_of.is_exact();
  const bool is_crowded =
      ranks.scan(sort_tuning::comparisons_per_digit * bounds.digits() + 12) && !is_one_step;

  const int first = static_cast<int>(own.begin);
  const auto put = [&](int position, key code, int tag) {
    Tile::cells()[position] = code;
    if (keys_type::is_stable) tile.tags()[position] = static_cast<std::uint16_t>(tag);
  };
  // The counting sort is unstable, so a stable radix sort must start from the original order.
  if (keys_type::is_stable && is_crowded) {
    for_each_item(own, [&](int i) { put(first + own.offset(i), held[i], first + own.offset(i)); });
  } else {
    for_each_item(
        own, [&](int i) { put(ranks.position_of(tickets[i]), held[i], first + own.offset(i)); });
    // `position_among` may read past the last key, so the cells there must compare as greater.
    if (thread_id() < Tile::slack) put(size + thread_id(), static_cast<key>(~key{0}), UINT16_MAX);
  }
  __syncthreads();
  if (is_crowded) {
    if constexpr (!keys_type::is_stable) {
      if (try_equal_cells(tile, to, size, bounds)) return;
    }
    sort_crowded(tile, size, bounds);
  }

  tile.write_sorted(from, to, size, [&](int i, key code) {
    if (is_crowded || is_one_step) return i;
    const unsigned cell = cell_of(keys_type::rank(code));
    return tile.position_among(i, keys_type::rank(code), ranks.start(cell), ranks.end(cell));
  });
}

}  // namespace dstl::detail
