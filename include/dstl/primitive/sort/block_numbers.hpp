// One block sorts a tile of numbers.
//
// A counting sort over 8,192 even cells leaves a key or two in each, and each key then counts the
// lesser ones in its cell. Keys that crowd a few cells take a radix sort instead.
#pragma once

#include <dstl/primitive/sort/bins.hpp>

namespace dstl::detail {

/// Sorts the tile's cells and their tags stably, from the least significant digit.
template <class Tile>
__device__ void radix_sort_cells(const Tile& tile, int size,
                                 key_bounds<typename Tile::key> bounds) {
  using key = typename Tile::key;
  const auto own = spread_over_block<Tile::items>(size);
  const std::uint16_t* own_tags = tile.tags() + own.begin;
  const stable_rank ranks(Tile::shared().counters, size);
  DSTL_NO_UNROLL
  for (int shift = 0; shift < bounds.bits(); shift += stable_rank::bits) {
    auto held = own.load(Tile::cells());
    unsigned tickets[Tile::items];
    DSTL_UNROLL
    for (int i = 0; i < Tile::items; ++i) {
      const key digits = static_cast<key>(tile.keys.rank(held[i]) - bounds.low) >> shift;
      tickets[i] = static_cast<unsigned>(digits) % (1U << stable_rank::bits);
    }
    ranks.count(own, tickets);
    __syncthreads();
    ranks.scan();
    for_each_item(own, [&](int i) {
      tickets[i] = ranks.position_of(tickets[i]);
      if (Tile::has_values) tickets[i] |= unsigned{own_tags[own.offset(i)]} << 16U;
    });
    if (Tile::has_values) __syncthreads();
    for_each_item(own, [&](int i) {
      Tile::cells()[tickets[i] & 0xffffU] = held[i];
      if (Tile::has_values) tile.tags()[tickets[i] & 0xffffU] = tickets[i] >> 16U;
    });
    __syncthreads();
  }
}

/// Where the key in cell `i` belongs, among those in `[first, end)`. Any after those are greater.
template <class Tile>
__device__ int position_among(const Tile& tile, int i, typename Tile::key rank, int first,
                              int end) {
  using keys_type = typename Tile::keys_type;
  const auto tag_of = [&](int j) { return keys_type::is_stable ? tile.tags()[j] : j; };
  const int tag = tag_of(i);
  int position = first;
  DSTL_NO_UNROLL
  do {
    DSTL_UNROLL
    for (int j = first; j < first + Tile::slack; ++j) {
      const auto other = keys_type::rank(Tile::cells()[j]);
      if ((other < rank) | ((other == rank) & (tag_of(j) < tag))) ++position;
    }
    first += Tile::slack;
  } while (first < end);
  return position;
}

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
  const key_bounds<key> bounds = bounds_of<keys_type, this_kernel<Tile>>(held);

  const unstable_rank<most_rank_counters> ranks(Tile::shared().counters, size);
  const even_cells<key> cell_of(bounds, most_rank_counters);
  unsigned tickets[Tile::items];
  DSTL_UNROLL
  for (int i = 0; i < Tile::items; ++i) tickets[i] = cell_of(keys_type::rank(held[i]));
  ranks.count(own, tickets);

  __syncthreads();
  // Comparing a key with 16 others costs about as much as one digit.
  const int digits = (bounds.bits() + stable_rank::bits - 1) / stable_rank::bits;
  const bool is_one_step = !keys_type::is_stable && cell_of.is_exact();
  const bool is_crowded = ranks.scan(16 * digits + 12) && !is_one_step;

  const int first = static_cast<int>(own.begin);
  const auto put = [&](int position, key code, int tag) {
    Tile::cells()[position] = code;
    if (keys_type::is_stable) tile.tags()[position] = static_cast<std::uint16_t>(tag);
  };
  if (is_crowded) {
    for_each_item(own, [&](int i) { put(first + own.offset(i), held[i], first + own.offset(i)); });
    __syncthreads();
    radix_sort_cells(tile, size, bounds);
  } else {
    for_each_item(
        own, [&](int i) { put(ranks.position_of(tickets[i]), held[i], first + own.offset(i)); });
    if (thread_id() < Tile::slack) put(size + thread_id(), static_cast<key>(~key{0}), UINT16_MAX);
    __syncthreads();
  }

  tile.write_sorted(from, to, size, [&](int i, key code) {
    if (is_crowded || is_one_step) return i;
    const unsigned cell = cell_of(keys_type::rank(code));
    return position_among(tile, i, keys_type::rank(code), ranks.start(cell), ranks.end(cell));
  });
}

}  // namespace dstl::detail
