// Keeps the smallest elements that a block has seen while it reads a sequence.
#pragma once

#include <climits>

#include <dstl/simt/block_rank.hpp>

namespace dstl::detail {

/// Collects the `wanted` smallest candidates in shared memory. Every thread of the block must take
/// part in each call.
template <class T, class Less, class Kernel = void>
class least_so_far {
 public:
  static constexpr int threads = 1024;

  /// An element, and a number that breaks ties: among equal elements, the lower number is smaller.
  /// This makes the result reproducible, and lets the bound reject further equal elements.
  struct candidate {
    slot<T> element;
    int number;
  };

  __device__ least_so_far(int wanted, const Less& less) : wanted_(wanted), less_(less) {
    if (thread_id() < warps) shared().taken_ranks[threadIdx.x] = 0;
    clear();
  }

  /// Offers `offered[i]` for each bit `i` that is set in `pending`. Whenever shared memory fills
  /// up, sorts it to make room.
  template <int N>
  __device__ void offer(pack<candidate, N>& offered, unsigned pending) {
    for (;; sort()) {
      DSTL_UNROLL
      for (int i = 0; i < N; ++i) {
        if ((pending >> i & 1U) == 0) continue;
        if (!bound_.present || is_before(offered[i], bound_.held.value)) {
          const int place = atomicAdd(&shared().size, 1);
          if (place >= threads) continue;
          kept()[place] = offered[i];
        }
        pending &= ~(1U << i);
      }
      if (__syncthreads_or(pending != 0) == 0) return;
    }
  }

  /// Moves the smallest candidates, in order, to the front of `kept()`. Returns how many there are,
  /// which is at most `wanted`.
  __device__ int sort() {
    int size = ::min(shared().size, threads);
    for (int before = INT_MAX; size < before && size > wanted_ + warp_threads;) {
      before = size;
      size = drop_greatest(size);
    }
    // Several warp lanes work together to compute the rank of each candidate.
    const int spread = spread_for(::max(size, 1), threads);
    const int number = thread_id() >> spread;
    const int part = thread_id() - (number << spread);
    const candidate own = kept()[::min(number, ::max(size - 1, 0))];
    int rank = 0;
    for (int i = part; number < size && i < size; i += 1 << spread)
      rank += is_before(kept()[i], own) ? 1 : 0;
    for (int distance = 1; distance < 1 << spread; distance *= 2)
      rank += detail::shuffle(rank, lane_id() ^ distance);
    const bool moves = number < size && part == 0;
    if (are_all_different(moves, rank, size) && moves) kept()[rank] = own;
    if (threadIdx.x == 0) shared().size = ::min(size, wanted_);
    __syncthreads();
    if (size >= wanted_) bound_ = {kept()[wanted_ - 1], true};
    return ::min(size, wanted_);
  }

  /// Empties the list but keeps the bound, to prepare for another sequence. That sequence must
  /// contain all the elements that were kept, though their numbers may differ.
  __device__ void clear() {
    bound_.held.value.number = INT_MAX;
    __syncthreads();
    if (threadIdx.x == 0) shared().size = 0;
    __syncthreads();
  }

  __device__ static candidate* kept() { return shared_array<candidate, threads, Kernel>(); }

 private:
  static constexpr int warps = threads / warp_threads;
  struct counters {
    int size;
    unsigned cuts[warps];
    unsigned taken_ranks[warps];  ///< One bit per rank. All bits are zero between sorts.
  };
  __device__ static counters& shared() { return *shared_array<counters, 1, Kernel>(); }

  __device__ bool is_before(candidate a, candidate b) {
    const bool is_less = static_cast<bool>(less_(a.element.value, b.element.value));
    const bool is_greater = static_cast<bool>(less_(b.element.value, a.element.value));
    return is_less | (!is_greater & (b.number > a.number));
  }

  /// Returns whether the threads for which `has` is true hold each rank from `0` to `size - 1`
  /// exactly once. They always do if the comparison is a strict weak order. This function is also a
  /// barrier.
  __device__ static bool are_all_different(bool has, int rank, int size) {
    const unsigned bit = 1U << rank % warp_threads;
    const bool collides =
        has &&
        (rank >= size || (atomicOr(&shared().taken_ranks[rank / warp_threads], bit) & bit) != 0);
    const bool are_different = __syncthreads_or(collides) == 0;
    if (thread_id() < warps) shared().taken_ranks[threadIdx.x] = 0;
    return are_different;
  }

  /// Discards candidates that cannot be among the smallest, and returns how many remain. Each warp
  /// ranks one sample. The cut is at the smallest sample that has at least `wanted_` candidates
  /// before it.
  __device__ int drop_greatest(int size) {
    const int sample = warp_id() * size / warps;
    unsigned rank = 0;
    for (int i = lane_id(); i < size; i += warp_threads)
      rank += is_before(kept()[i], kept()[sample]) ? 1 : 0;
    rank = warp_sum(rank);
    if (lane_id() == 0)
      shared().cuts[warp_id()] =
          rank >= static_cast<unsigned>(wanted_) ? rank * threads + sample : ~0U;
    __syncthreads();
    const unsigned cut = warp_least(shared().cuts[lane_id()]);
    const candidate own = kept()[::min(thread_id(), size - 1)];
    const bool stays = thread_id() < size && (cut == ~0U || is_before(own, kept()[cut % threads]));
    if (threadIdx.x == 0) shared().size = 0;
    const int left = __syncthreads_count(stays);
    if (stays) kept()[atomicAdd(&shared().size, 1)] = own;
    __syncthreads();
    return left;
  }

  int wanted_;
  Less less_;
  /// The largest of the wanted candidates at the last sort. Only smaller candidates are accepted.
  maybe<candidate> bound_;
};

}  // namespace dstl::detail
