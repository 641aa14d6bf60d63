// Algorithms that test for a permutation, or step to the next or previous one.
#pragma once

#include <dstl/algorithm/compare.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/sort.hpp>

namespace dstl {
namespace detail {

/// Tests whether an element of `a` occurs a different number of times in `b`, or not at all.
template <class A, class B, class Equal>
struct counts_differ {
  index n;
  A a;
  B b;
  Equal equal;

  DSTL_FN bool operator()(const value_of<A>& element) {
    const compared_with<const value_of<A>&, Equal> same{element, equal};
    const index in_b = count_matches(thread_executor{}, n, same, b);
    return in_b == 0 || in_b != count_matches(thread_executor{}, n, same, a);
  }
};

struct is_permutation_definition : two_ranges {
  DSTL_STANDARD(is_permutation)
  DSTL_EITHER_SIDE
  template <class Executor, class A, class B, class Equal>
  DSTL_FN static bool run(Executor executor, A& a, B& b, Equal equal) {
    using element = element_of<A>;
    if (differ_in_length(a, b)) return false;
    const index same =
        find_first(executor, a.size(), detail::negation(equal), a.begin(), b.open(a.size()));
    const index n = a.size() - same;
    const auto rest_of_a = a.begin() + same;
    const auto rest_of_b = b.open(a.size()) + same;
    if constexpr (allocating<Executor> && number<element> &&
                  std::is_same_v<element, element_of<B>> && is_function<Equal, equal_to, element>) {
      const auto sorted_a = detail::scratch_copy(executor, n, rest_of_a);
      const auto sorted_b = detail::scratch_copy(executor, n, rest_of_b);
      detail::sort_elements(executor, n, sorted_a.data(), numeric_order<true>{});
      detail::sort_elements(executor, n, sorted_b.data(), numeric_order<true>{});
      return find_first(executor, n, detail::negation(equal), detail::read_only(sorted_a.data()),
                        detail::read_only(sorted_b.data())) == n;
    } else {
      const counts_differ<decltype(a.begin()), decltype(b.begin()), Equal> differ{n, rest_of_a,
                                                                                  rest_of_b, equal};
      return find_first(executor, n, differ, rest_of_a) == n;
    }
  }
};

/// Swaps the element just after a sorted run with the first element of the run that is greater.
template <class I, class Less>
struct swap_with_successor {
  I run;
  index length;
  Less less;

  DSTL_FN void operator()(index /*only*/) {
    swap_elements(run + length, run + upper_position(length, run, run[length], less));
  }
};

struct next_permutation_definition : signature<takes::in_place, takes::ordering> {
  /// Avoids `std::next_permutation`, which runs out of bounds if `less` contradicts itself.
  template <class I, class Less = std::less<>>
  static bool standard(I first, I last, Less less = {}) {
    const std::reverse_iterator<I> back(last);
    const auto fall = std::is_sorted_until(back, std::reverse_iterator<I>(first), less);
    if (fall.base() != first) std::iter_swap(fall, std::upper_bound(back, fall, *fall, less));
    std::reverse(fall.base(), last);
    return fall.base() != first;
  }
  DSTL_BODY static bool run(auto executor, sequence auto& range, auto less) {
    const index n = range.size();
    auto from_back = detail::backwards(range.begin(), n);
    const index tail = sorted_length(executor, n, from_back, less);
    if (tail < n)
      detail::for_each_index(
          executor, 1,
          swap_with_successor<decltype(from_back), decltype(less)>{from_back, tail, less});
    reverse_elements(executor, tail, range.begin() + (n - tail));
    return tail < n;
  }
};

struct prev_permutation_definition : signature<takes::in_place, takes::ordering> {
  template <class I, class Less = std::less<>>
  static bool standard(I first, I last, Less less = {}) {
    return next_permutation_definition::standard(first, last,
                                                 [&](auto&& a, auto&& b) { return less(b, a); });
  }
  DSTL_BODY static bool run(auto executor, sequence auto& range, auto less) {
    return next_permutation_definition::run(executor, range, flipped<decltype(less)>{less});
  }
};

}  // namespace detail

/// `is_permutation([executor,] a, b[, equal]) -> bool`
///
/// Returns whether the ranges hold the same elements, in any order. For numbers, the call sorts and
/// compares copies of the ranges. For other types, it counts the occurrences of each element, which
/// is O(n^2) work done in parallel.
///
/// @snippet doc/algorithms.cu permutation
DSTL_CONSTANT detail::algorithm<detail::is_permutation_definition> is_permutation{};

/// `next_permutation([executor,] range[, less]) -> bool`
///
/// Rearranges the range into the next permutation in lexicographical order, in O(n) time. Returns
/// false if the range was the last permutation and has wrapped around to sorted order.
///
/// @snippet doc/algorithms.cu permutation
DSTL_CONSTANT detail::algorithm<detail::next_permutation_definition> next_permutation{};

/// `prev_permutation([executor,] range[, less]) -> bool`
///
/// Rearranges the range into the previous permutation in lexicographical order, in O(n) time.
/// Returns false if the range was sorted and has wrapped around to the last permutation.
///
/// @snippet doc/algorithms.cu permutation
DSTL_CONSTANT detail::algorithm<detail::prev_permutation_definition> prev_permutation{};

}  // namespace dstl
