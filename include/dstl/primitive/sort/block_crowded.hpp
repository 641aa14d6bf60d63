// One block sorts a tile of numbers that crowd a few of its even cells. A radix sort suits any such
// tile, and there are shorter ways for the commonest, whose keys repeat.
//
// The entry points stay out of line, so that they take no registers from the usual tile.
#pragma once

#include <dstl/primitive/sort/bins.hpp>

namespace dstl::detail {

using cell_ranks = unstable_rank<most_rank_counters>;

/// Orders the tile and its tags stably, by `digit_of(rank)`. That may read the counters.
template <class Tile, class DigitOf>
__device__ void order_by_digit(const Tile& tile, int size, DigitOf digit_of) {
  const auto own = spread_over_block<Tile::items>(size);
  const std::uint16_t* own_tags = tile.tags() + own.begin;
  const stable_rank ranks(Tile::shared().counters, size);
  auto held = own.load(Tile::cells());
  unsigned tickets[Tile::items] = {};
  for_each_item(own, [&](int i) { tickets[i] = digit_of(tile.keys.rank(held[i])); });
  __syncthreads();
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

/// Calls `use(rank)` for each key that is less than the one before it.
template <class Tile, class Use>
__device__ void for_each_fall(const Tile& tile, int size, Use use) {
  for (int i = thread_id() + 1; i < size; i += rank_threads) {
    const auto rank = tile.keys.rank(Tile::cells()[i]);
    if (rank < tile.keys.rank(Tile::cells()[i - 1])) use(rank);
  }
}

/// Sorts the tile stably where it lies. Its keys have been counted into even cells.
template <class Tile>
__device__ DSTL_OUT_OF_LINE void sort_crowded(Tile tile, int size,
                                              key_bounds<typename Tile::key> bounds) {
  using key = typename Tile::key;
  DSTL_NO_UNROLL
  for (int shift = 0; shift < bounds.bits(); shift += stable_rank::bits) {
    order_by_digit(tile, size, [&](key rank) {
      return static_cast<unsigned>(static_cast<key>(rank - bounds.low) >> shift) %
             stable_rank::radix;
    });
  }
}

/// For an unstable sort, whose tile is in the order of its even cells. Cells of equal keys need no
/// more, so it writes the tile out, unless the other cells are too long. Says whether it did.
template <class Tile>
__device__ DSTL_OUT_OF_LINE bool try_equal_cells(Tile tile, typename Tile::columns to, int size,
                                                 key_bounds<typename Tile::key> bounds) {
  using key = typename Tile::key;
  const cell_ranks ranks(Tile::shared().counters, size);
  const even_cells<key> cell_of(bounds, most_rank_counters);
  // The lengths of the cells that are out of order, by their middles. Only short ones can share.
  auto* lengths = reinterpret_cast<unsigned*>(Tile::shared().offsets);
  const auto length_if_mixed = [&](unsigned cell) -> unsigned& {
    const auto ends = static_cast<unsigned>(ranks.start(cell) + ranks.end(cell));
    return lengths[ends / (2 * most_rank_counters / rank_threads)];
  };
  lengths[threadIdx.x] = 0;
  __syncthreads();
  for_each_fall(tile, size, [&](key rank) {
    const unsigned cell = cell_of(rank);
    atomicMax(&length_if_mixed(cell), static_cast<unsigned>(ranks.end(cell) - ranks.start(cell)));
  });
  __syncthreads();
  const auto comparisons =
      static_cast<int>(sum_of_block(lengths[threadIdx.x] * lengths[threadIdx.x]));
  if (comparisons > sort_tuning::comparisons_per_digit * bounds.digits() * size) return false;

  tile.write_sorted({}, to, size, [&](int i, key code) {
    const unsigned cell = cell_of(code);
    if (length_if_mixed(cell) == 0) return i;
    return tile.position_among(i, code, ranks.start(cell), ranks.end(cell));
  });
  return true;
}

}  // namespace dstl::detail
