// The primitives that merge sorted ranges, stably. Iterators are unwrapped.
#pragma once

#include <dstl/execution/cuda/merge.hpp>
#include <dstl/execution/fold.hpp>
#include <dstl/execution/rotate.hpp>
#include <dstl/execution/sorted_pair.hpp>

namespace dstl::detail {

/// How many of `n` elements one thread walks after finding its place by binary search.
DSTL_BODY index chunk_length(auto executor, index n) {
  return larger(16, divide_up(n, workers(executor)));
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
  for_each_index(executor, divide_up(from.size(), length),
                 merge_chunk<Pair, Out>{from, out, length});
}

/// Takes a window of at most two sorted runs, and rotates its lesser half to the front. Each half
/// is then at most two sorted runs.
template <class I, class Less>
struct halve_window {
  I data;
  index n;
  index width;
  Less less;

  DSTL_FN void operator()(index window) const { run(thread_executor{}, window); }

  DSTL_BODY void run(auto executor, index window) const {
    const I first = data + window * width;
    const index size = smaller(width, n - window * width);
    if (size <= width / 2) return;
    const index run = find_adjacent(executor, size, flipped<Less>{less}, first) + 1;
    if (run > size) return;
    const auto runs = both_sorted(first, run, first + run, size - run, less);
    const auto half =
        evaluate<cut<>>(executor, chunk_start<merge_rule, decltype(runs)>{runs, width / 2});
    rotate_elements(executor, run - half.a + half.b, first + half.a, run - half.a);
  }
};

/// Sorts each aligned window of `width` elements, a power of two, given that it holds at most two
/// sorted runs. It takes no memory and O(n log width) steps.
DSTL_EITHER_SIDE
template <class Executor, class I, class Less>
DSTL_FN void merge_windows(Executor executor, index n, I data, index width, Less less) {
  for (; width > 1; width /= 2) {
    const halve_window<I, Less> halve{data, n, width, less};
    const index windows = divide_up(n, width);
    if (windows >= workers(executor) / 16) {
      for_each_index(executor, windows, halve);
    } else if constexpr (!one_thread<Executor>) {
      for (index window = 0; window < windows; ++window) halve.run(executor, window);
    }
  }
}

/// A stable sort in O(n log^2 n) steps and no memory.
DSTL_BODY void merge_sort_in_place(auto executor, index n, auto data, auto less) {
  for (index run = 1; run < n; run *= 2) merge_windows(executor, n, data, 2 * run, less);
}

/// Merges `[0, middle)` and `[middle, n)`.
DSTL_BODY void merge_in_place(auto executor, index n, auto data, index middle, auto less) {
  if (middle == 0 || middle == n) return;
  if constexpr (allocating<decltype(executor)>) {
    const auto copy = scratch_copy(executor, n, data);
    const auto* runs = copy.data();
    merge_into(executor, both_sorted(runs, middle, runs + middle, n - middle, less), data);
  } else {
    index width = 2;
    while (width < n) width *= 2;
    merge_windows(executor, n, data, width, less);
  }
}

}  // namespace dstl::detail
