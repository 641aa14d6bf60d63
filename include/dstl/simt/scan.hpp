// Scans and reductions across a warp or a block.
#pragma once

#include <dstl/simt/intrinsics.hpp>

namespace dstl::detail {

/// Describes the calling thread's position in a block of any size and shape.
struct any_block {
  static constexpr int most_warps = warp_threads;

  __device__ static int rank() {
    return static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
  }
  __device__ static int size() { return static_cast<int>(blockDim.x * blockDim.y * blockDim.z); }
  __device__ static int lane() { return rank() & (warp_threads - 1); }
  __device__ static int warp() { return static_cast<unsigned>(rank()) / warp_threads; }
  /// Returns the number of threads in this warp. The last warp of a block may have fewer than 32.
  __device__ static int lanes() { return ::min(warp_threads, size() - (rank() - lane())); }
  __device__ static unsigned mask() { return all_lanes >> (warp_threads - lanes()); }
};

/// An inclusive scan across a warp. Returns `op` applied in order to the values of the `reach`
/// lanes below the caller and to the caller's own value. Each of those lower lanes must reach down
/// to the same first lane, and every `reach` must be less than `width`. A lane that has no value
/// passes a `reach` of 0.
template <int Group = warp_threads, class T, class Op>
__device__ T warp_scan(const T& value, Op& op, int reach = lane_id(), int width = warp_threads,
                       unsigned lanes = all_lanes) {
  slot<T> total = value;
  for (int distance = 1; distance < width; distance *= 2) {
    const T earlier = detail::shuffle_up<Group>(total.value, distance, lanes);
    if (distance <= reach) total = op(earlier, total.value);
  }
  return total.value;
}

/// `warp_least` and `warp_sum` return the minimum and the sum of `word` over the warp, in every
/// lane. From compute capability 8.0, each takes one instruction for a 32-bit word.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
__device__ inline unsigned warp_least(unsigned word) {
  const auto lesser = [](unsigned a, unsigned b) { return ::min(a, b); };
  return detail::shuffle(warp_scan(word, lesser), warp_threads - 1);
}
__device__ inline unsigned warp_sum(unsigned word) {
  const auto add = [](unsigned a, unsigned b) { return a + b; };
  return detail::shuffle(warp_scan(word, add), warp_threads - 1);
}
#else
__device__ inline unsigned warp_least(unsigned word) { return __reduce_min_sync(all_lanes, word); }
__device__ inline unsigned warp_sum(unsigned word) { return __reduce_add_sync(all_lanes, word); }
#endif
template <class Word>
__device__ Word warp_least(Word word) {
  if constexpr (sizeof(Word) <= sizeof(unsigned)) {
    return static_cast<Word>(warp_least(unsigned{word}));
  } else {
    const unsigned high = warp_least(static_cast<unsigned>(word >> 32U));
    return Word{high} << 32U | warp_least(word >> 32U == high ? static_cast<unsigned>(word) : ~0U);
  }
}

template <class Word>
__device__ Word warp_greatest(Word word) {
  return static_cast<Word>(~warp_least(static_cast<Word>(~word)));
}

/// Returns the `value` of the previous warp lane. Lane 0 gets `carried` instead, and its `carried`
/// is then set to the last lane's value, ready for the next row. All lanes must call this function.
template <class T>
__device__ T shift_lanes(const T& value, slot<T>& carried) {
  const slot<T> rotated = detail::shuffle(value, (lane_id() + warp_threads - 1) % warp_threads);
  if (lane_id() > 0) carried = rotated;
  const T earlier = carried.value;
  carried = rotated;
  return earlier;
}

/// Scans the totals of the first `warps` warps, taking each `warp_total` from the warp's last lane.
/// Returns an array in shared memory whose element `w` is the total up to and including warp `w`.
/// The array is valid until the block's next barrier. The block must be one-dimensional, and
/// consist of `Warps` complete warps.
///
/// If a `carry` function is given, the first warp calls it with the block's total. The `maybe` that
/// it returns is the scan's initial value, and is stored as element -1 of the result.
template <int Warps, class Kernel = void, class T, class Op, class... Carry>
__device__ const T* block_scan(const T& warp_total, int warps, Op& op, Carry... carry) {
  constexpr int carries = sizeof...(Carry);
  T* through = shared_array<T, Warps + carries, this_kernel<Kernel, Carry...>>() + carries;
  const int lane = lane_id();
  if (lane == warp_threads - 1) assign(through[warp_id()], warp_total);
  __syncthreads();
  if (warp_id() == 0) {
    slot<T> own = warp_scan(through[::min(lane, Warps - 1)], op, lane < warps ? lane : 0, Warps);
    if constexpr (carries > 0) {
      const maybe<T> before = (carry(detail::shuffle(own.value, Warps - 1)), ...);
      if (before.present && lane < warps) own = op(before.held.value, own.value);
      if (lane == 0) assign(through[-1], before.held.value);
    }
    __syncwarp();
    if (lane < warps) assign(through[lane], own.value);
  }
  __syncthreads();
  return through;
}

}  // namespace dstl::detail
