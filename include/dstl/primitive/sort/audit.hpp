// Finds out whether a step that merges runs has kept every element, and undoes it if not.
//
// Blocks place their elements without asking each other, which is right for any strict weak order.
// To check it, each step adds a hash of every position that it fills to a balance, and subtracts a
// hash of every position that it should fill. A step that loses an element leaves a balance of zero
// only by a chance of one in 2^64. Its input is still whole, so the later steps do nothing, and
// that input becomes the result.
#pragma once

#include <dstl/simt/intrinsics.hpp>
#include <dstl/simt/launch.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl::detail {

struct merge_audit {
  /// A warp reads all the balances at once.
  static constexpr int most_steps = warp_threads;

  /// Zero before the first step.
  unsigned long long* balances = nullptr;
  int step = 0;

  /// A bit for each earlier step that failed. A whole warp must call.
  [[nodiscard]] __device__ unsigned failed_steps() const {
    return __ballot_sync(all_lanes, step > lane_id() && balances[lane_id()] != 0);
  }

  __device__ void add(unsigned long long amount) const {
    if (amount != 0) atomicAdd(balances + step, amount);
  }
};

/// Copies `spare` to `home` if it is the input of the first step that failed. The steps take turns
/// to read the two, and the last one reads `spare`.
template <class Columns>
__global__ void __launch_bounds__(block_threads)
    undo_failed_merge_kernel(merge_audit audit, Columns spare, Columns home, int size) {
  wait_for_earlier_kernel();
  const unsigned failed = audit.failed_steps();
  if (failed == 0 || (audit.step - __ffs(static_cast<int>(failed))) % 2 != 0) return;
  for (index i = index{blockIdx.x} * block_threads + thread_id(); i < size;
       i += index{gridDim.x} * block_threads) {
    home.keys[i] = spare.keys[i];
    if (home.values != nullptr) home.values[i] = spare.values[i];
  }
}

}  // namespace dstl::detail
