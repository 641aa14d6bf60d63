// The least elements that a block has seen of a stream.
#pragma once

#include <climits>

#include <dstl/simt/block_rank.hpp>

namespace dstl::detail {

/// Every thread of the block makes each call.
template <class T, class Less, class Kernel = void>
class least_so_far {
 public:
  static constexpr int threads = 1024;

  /// Of equal elements, the lesser number counts as less. The result then repeats, and equal
  /// elements stop arriving.
  struct candidate {
    slot<T> element;
    int number;
  };

  __device__ least_so_far(int wanted, const Less& less) : wanted_(wanted), less_(less) {
    if (thread_id() < warps) shared().taken_ranks[threadIdx.x] = 0;
    clear();
  }

  /// Offers each of this thread's candidates whose bit is set.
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

  /// Leaves the least in order at the front of `kept`, and gives their number.
  __device__ int sort() {
    int size = ::min(shared().size, threads);
    for (int before = INT_MAX; size < before && size > wanted_ + warp_threads;) {
      before = size;
      size = drop_greatest(size);
    }
    // Several lanes share the ranking of each candidate.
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

  /// Starts on a stream that has all that were kept, under other numbers.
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
    unsigned taken_ranks[warps];  ///< A bit for each. They are zero between sorts.
  };
  __device__ static counters& shared() { return *shared_array<counters, 1, Kernel>(); }

  __device__ bool is_before(candidate a, candidate b) {
    const bool is_less = static_cast<bool>(less_(a.element.value, b.element.value));
    const bool is_greater = static_cast<bool>(less_(b.element.value, a.element.value));
    return is_less | (!is_greater & (b.number > a.number));
  }

  /// Whether the ranks of the threads that `have` one are `0` to `size - 1`, each once. They are
  /// for any strict weak order. It is a barrier.
  __device__ static bool are_all_different(bool has, int rank, int size) {
    const unsigned bit = 1U << rank % warp_threads;
    const bool collides =
        has &&
        (rank >= size || (atomicOr(&shared().taken_ranks[rank / warp_threads], bit) & bit) != 0);
    const bool are_different = __syncthreads_or(collides) == 0;
    if (thread_id() < warps) shared().taken_ranks[threadIdx.x] = 0;
    return are_different;
  }

  /// Each warp ranks a sample. All after the least sample that leaves enough can go.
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
  maybe<candidate> bound_;
};

}  // namespace dstl::detail
