// Comparisons of two ranges, of any element types and in any memories.
#pragma once

#include <compare>

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl {
namespace detail {

/// A second range is compared as far as it goes. A lone iterator is taken to be long enough.
using two_ranges = overloads<form<takes::input, takes::input, takes::equality>,
                             form<takes::input, takes::input_along, takes::equality>>;

/// The first position at which the ranges differ, or the length of the shorter.
DSTL_BODY index first_difference(auto executor, auto& a, auto& b, auto differ) {
  const index n = smaller(a.size(), b.size());
  for (index done = 0; done < n;) {
    const index count = smaller(n - done, longest_part_of<decltype(a), decltype(b)>);
    const index found =
        find_first(executor, count, differ, a.part(done, count), b.part(done, count));
    if (found < count) return done + found;
    done += count;
  }
  return n;
}

DSTL_BODY bool differ_in_length(auto& a, auto& b) {
  return b.size() != a.size() && b.size() != largest_index;
}

struct mismatch_definition : two_ranges {
  DSTL_STANDARD(mismatch)
  DSTL_BODY static auto run(auto executor, auto& a, auto& b, auto equal) {
    const index at = first_difference(executor, a, b, detail::negation(equal));
    return pair(a.at(at), b.at(at));
  }
};

struct equal_definition : two_ranges {
  DSTL_STANDARD(equal)
  DSTL_BODY static bool run(auto executor, auto& a, auto& b, auto equal) {
    return !differ_in_length(a, b) &&
           first_difference(executor, a, b, detail::negation(equal)) == a.size();
  }
};

template <class Less>
struct either_is_less {
  using wrapped_function = Less;
  Less less;

  template <class A, class B>
  DSTL_FN bool operator()(A&& a, B&& b) {
    return less(a, b) || less(b, a);
  }
};

struct lexicographical_compare_definition
    : signature<takes::input, takes::input, takes::comparison> {
  DSTL_STANDARD(lexicographical_compare)
  DSTL_BODY static bool run(auto executor, auto& a, auto& b, auto less) {
    const index n = smaller(a.size(), b.size());
    const index at = first_difference(executor, a, b, either_is_less<decltype(less)>{less});
    if (at == n) return a.size() < b.size();
    return detail::relate_fronts(executor, less, a.part(at, 1), b.part(at, 1));
  }
};

struct lexicographical_compare_three_way_definition : signature<takes::input, takes::input> {
  DSTL_STANDARD(lexicographical_compare_three_way)
  DSTL_EITHER_SIDE
  template <class A, class B,
            class Order = std::compare_three_way_result_t<element_of<A>, element_of<B>>>
  DSTL_FN static Order run(auto executor, A& a, B& b) {
    const index at = first_difference(executor, a, b, not_equal_to<>{});
    if (at == smaller(a.size(), b.size())) return a.size() <=> b.size();
    return static_cast<element_of<A>>(*a.at(at)) <=> static_cast<element_of<B>>(*b.at(at));
  }
};

}  // namespace detail

/// `equal([executor,] a, b[, equal]) -> bool`
///
/// Whether the ranges have equal lengths and equal elements. It compares with `==`, never by bytes,
/// and stops soon after the first difference.
///
/// @snippet doc/algorithms.cu equal
DSTL_CONSTANT detail::algorithm<detail::equal_definition> equal{};

/// `mismatch([executor,] a, b[, equal]) -> pair of iterators`
///
/// The first elements that differ, or where the shorter range ends. It stops soon after them.
///
/// @snippet doc/algorithms.cu equal
DSTL_CONSTANT detail::algorithm<detail::mismatch_definition> mismatch{};

/// `lexicographical_compare([executor,] a, b[, less]) -> bool`
///
/// Whether `a` comes before `b` in a dictionary's order. It stops soon after the first difference.
///
/// @snippet doc/algorithms.cu lexicographical
DSTL_CONSTANT detail::algorithm<detail::lexicographical_compare_definition>
    lexicographical_compare{};

/// `lexicographical_compare_three_way([executor,] a, b) -> ordering`
///
/// `<=>` of the first elements that differ, or else of the lengths. Unlike the standard's it takes
/// no comparator, and only host code can call it: kernels have no `<=>` results.
///
/// @snippet doc/algorithms.cu lexicographical
DSTL_CONSTANT detail::algorithm<detail::lexicographical_compare_three_way_definition>
    lexicographical_compare_three_way{};

}  // namespace dstl
