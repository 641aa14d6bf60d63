// A stable sort and a merge that need no scratch memory, for calls inside kernels.
//
// To merge two runs, they rotate the lesser half of the elements to the front, and repeat that on
// each half. A part that fits a tile is merged directly.
#pragma once

#include <dstl/primitive/merge.hpp>
#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/rotate.hpp>
#include <dstl/primitive/sort/serial.hpp>

namespace dstl::detail {

/// Rotates the `count` least elements to the front of a range that consists of at most two sorted
/// runs. Afterwards the front and the rest each consist of at most two sorted runs.
DSTL_BODY void split_runs(auto executor, index n, auto data, index count, auto less) {
  const index run = detail::sorted_length(executor, n, data, less);
  if (run == n) return;
  const auto runs = both_sorted(data, run, data + run, n - run, less);
  const auto least = evaluate<merge_split<>>(
      executor, chunk_start<merge_rule, std::remove_const_t<decltype(runs)>>{runs, count});
  rotate_elements(executor, run - least.a + least.b, data + least.a, run - least.a);
}

/// Sorts each aligned window of `width` elements, where each window consists of at most two sorted
/// runs. `width` must be the tile length times a power of two. Each halving of the width takes one
/// pass.
DSTL_BODY void sort_windows(auto executor, index n, auto data, index width, auto less) {
  const index tile = detail::tile_length<decltype(data)>(executor);
  for (; width > tile; width /= 2) {
    for (index first = 0; first + width / 2 < n; first += width)
      detail::split_runs(executor, smaller(width, n - first), data + first, width / 2, less);
  }
  for (index first = 0; first < n; first += tile) {
    const index size = smaller(tile, n - first);
    const index run = detail::sorted_length(executor, size, data + first, less);
    if (run < size)
      detail::stable_sort_tile(executor, static_cast<int>(size), data + first,
                               static_cast<int>(run), less);
  }
}

/// Sorts stably, in O(n log^2 n) steps.
DSTL_BODY void merge_sort_in_place(auto executor, index n, auto data, auto less) {
  const index tile = detail::tile_length<decltype(data)>(executor);
  for (index first = 0; first < n; first += tile)
    detail::stable_sort_tile(executor, static_cast<int>(smaller(tile, n - first)), data + first, 1,
                             less);
  for (index run = tile; run < n; run *= 2) detail::sort_windows(executor, n, data, 2 * run, less);
}

/// Merges the sorted ranges `[0, middle)` and `[middle, n)`, through scratch memory if the executor
/// can allocate it.
DSTL_BODY void merge_in_place(auto executor, index n, auto data, index middle, auto less) {
  if (middle == 0 || middle == n) return;
  if constexpr (allocating<decltype(executor)>) {
    const auto copy = detail::scratch_copy(executor, n, data);
    const auto* runs = copy.data();
    merge_into(executor, both_sorted(runs, middle, runs + middle, n - middle, less), data);
  } else {
    index width = detail::tile_length<decltype(data)>(executor);
    while (width < n) width *= 2;
    detail::sort_windows(executor, n, data, width, less);
  }
}

}  // namespace dstl::detail
