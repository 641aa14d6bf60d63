// `compact` on the GPU, in one pass.
//
// Each warp loads its elements into registers and flags those to keep. The block then looks back at
// earlier tiles to learn how many they kept, and each warp writes its elements after those.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/clear.hpp>
#include <dstl/primitive/compact/selector.hpp>
#include <dstl/primitive/sizes.hpp>
#include <dstl/simt/look_back.hpp>
#include <dstl/simt/prefetch.hpp>
#include <dstl/simt/tile.hpp>
#include <dstl/simt/workspace.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl::detail {

/// The tuning constants of the kernels that use `flagged_items`.
struct compact_tuning {
  /// The elements for each thread that fill `Words` registers. A selector that is more than a
  /// predicate needs registers of its own, and so gets fewer elements.
  template <int Words, class In, class Keep, int Each = words_of<value_of<In>>::count>
  static constexpr int rounds = std::max(1, is_predicate<Keep>       ? Words / Each
                                            : finds_run_starts<Keep> ? Words * 5 / 6 / Each
                                                                     : Words / std::max(2, Each));
  /// Four blocks of the partition on a multiprocessor leave each thread 64 registers.
  static constexpr int partition_blocks = 4;
  /// Half of those registers hold elements.
  static constexpr int partition_words = 32;
  /// In `reduce_runs`, a thread's keys wait in up to this many registers.
  static constexpr int run_key_words = 30;
  /// A block's values wait in this much shared memory, which is within the static limit of 48 KiB.
  static constexpr int run_value_bytes = 45 << 10;
};

/// A warp's stretch of the input, `Rounds` rows of 32 elements, held in registers together with a
/// flag for each element that is kept.
template <int Rounds, class In>
class flagged_items {
 public:
  template <class Keep>
  __device__ flagged_items(index n, const In& in, Keep& keep, int threads, unsigned tile)
      : start_(first_pack<Rounds>(tile, threads) - lane_id()),
        size_(static_cast<int>(larger(0, smaller(n - start_, whole)))) {
    const batch<coverage::partial, Rounds> own{start_ + lane_id(), warp_threads, size_ - lane_id()};
    if (size_ == whole) {
      load(own.template as<coverage::full>(), in, keep);
    } else if (size_ > 0) {
      load(own, in, keep);
    }
    DSTL_UNROLL
    for (const unsigned ballot : ballots_) kept_ += __popc(ballot);
    kept_ = static_cast<int>(warp_sum(static_cast<unsigned>(kept_)));
  }

  /// Returns the position of the warp's first element.
  [[nodiscard]] __device__ index start() const { return start_; }
  [[nodiscard]] __device__ int size() const { return size_; }
  [[nodiscard]] __device__ int kept() const { return kept_; }
  /// Returns a mask of the `Rounds` consecutive elements that start at `lane_id() * Rounds`, with a
  /// bit set for each element that is kept.
  [[nodiscard]] __device__ unsigned kept_of_neighbours() const {
    static_assert(Rounds < warp_threads);
    const int first = lane_id() * Rounds;
    const std::uint64_t high = detail::shuffle(ballots_[0], first / warp_threads + 1);
    const std::uint64_t both = high << 32U | detail::shuffle(ballots_[0], first / warp_threads);
    return static_cast<unsigned>(both >> first % warp_threads) & ((1U << Rounds) - 1);
  }

  /// Calls `write(is_kept, rank, element)` for each item. `rank` is the item's position among the
  /// warp's kept elements, or among its other elements. Items past the end of the range rank last
  /// among the others. All lanes of the warp must call.
  template <class Write>
  __device__ void for_each(Write write) {
    if (size_ == 0) return;
    int before = 0;
    DSTL_UNROLL
    for (int round = 0; round < Rounds; ++round) {
      const unsigned ballot = detail::shuffle(ballots_[round / warp_threads], round % warp_threads);
      const bool is_kept = (ballot & 1U << lane_id()) != 0;
      const int rank = before + __popc(ballot & ((1U << lane_id()) - 1));
      write(is_kept, is_kept ? rank : round * warp_threads + lane_id() - rank, items_[round]);
      before += __popc(ballot);
    }
  }

 private:
  static constexpr int whole = Rounds * warp_threads;

  template <class Batch, class Keep>
  __device__ void load(Batch own, const In& in, Keep& keep) {
    items_ = own.load_widest(in);
    [[maybe_unused]] slot<value_of<In>> carried;
    constexpr bool uses_items = takes_values<Keep>;
    if constexpr (uses_items && finds_run_starts<Keep>)
      assign(carried.value, in[larger(start_ - 1, 0)]);
    DSTL_UNROLL
    for (int round = 0; round < Rounds; ++round) {
      bool is_kept = own.has(round);
      if constexpr (uses_items && is_predicate<Keep>) {
        is_kept = is_kept && keep.matches(items_[round]);
      } else if constexpr (uses_items && finds_run_starts<Keep>) {
        slot<value_of<In>> previous = shift_lanes(items_[round], carried);
        is_kept = is_kept &&
                  ((round == 0 && own.begin == 0) || !keep.equal(previous.value, items_[round]));
      } else {
        is_kept = is_kept && keep(in, own.begin + own.offset(round));
      }
      const unsigned ballot = __ballot_sync(all_lanes, is_kept);
      if (lane_id() == round % warp_threads) ballots_[round / warp_threads] = ballot;
    }
  }

  index start_;
  int size_;
  int kept_ = 0;
  /// Lane `i` holds the flags of row `i`, and in its next word those of row `32 + i`.
  unsigned ballots_[(Rounds + warp_threads - 1) / warp_threads] = {};
  thread_items<value_of<In>, Rounds> items_;
};

template <int Rounds, class Size, class In, class Out, class Keep, class Rest>
__global__ void __launch_bounds__(scan_threads, resident_blocks(scan_blocks_per_multiprocessor))
    compact_kernel(Size size, In in, Out out, Keep keep, Rest rest, compact_room room,
                   tile_status<index> status, prefetcher prefetch, index* total) {
  wait_for_earlier_kernel();
  const index n = detail::settled(size);
  const auto compact_tile = [&](tile_place at) {
    flagged_items<Rounds, In> items(n, in, keep, scan_threads, at.number);
    prefetch.at(at.number, n)(in);
    plus<index> add;
    const index kept = items.kept();
    const index before =
        total_before_warp<scan_threads>(kept, {0, true}, add, status, at).held.value;
    const Out own = detail::as_new_base(out + before);
    const Rest own_rest = rest + (items.start() - before);
    const int others = items.size() - items.kept();
    if (is_last_of_all(at)) *total = before + kept;
    if (!room.holds(items.start() + items.size(), before + kept)) return;
    items.for_each([&](bool is_kept, int rank, const value_of<In>& element) {
      if (is_kept) assign(own[rank], element);
      if (!is_kept && rank < others) assign(own_rest[rank], element);
    });
  };
  for_each_tile<Size>(larger(divide_up(n, Rounds * scan_threads), 1), compact_tile, status.tickets);
}

template <extent N, class In, class Out, selector_of<In> Keep, class Rest = discard_iterator>
length_type<N> compact(gpu_executor gpu, N n, In in, Out out, const Keep& keep, Rest rest = {},
                       compact_room room = {}) {
  constexpr int rounds = compact_tuning::rounds<scan_words, In, Keep>;
  constexpr index tile = index{rounds} * scan_threads;
  const index tiles = divide_up(most_of(n), tile);
  const pending_status<index> status(tiles, gpu.stream);
  return count_from_gpu(gpu, n, [&](index* total) {
    launch_kernel(compact_kernel<rounds, length_type<N>, In, Out, Keep, Rest>,
                  starting_early_in_graph(
                      {blocks_for(n, tiles, scan_blocks_per_multiprocessor), scan_threads}),
                  gpu.stream, n, in, out, keep, rest, room,
                  status.get(may_overlap(in, out, most_of(n))), prefetcher(tile), total);
  });
}

}  // namespace dstl::detail
