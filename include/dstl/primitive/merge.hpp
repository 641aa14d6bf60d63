// The primitives that merge sorted ranges, stably.
#pragma once

#include <dstl/primitive/collective.hpp>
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
  return larger(4, divide_up(n, workers(executor)));
}

/// The operator with which an exclusive scan gives each thread the value of the one before.
struct later_value : library_function {
  DSTL_FN index operator()(index /*earlier*/, index later) const { return later; }
};

/// Merges a `sorted_pair` into `out`, which overlaps neither range. Each thread takes one chunk.
DSTL_EITHER_SIDE
template <class Executor, class Pair, class Out>
DSTL_FN void merge_into(Executor executor, const Pair& from, Out out) {
  const index length = chunk_length(executor, from.size());
  const index first = smaller(rank_in(executor) * length, from.size());
  merge_split<> end = from.after(first + length);
  const index before = detail::scan_before(executor, end.a, index{0}, later_value{});
  merge_split<> begin{before, first - before};
  if (any_vote(executor, !is_step(begin, end, length))) {
    begin = from.after_unmerged(first);
    end = from.after_unmerged(first + length);
  }
  from.merge_between(begin, end, out);
  sync_all(executor);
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
