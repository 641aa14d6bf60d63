// Compaction for the GPU and for teams. The contract is in ../compact.hpp.
#pragma once

#include <dstl/execution/cuda/launch.hpp>
#include <dstl/execution/cuda/look_back.hpp>
#include <dstl/execution/cuda/prefetch.hpp>
#include <dstl/execution/cuda/workspace.hpp>
#include <dstl/execution/functional.hpp>
#include <dstl/execution/selector.hpp>
#include <dstl/iterator/generated.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// A warp's stretch of `Rounds` rows of 32 elements, held in registers, and which of them are kept.
template <int Rounds, class In>
class ballot_share {
 public:
  template <class Keep>
  __device__ ballot_share(index n, const In& in, Keep& keep)
      : first_((index{blockIdx.x} * blockDim.x + threadIdx.x - lane()) * Rounds + lane()),
        size_(static_cast<int>(larger(0, smaller(n - first_ + lane(), whole)))) {
    if (size_ == whole) {
      load(in, keep, [](int round) { return round * warp_threads; });
    } else {
      // Places past the end read the last element, and lose their vote.
      const auto last = static_cast<int>(larger(n - 1 - first_, -whole));
      if (size_ > 0) load(in, keep, [=](int round) { return ::min(round * warp_threads, last); });
    }
    __syncwarp();
  }

  /// The position of the warp's first element.
  [[nodiscard]] __device__ index start() const { return first_ - lane(); }
  /// A bit for each lane whose element of this round is kept.
  [[nodiscard]] __device__ unsigned ballot(int round) const {
    return size_ == 0 ? 0 : ballots()[round];
  }
  [[nodiscard]] __device__ int size() const { return size_; }
  [[nodiscard]] __device__ int kept() const { return kept_; }

  /// Calls `write(is_kept, rank, element)`, with the rank among the warp's kept or other elements.
  /// Places past the end come last among the others.
  template <class Write>
  __device__ void for_each(Write write) {
    if (size_ == 0) return;
    int before = 0;
#pragma unroll
    for (int round = 0; round < Rounds; ++round) {
      const unsigned ballot = ballots()[round];
      const bool is_kept = (ballot & 1U << lane()) != 0;
      const int rank = before + __popc(ballot & ((1U << lane()) - 1));
      write(is_kept, is_kept ? rank : round * warp_threads + lane() - rank, elements_[round].value);
      before += __popc(ballot);
    }
  }

 private:
  static constexpr int whole = Rounds * warp_threads;

  __device__ static int lane() { return static_cast<int>(threadIdx.x % warp_threads); }
  __device__ static unsigned* ballots() {
    __shared__ __align__(16) unsigned all[scan_threads / warp_threads][Rounds];
    return all[threadIdx.x / warp_threads];
  }

  template <class Keep, class Offset>
  __device__ void load(const In& in, Keep& keep, Offset offset) {
    const In own = in + first_;
#pragma unroll
    for (int round = 0; round < Rounds; ++round) assign(elements_[round].value, own[offset(round)]);
    [[maybe_unused]] slot<value_of<In>> carried;
    if constexpr (finds_run_starts<Keep>) assign(carried.value, in[larger(start() - 1, 0)]);
#pragma unroll
    for (int round = 0; round < Rounds; ++round) {
      value_of<In>& element = elements_[round].value;
      bool is_kept = false;
      if constexpr (is_predicate<Keep>) {
        is_kept = static_cast<bool>(keep.matches(element));
      } else if constexpr (finds_run_starts<Keep>) {
        slot<value_of<In>> previous = shift_lanes(element, carried);
        is_kept = (round == 0 && first_ == 0) || !keep.equal(previous.value, element);
      } else {
        is_kept = keep(in, first_ + offset(round));
      }
      const unsigned ballot = __ballot_sync(~0U, is_kept && offset(round) == round * warp_threads);
      if (lane() == 0) ballots()[round] = ballot;
      kept_ += __popc(ballot);
    }
  }

  index first_;
  int size_;
  int kept_ = 0;
  slot<value_of<In>> elements_[Rounds];
};

/// The rounds that fill `Words` registers. A selector that is more than a predicate gets fewer.
template <int Words, class In, class Keep>
constexpr int find_ballot_rounds() {
  constexpr int words = words_of<value_of<In>>::count;
  if (is_predicate<Keep>) return Words / words;
  return finds_run_starts<Keep> ? Words * 5 / 6 / words : Words / std::max(2, words);
}
template <int Words, class In, class Keep>
inline constexpr int ballot_rounds = std::max(1, find_ballot_rounds<Words, In, Keep>());

template <int Rounds, class In, class Out, class Keep, class Rest>
__global__ void __launch_bounds__(scan_threads, scan_blocks_per_multiprocessor)
    compact_kernel(index n, In in, Out out, Keep keep, Rest rest, tile_board<index> board,
                   read_ahead prefetch, index* total) {
  ballot_share<Rounds, In> share(n, in, keep);
  prefetch(in);
  plus<index> add;
  const index kept = share.kept();
  const index before = total_before_warp<scan_threads>(kept, {0, true}, add, board).held.value;
  const Out own = out + before;
  const Rest own_rest = rest + (share.start() - before);
  const int others = share.size() - share.kept();
  share.for_each([&](bool is_kept, int rank, const value_of<In>& element) {
    if (is_kept) assign(own[rank], element);
    if (!is_kept && rank < others) assign(own_rest[rank], element);
  });
  if (is_last_of_grid()) *total = before + kept;
}

template <class In, class Out, class Keep, class Rest = discard_iterator>
index compact(gpu_executor gpu, index n, In in, Out out, const Keep& keep, Rest rest = {}) {
  if (n <= 0) return 0;
  constexpr int rounds = ballot_rounds<scan_words, In, Keep>;
  constexpr index tile = index{rounds} * scan_threads;
  const index tiles = divide_up(n, tile);
  const auto board = blank_board<index>(gpu, tiles);
  return wait_for_result<index>(gpu.stream, [&](index* total) {
    launch(compact_kernel<rounds, In, Out, Keep, Rest>, {tiles, scan_threads}, gpu.stream, n, in,
           out, keep, rest, tile_board<index>{board.data(), may_overlap(in, out, n)},
           read_ahead(n, tile), total);
  });
}

template <team Team, class In, class Out, class Keep, class Rest = discard_iterator>
__device__ index compact(Team /*team*/, index n, In in, Out out, Keep keep, Rest rest = {}) {
  index kept = 0;
  for (index tile = 0; tile < n; tile += Team::size()) {
    const index i = tile + Team::rank();
    const bool keeps = i < n && keep(in, i);
    slot<value_of<In>> element;
    if (i < n) assign(element.value, in[i]);
    const vote_count votes = count_votes<Team>(keeps);
    if (keeps) assign(out[kept + votes.before], element.value);
    if (!keeps && i < n) assign(rest[i - kept - votes.before], element.value);
    kept += votes.total;
    Team::sync();
  }
  return kept;
}

}  // namespace dstl::detail

#endif
