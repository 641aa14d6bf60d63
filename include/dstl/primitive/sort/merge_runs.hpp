// Merges each group of eight sorted runs in one step on the GPU.
//
// An element's place in the output is the sum of its places in the eight runs, each of which is
// found by binary search.
#pragma once

#include <dstl/primitive/sort/audit.hpp>
#include <dstl/primitive/sort/sizes.hpp>
#include <dstl/primitive/sort/tile.hpp>
#include <dstl/simt/intended_race.hpp>
#include <dstl/simt/tile_loop.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl::detail {

/// A block places 32 elements: warp `w` searches run `w` for all of them. `run`, the length of a
/// run, must be a multiple of 32.
template <class Keys, class Columns>
__device__ void place_among_runs(int first_placed, Keys& keys, Columns from, Columns to, int size,
                                 int run, [[maybe_unused]] const merge_audit& audit) {
  int* places = shared_array<int, block_threads>();
  const int position = ::min(first_placed + lane_id(), size - 1);
  const auto element = from.keys[position];
  const auto own = keys.encode(element);
  const int group = position - position % (most_merged_runs * run);
  const int first = ::min(group + warp_id() * run, size);
  const int end = ::min(first + run, size);
  const auto other = [&](int i) { return keys.encode(from.keys[i]); };
  int place = position;
  if (position >= end)
    place = detail::bisect(first, end, [&](int i) { return !keys.less(own, other(i)); });
  if (position < first)
    place = detail::bisect(first, end, [&](int i) { return keys.less(other(i), own); });
  places[threadIdx.x] = place - first;
  __syncthreads();
  if (warp_id() > 0) return;
  int rank = group;
  DSTL_UNROLL
  for (int r = 0; r < most_merged_runs; ++r) rank += places[r * warp_threads + lane_id()];
  const bool exists = first_placed + lane_id() < size;
  if constexpr (!numeric_keys<Keys>) {
    plus<> sum;
    const auto balance =
        warp_scan(exists ? random_bits(0, rank) - random_bits(0, position) : 0, sum);
    if (lane_id() == warp_threads - 1) audit.add(balance);
  }
  if (!exists) return;
  // Two ranks are equal only if the comparison is not an order, and then the audit undoes this
  // step.
  [[maybe_unused]] const intended_race race{};
  to.keys[rank] = element;
  if (from.values != nullptr) to.values[rank] = from.values[position];
}

template <class Keys, class Columns, class Step>
__global__ void __launch_bounds__(block_threads)
    merge_runs_kernel(Keys keys, Columns from, Columns to, Step given, merge_audit audit) {
  wait_for_earlier_kernel();
  if (!numeric_keys<Keys> && audit.failed_steps() != 0) return;
  const merge_step step = detail::settled(given);
  for_each_tile<Step>(divide_up(step.size, warp_threads), [&](tile_place at) {
    detail::place_among_runs(static_cast<int>(at.number) * warp_threads, keys, from, to, step.size,
                             step.run, audit);
  });
}

}  // namespace dstl::detail
