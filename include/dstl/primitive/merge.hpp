// The primitives that merge sorted ranges, stably.
#pragma once

#include <dstl/primitive/merge/sorted_pair.hpp>
#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/rotate.hpp>
#include <dstl/primitive/sort/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/merge/gpu.hpp>
#include <dstl/primitive/merge/team.hpp>
#endif

namespace dstl::detail {

/// How many of `n` elements one thread walks after finding its place by binary search.
DSTL_BODY index chunk_length(auto executor, index n) {
  return larger(allocating<decltype(executor)> ? 16 : 4, divide_up(n, workers(executor)));
}

template <class Pair, class Out>
struct merge_chunk {
  Pair from;
  Out out;
  index length;

  DSTL_FN void operator()(index chunk) const {
    from.template write<merge_rule>(chunk * length, length, out + chunk * length);
  }
};

/// Merges a `sorted_pair` into `out`, which overlaps neither range.
DSTL_EITHER_SIDE
template <class Executor, class Pair, class Out>
DSTL_FN void merge_into(Executor executor, const Pair& from, Out out) {
  const index length = chunk_length(executor, from.size());
  detail::for_each_index(executor, divide_up(from.size(), length),
                         merge_chunk<Pair, Out>{from, out, length});
}

/// Takes at most two sorted runs, and rotates their `count` least elements to the front. Each part
/// is then at most two sorted runs.
DSTL_BODY void split_runs(auto executor, index n, auto data, index count, auto less) {
  const index run = detail::sorted_length(executor, n, data, less);
  if (run == n) return;
  const auto runs = both_sorted(data, run, data + run, n - run, less);
  const auto least = evaluate<merge_split<>>(
      executor, chunk_start<merge_rule, std::remove_const_t<decltype(runs)>>{runs, count});
  rotate_elements(executor, run - least.a + least.b, data + least.a, run - least.a);
}

/// Sorts each aligned window of `width` elements, a power of two of tiles. It must hold at most two
/// sorted runs, or be one tile that `is_unsorted`. It takes no memory, and a pass for each halving
/// of the width.
DSTL_BODY void sort_windows(auto executor, index n, auto data, index width, bool is_unsorted,
                            auto less) {
  const index tile = detail::tile_length<decltype(data)>(executor);
  for (; width > tile; width /= 2) {
    for (index first = 0; first + width / 2 < n; first += width)
      detail::split_runs(executor, smaller(width, n - first), data + first, width / 2, less);
  }
  for (index first = 0; first < n; first += tile) {
    const index size = smaller(tile, n - first);
    const index run = is_unsorted ? 1 : detail::sorted_length(executor, size, data + first, less);
    if (run < size)
      detail::stable_sort_tile(executor, static_cast<int>(size), data + first,
                               static_cast<int>(run), less);
  }
}

/// A stable sort in O(n log^2 n) steps and no memory.
DSTL_BODY void merge_sort_in_place(auto executor, index n, auto data, auto less) {
  const index tile = detail::tile_length<decltype(data)>(executor);
  // One call serves every round: a second would take more registers than 1,024 threads have.
  for (index width = tile;; width *= 2) {
    detail::sort_windows(executor, n, data, width, width == tile, less);
    if (width >= n) return;
  }
}

/// Merges `[0, middle)` and `[middle, n)`.
DSTL_BODY void merge_in_place(auto executor, index n, auto data, index middle, auto less) {
  if (middle == 0 || middle == n) return;
  if constexpr (allocating<decltype(executor)>) {
    const auto copy = detail::scratch_copy(executor, n, data);
    const auto* runs = copy.data();
    merge_into(executor, both_sorted(runs, middle, runs + middle, n - middle, less), data);
  } else {
    index width = detail::tile_length<decltype(data)>(executor);
    while (width < n) width *= 2;
    detail::sort_windows(executor, n, data, width, false, less);
  }
}

}  // namespace dstl::detail
