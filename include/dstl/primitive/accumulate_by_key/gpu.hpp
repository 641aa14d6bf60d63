// `accumulate_by_key` on the GPU.
//
// Each warp has a small cache in shared memory, in which it totals the values of its most frequent
// keys, so that those keys seldom reach the table. Lanes whose keys map to the same cell elect a
// leader, which updates the cell. Keys that miss the cache go straight to the table.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/hash_table.hpp>
#include <dstl/simt/launch.hpp>

namespace dstl::detail {

/// The tuning constants of `accumulate_by_key`.
struct accumulate_tuning {
  /// The shared memory for a block's caches. At this size, several blocks share a multiprocessor.
  static constexpr int cache_bytes = 32768;
  /// A hit raises a cell's score by this much, and a miss lowers it by one. A higher value keeps
  /// rarer keys in the cache.
  static constexpr int hit_votes = 4;
  /// The limit on a score, which bounds how long a key that has become rare keeps its cell.
  static constexpr int best_score = 256;
  /// More blocks hide more latency, but every warp ends by sending its totals to the table.
  static constexpr int blocks_per_sm = 8;
};

/// One cell of a warp's cache. A key keeps the cell while its hits outvote the other keys that map
/// there. A lane also holds its own key and value in this struct, and ignores the score.
template <class Table>
struct cached_total {
  slot<typename Table::key_type> key = slot<typename Table::key_type>::blank();
  slot<typename Table::mapped_type> value = slot<typename Table::mapped_type>::blank();
  int score = -1;  ///< Negative if the cell is empty, and zero if another key may take it.
};

/// Returns the base-2 logarithm of the number of cells in a warp's cache, or -1 if not even one
/// fits.
template <class Table>
constexpr int cache_bits() {
  int bits = 8;
  while (bits >= 0 && (block_threads / warp_threads * sizeof(cached_total<Table>) << bits) >
                          accumulate_tuning::cache_bytes)
    --bits;
  return bits;
}

template <int Bits, class Size, class Table, class Keys, class Values, class Op>
__global__ void __launch_bounds__(block_threads)
    accumulate_kernel(Size size, Table table, Keys keys, Values values, Op op) {
  const index n = detail::settled(size);
  using key_type = typename Table::key_type;
  using value_type = typename Table::mapped_type;
  constexpr int cells = 1 << Bits;
  cached_total<Table>* const cache =
      shared_array<cached_total<Table>, cells * block_threads / warp_threads,
                   this_kernel<Table, Keys, Values, Op>>() +
      warp_id() * cells;
  const auto send = [&](const cached_total<Table>& total) {
    table.accumulate(total.key.value, table.hash_of(total.key.value), total.value.value, op);
  };

  for (int i = lane_id(); i < cells; i += warp_threads) cache[i] = {};
  __syncwarp();
  const index start = index{blockIdx.x} * block_threads + warp_id() * warp_threads;
  const auto salt = static_cast<unsigned>(random_bits(0, start) | 1U);
  const index step = index{gridDim.x} * block_threads;
  const auto load = [&](index i) -> cached_total<Table> {
    if (i >= n) return {};
    return {detail::convert<key_type>(keys[i]), detail::convert<value_type>(values[i])};
  };
  cached_total<Table> next = load(start + lane_id());
  for (index first = start; first < n; first += step) {
    cached_total<Table> own = next;
    next = load(first + step + lane_id());
    bool has_own = first + lane_id() < n;
    unsigned place = 0;
    if (has_own) {
      // Each warp maps keys to cells differently, so two frequent keys collide in few warps.
      place = (table.quick_hash_of(own.key.value) * salt >> 24U) % cells;
    }
    cached_total<Table> cell = cache[place];
    const bool hits = has_own && cell.score >= 0 && table.equal(cell.key.value, own.key.value);
    const unsigned peers = lanes_that_match<Bits>(place) & __ballot_sync(all_lanes, has_own);
    const unsigned hitters = __ballot_sync(all_lanes, hits) & peers;
    const bool leads = has_own && lane_id() + 1 == __ffs(static_cast<int>(peers));
    for (unsigned rest = leads ? hitters : 0; __any_sync(all_lanes, rest != 0); rest &= rest - 1) {
      const auto value =
          detail::shuffle(own.value, rest == 0 ? 0 : __ffs(static_cast<int>(rest)) - 1);
      if (rest != 0)
        assign(cell.value.value, detail::convert<value_type>(op(cell.value.value, value.value)));
    }
    __syncwarp();

    if (leads && cell.score <= 0 && hitters == 0) {
      cache[place] = {own.key, own.value, accumulate_tuning::hit_votes};
      own = {cell.key, cell.value};
      has_own = cell.score == 0;
    } else if (leads) {
      const int votes = accumulate_tuning::hit_votes * __popc(hitters) - __popc(peers & ~hitters);
      cache[place].score = ::min(::max(cell.score + votes, 0), accumulate_tuning::best_score);
      if (hitters != 0) cache[place].value = cell.value;
    }
    if (has_own && !hits) send(own);
    __syncwarp();
  }
  for (int i = lane_id(); i < cells; i += warp_threads) {
    if (cache[i].score >= 0) send(cache[i]);
  }
}

/// If an entry is too large for the cache, the generic overload sends every key to the table
/// instead.
template <class Table, class Keys, class Values, class Op>
  requires(cache_bits<Table>() >= 0)
void accumulate_by_key(gpu_executor gpu, extent auto n, const Table& table, Keys keys,
                       Values values, const Op& op) {
  if (most_of(n) == 0) return;
  // Every warp ends by sending its totals to the table, so each thread should see several keys.
  const index blocks = smaller(divide_up(most_of(n), 4 * block_threads),
                               accumulate_tuning::blocks_per_sm * current_card().multiprocessors);
  launch_kernel(
      accumulate_kernel<cache_bits<Table>(), length_type<decltype(n)>, Table, Keys, Values, Op>,
      blocks, gpu.stream, n, table, keys, values, op);
}

}  // namespace dstl::detail
