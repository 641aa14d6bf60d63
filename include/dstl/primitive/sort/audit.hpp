// Detects whether a step that merges runs has lost an element, and undoes the step if so.
//
// Blocks place their elements independently, which is correct for any strict weak order but can
// lose elements under an inconsistent comparison. To check, each step keeps a balance: it adds a
// hash of every position that it fills, and subtracts a hash of every position that it should fill.
// If the step loses an element, the chance of a zero balance is one in 2^64. The failed step's
// input is still complete, so the later steps do nothing and that input becomes the result.
#pragma once

#include <dstl/simt/intrinsics.hpp>
#include <dstl/simt/launch.hpp>
#include <dstl/utility/device_size.hpp>

namespace dstl::detail {

/// The balances of all the merge steps of one sort, and the number of the current step.
struct merge_audit {
  /// The limit lets one warp read all the balances at once.
  static constexpr int most_steps = warp_threads;

  /// One balance for each step. All must be zero before the first step.
  unsigned long long* balances = nullptr;
  int step = 0;

  /// Returns a mask with a bit set for each earlier step that failed. All lanes of a warp must
  /// call.
  [[nodiscard]] __device__ unsigned failed_steps() const {
    return __ballot_sync(all_lanes, step > lane_id() && balances[lane_id()] != 0);
  }

  __device__ void add(unsigned long long amount) const {
    if (amount != 0) atomicAdd(balances + step, amount);
  }
};

/// Copies `spare` to `home` if `spare` was the input of the first step that failed. The steps read
/// the two arrays alternately, and the last step reads `spare`.
template <class Columns, class Size>
__global__ void __launch_bounds__(block_threads)
    undo_failed_merge_kernel(merge_audit audit, Columns spare, Columns home, Size n) {
  wait_for_earlier_kernel();
  const unsigned failed = audit.failed_steps();
  if (failed == 0 || (audit.step - __ffs(static_cast<int>(failed))) % 2 != 0) return;
  const index size = detail::settled(n);
  for (index i = index{blockIdx.x} * block_threads + thread_id(); i < size;
       i += index{gridDim.x} * block_threads) {
    home.keys[i] = spare.keys[i];
    if (home.values != nullptr) home.values[i] = spare.values[i];
  }
}

}  // namespace dstl::detail
