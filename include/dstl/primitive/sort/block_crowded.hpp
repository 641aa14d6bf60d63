// One block sorts a tile of numbers that crowd into a few of the cells of block_numbers.hpp.
//
// `sort_crowded` is a radix sort, which handles any such tile. `try_equal_cells` is a shortcut for
// the most common case, in which the cells are crowded because keys repeat. Neither is inlined, so
// that they take no registers from the code for uncrowded tiles.
#pragma once

#include <dstl/primitive/sort/bins.hpp>

namespace dstl::detail {

using cell_ranks = unstable_rank<most_rank_counters>;

/// Runs one pass of the radix sort: reorders the tile's keys and tags stably by `digit_of(rank)`.
/// `digit_of` may read the block's counters, because they are reused only after it has run.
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

/// Calls `use(rank)` for each key in the tile that is less than the key before it.
template <class Tile, class Use>
__device__ void for_each_fall(const Tile& tile, int size, Use use) {
  for (int i = thread_id() + 1; i < size; i += rank_threads) {
    const auto rank = tile.keys.rank(Tile::cells()[i]);
    if (rank < tile.keys.rank(Tile::cells()[i - 1])) use(rank);
  }
}

/// Tries to sort the tile in one pass, and returns whether it did. If few of the even cells hold
/// keys, one digit can identify such a cell and a part of it. That sorts the tile, unless two
/// different keys are in the same part.
template <class Tile>
__device__ bool try_one_digit(const Tile& tile, int size, even_cells<typename Tile::key> cell_of) {
  using key = typename Tile::key;
  constexpr unsigned least_parts = 4;  // With fewer, nearly half of the attempts would fail.
  const cell_ranks ranks(Tile::shared().counters, size);
  const unsigned parts = stable_rank::radix / ranks.keep_one_each();
  if (parts < least_parts) return false;
  ranks.scan();
  order_by_digit(tile, size, [&](key rank) {
    return ranks.start(cell_of(rank)) * parts + cell_of.part_of(rank, parts);
  });
  bool falls = false;
  for_each_fall(tile, size, [&](key /*rank*/) { falls = true; });
  return __syncthreads_or(falls) == 0;
}

/// Sorts the tile stably in shared memory by a radix sort, least significant digit first. Only the
/// bits that the span of `bounds` needs are sorted. The keys have already been counted into cells.
template <class Tile>
__device__ DSTL_OUT_OF_LINE void sort_crowded(Tile tile, int size,
                                              key_bounds<typename Tile::key> bounds) {
  using key = typename Tile::key;
  if constexpr (Tile::keys_type::is_stable) {
    if (bounds.digits() > 1 && try_one_digit(tile, size, {bounds, most_rank_counters})) return;
  }
  DSTL_NO_UNROLL
  for (int shift = 0; shift < bounds.bits(); shift += stable_rank::bits) {
    order_by_digit(tile, size, [&](key rank) {
      return static_cast<unsigned>(static_cast<key>(rank - bounds.low) >> shift) %
             stable_rank::radix;
    });
  }
}

/// Tries to finish an unstable sort of a tile that is already grouped by cell, and returns whether
/// it did. A cell that is already in order, as one of equal keys is, needs no more work. If sorting
/// the other cells by comparisons is cheaper than a radix sort, this function does so and writes
/// the tile to `to`.
template <class Tile>
__device__ DSTL_OUT_OF_LINE bool try_equal_cells(Tile tile, typename Tile::columns to, int size,
                                                 key_bounds<typename Tile::key> bounds) {
  using key = typename Tile::key;
  const cell_ranks ranks(Tile::shared().counters, size);
  const even_cells<key> cell_of(bounds, most_rank_counters);
  // Records the length of each cell that is out of order, in a table indexed by the cell's
  // midpoint. Only short cells can share an entry.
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
