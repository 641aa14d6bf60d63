// One pass of a merge sort on the GPU, which merges each pair of neighbouring sorted runs.
//
// Each block finds its tile of the output by binary search, and merges it in shared memory. While
// small keys fit the L2 cache, such a pass costs less than one level of a tree of splitters plus
// that level's share of a round's phases.
#pragma once

#include <dstl/primitive/merge/team.hpp>
#include <dstl/primitive/sort/audit.hpp>
#include <dstl/primitive/sort/tuning.hpp>

namespace dstl::detail {

/// Does the work of `bisect` with a whole warp, which probes 32 places at once and so takes a fifth
/// of the steps.
template <class IsBefore>
__device__ int bisect_in_warp(int low, int high, IsBefore is_before) {
  while (low < high) {
    const int step = (high - low + warp_threads - 1) / warp_threads;
    const int probe = low + lane_id() * step + step - 1;
    low += step * __popc(__ballot_sync(all_lanes, probe < high && is_before(probe)));
    high = ::min(high, low + step - 1);
  }
  return low;
}

inline constexpr int paired_tile = sort_tuning::paired_items * block_threads;

/// Merges each pair of runs of length `run` from `from` into `to`, with `tiles` blocks for each
/// pair.
template <class Keys, class Key>
__global__ void __launch_bounds__(block_threads)
    merge_pairs_kernel(Keys keys, const Key* from, Key* to, int size, int run, unsigned tiles,
                       merge_audit audit) {
  wait_for_earlier_kernel();
  const int first = static_cast<int>(blockIdx.x / tiles) * 2 * run;
  const int done = static_cast<int>(blockIdx.x % tiles) * paired_tile;
  const int a_size = ::min(run, size - first);
  const int b_size = ::min(run, size - first - a_size);
  const int n = ::min(paired_tile, a_size + b_size - done);
  if (n <= 0) return;
  const Key* a = from + first;
  const Key* b = a + a_size;
  auto less = [&](const Key& x, const Key& y) { return keys.less(x, y); };

  int* splits = shared_array<int, 2, this_kernel<Keys, Key>>();
  if (warp_id() < 2) {
    const int count = done + warp_id() * n;
    const int split = bisect_in_warp(::max(count - b_size, 0), ::min(count, a_size),
                                     [&](int i) { return !less(b[count - 1 - i], a[i]); });
    if (lane_id() == 0) splits[warp_id()] = split;
  }
  if (__syncthreads_or(warp_id() == 2 && audit.failed_steps() != 0) != 0) return;
  // Clamps the splits, so that an inconsistent comparison cannot take the tile past either run.
  const int b_first = done - splits[0];
  const int of_a = ::max(::max(0, n - (b_size - b_first)), ::min(splits[1] - splits[0], n));
  a += splits[0];
  b += b_first - of_a;

  Key* cells = shared_array<Key, paired_tile, this_kernel<Keys, Key>>();
  const batch<coverage::partial, sort_tuning::paired_items> own{thread_id(), block_threads,
                                                                n - thread_id()};
  thread_items<Key, sort_tuning::paired_items> items;
  DSTL_UNROLL
  for (int i = 0; i < sort_tuning::paired_items; ++i) {
    const int at = ::min(thread_id() + own.offset(i), n - 1);
    items[i] = (at < of_a ? a : b)[at];
  }
  own.store(cells, items);
  tile_stretch<block_team<block_threads>, Key*, sort_tuning::paired_items>(n, cells).merge(
      0, of_a, n, false, less);
  __syncthreads();
  items = own.load(cells);
  own.store(to + first + done, items);
  if (threadIdx.x == 0) {
    // The hash of a tile's end cancels the hash of the next tile's start, if both are the same
    // split.
    const auto seam = [&](int count, int from_a) -> std::uint64_t {
      return count == 0 || count == a_size + b_size ? 0 : random_bits(first + count, from_a);
    };
    audit.add(seam(done + n, splits[0] + of_a) - seam(done, splits[0]));
  }
}

}  // namespace dstl::detail
