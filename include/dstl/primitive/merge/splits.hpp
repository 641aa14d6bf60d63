// Cuts a merge or a set operation into tiles on the GPU, and checks that the cuts are consistent.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/merge/sorted_pair.hpp>
#include <dstl/primitive/merge/tuning.hpp>
#include <dstl/simt/intrinsics.hpp>
#include <dstl/simt/launch.hpp>

namespace dstl::detail {

/// If `searches` is true, each thread finds one split. If the grid is a single block, it then
/// checks each split against the previous one with `is_step`. If any check fails, the tiles are cut
/// from the two ranges laid end to end instead.
template <class Rule, class Pair>
__global__ void __launch_bounds__(merge_tuning::checking_threads)
    merge_splits_kernel(Pair given, index length, index most_tiles, merge_split<>* splits,
                        bool searches) {
  wait_for_earlier_kernel();
  const auto& from = detail::settled(given);
  const index tiles = unsettled<Pair> ? divide_up(from.size(), length) : most_tiles;
  if (const index own = index{blockIdx.x} * blockDim.x + threadIdx.x; searches && own <= tiles)
    splits[own] = from.template after<Rule>(own * length);
  if (gridDim.x > 1) return;
  __syncthreads();
  // A split that keeps a pair together gives the next tile one more element.
  const index longest = Rule::pairs ? length + 1 : length;
  bool is_broken = false;
  for (index i = thread_id(); i < tiles; i += blockDim.x) {
    const merge_split<> begin = splits[i];
    const merge_split<> end = splits[i + 1];
    is_broken |= !is_step(begin, end, longest);
  }
  if (__syncthreads_or(is_broken) == 0) return;
  for (index i = thread_id(); i <= tiles; i += blockDim.x)
    splits[i] = from.after_unmerged(i * length);
}

/// Returns the split at which each tile of `length` elements starts, followed by the end of the
/// last tile. The tiles hold every element exactly once, whatever the comparison returns.
template <class Rule, class Pair>
device_scratch<merge_split<>> find_splits(gpu_executor gpu, const Pair& from, index length) {
  const index tiles = divide_up(from.size(), length);
  auto splits = scratch<merge_split<>>(gpu, tiles + 1);
  const auto launch = [&](const launch_shape& shape, bool searches) {
    launch_kernel(merge_splits_kernel<Rule, Pair>, shape, gpu.stream, from, length, tiles,
                  splits.data(), searches);
  };
  launch(divide_up(tiles + 1, block_threads), true);
  if (tiles >= block_threads) launch(starting_early({1, merge_tuning::checking_threads}), false);
  return splits;
}

}  // namespace dstl::detail
