// Algorithms on binary max-heaps, which have the same layout as in the standard library.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/heap.hpp>
#include <dstl/primitive/sort.hpp>

namespace dstl {
namespace detail {

template <class In, class Less>
struct exceeds_parent {
  In heap;
  Less less;

  DSTL_FN bool operator()(index child) {
    return child > 0 && less(heap[(child - 1) / 2], heap[child]);
  }
};

/// Returns the length of the longest prefix that is a heap.
DSTL_BODY index heap_length(auto executor, auto& in, auto less) {
  return find_first(executor, in.size(),
                    exceeds_parent<decltype(in.begin()), decltype(less)>{in.begin(), less},
                    positions());
}

struct is_heap_until_definition : signature<takes::input, takes::ordering> {
  DSTL_STANDARD(is_heap_until)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto less) {
    return in.at(heap_length(executor, in, less));
  }
};

struct is_heap_definition : signature<takes::input, takes::ordering> {
  DSTL_STANDARD(is_heap)
  DSTL_BODY static bool run(auto executor, sequence auto& in, auto less) {
    return heap_length(executor, in, less) == in.size();
  }
};

enum class heap_move : unsigned char { sink, push, pop };

/// One thread's operation on a heap: sifting down the node `first_parent + i`, a push or a pop.
template <heap_move Move, class I, class Less>
struct heap_step {
  index n;
  I heap;
  Less less;
  index first_parent = 0;

  DSTL_FN void operator()([[maybe_unused]] index i) {
    if constexpr (Move == heap_move::sink) sift_down(n, heap, first_parent + i, less);
    if constexpr (Move == heap_move::push) sift_up(heap, n - 1, less);
    if constexpr (Move == heap_move::pop) pop_top(n, heap, less);
  }
};

struct make_heap_definition : signature<takes::reordered, takes::ordering> {
  DSTL_STANDARD(make_heap)
  /// Builds the heap level by level, from the bottom up. The subtrees of one level are disjoint, so
  /// their roots can be sifted down in parallel.
  DSTL_BODY static void run(auto executor, sequence auto& range, auto less) {
    const index parents = range.size() / 2;
    index width = 1;
    while (2 * width - 1 < parents) width *= 2;
    for (; width > 0; width /= 2) {
      const heap_step<heap_move::sink, decltype(range.begin()), decltype(less)> sink{
          range.size(), range.begin(), less, width - 1};
      detail::for_each_index(executor, smaller(width, parents - (width - 1)), sink);
    }
  }
};

/// The body of `push_heap` and `pop_heap`, which run on one thread.
template <heap_move Move>
struct single_heap_move : signature<takes::reordered, takes::ordering> {
  DSTL_BODY static void run(auto executor, sequence auto& range, auto less) {
    if (range.size() < 2) return;
    detail::for_each_index(executor, 1,
                           heap_step<Move, decltype(range.begin()), decltype(less)>{
                               range.size(), range.begin(), less});
  }
};

struct push_heap_definition : single_heap_move<heap_move::push> {
  DSTL_STANDARD(push_heap)
};
struct pop_heap_definition : single_heap_move<heap_move::pop> {
  DSTL_STANDARD(pop_heap)
};

struct sort_heap_definition : signature<takes::reordered, takes::ordering> {
  DSTL_STANDARD(sort_heap)
  DSTL_BODY static void run(auto executor, sequence auto& range, auto less) {
    detail::sort_elements(executor, range.size(), range.begin(),
                          sort_order<element_of<decltype(range)>>(less));
  }
};

}  // namespace detail

/// `make_heap([executor,] range[, less])`
///
/// Arranges the elements as a heap, with the greatest first. The call does O(n) work, with one
/// kernel launch for each level of the heap.
///
/// @snippet doc/algorithms.cu heap
DSTL_CONSTANT detail::algorithm<detail::make_heap_definition> make_heap{};

/// `push_heap([executor,] range[, less])`
///
/// Adds the last element to the heap formed by the elements before it. One thread does the work, in
/// O(log n) steps.
///
/// @snippet doc/algorithms.cu heap
DSTL_CONSTANT detail::algorithm<detail::push_heap_definition> push_heap{};

/// `pop_heap([executor,] range[, less])`
///
/// Moves the greatest element to the back, and makes the elements before it a heap again. One
/// thread does the work, in O(log n) steps.
///
/// @snippet doc/algorithms.cu heap
DSTL_CONSTANT detail::algorithm<detail::pop_heap_definition> pop_heap{};

/// `sort_heap([executor,] range[, less])`
///
/// Sorts a heap. The cost is the same as for `sort`.
///
/// @snippet doc/algorithms.cu heap
DSTL_CONSTANT detail::algorithm<detail::sort_heap_definition> sort_heap{};

/// `is_heap([executor,] range[, less]) -> bool`
///
/// Returns whether the range is a heap, which means that no element is greater than its parent. The
/// check stops soon after the first element that is out of place.
///
/// @snippet doc/algorithms.cu heap
DSTL_CONSTANT detail::algorithm<detail::is_heap_definition> is_heap{};

/// `is_heap_until([executor,] range[, less]) -> iterator`
///
/// Returns the first element that is greater than its parent, or the end if there is none. The
/// search stops soon after that element.
///
/// @snippet doc/algorithms.cu heap
DSTL_CONSTANT detail::algorithm<detail::is_heap_until_definition> is_heap_until{};

}  // namespace dstl
