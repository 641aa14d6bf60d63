// Algorithms that compare two ranges. The ranges may have different element types, and may be in
// different kinds of memory.
#pragma once

#include <compare>

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl {
namespace detail {

/// The parameters of a comparison. If the second argument is a range, the comparison stops at its
/// end. If it is a single iterator, it is assumed to have enough elements.
using two_ranges = overloads<form<takes::input, takes::input, takes::equality>,
                             form<takes::input, takes::input_along, takes::equality>>;

/// Returns the first position at which the ranges differ, or the length of the shorter range if
/// there is none.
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

/// Returns whether the lengths differ. A single iterator, whose size is `largest_index`, matches
/// any length.
DSTL_BODY bool differ_in_length(auto& a, auto& b) {
  return b.size() != a.size() && b.size() != largest_index;
}

struct mismatch_definition : two_ranges {
  DSTL_STANDARD(mismatch)
  DSTL_BODY static auto run(auto executor, sequence auto& a, sequence auto& b, auto equal) {
    const index at = first_difference(executor, a, b, detail::negation(equal));
    return pair(a.at(at), b.at(at));
  }
};

struct equal_definition : two_ranges {
  DSTL_STANDARD(equal)
  DSTL_BODY static bool run(auto executor, sequence auto& a, sequence auto& b, auto equal) {
    return !differ_in_length(a, b) &&
           first_difference(executor, a, b, detail::negation(equal)) == a.size();
  }
};

/// Tests whether two elements are not equivalent under `Less`.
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
  DSTL_BODY static bool run(auto executor, sequence auto& a, sequence auto& b, auto less) {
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
/// Returns whether the ranges have the same length and equal elements. By default, elements are
/// compared with `==`, never bytewise. The comparison stops soon after the first difference.
///
/// @snippet doc/algorithms.cu equal
DSTL_CONSTANT detail::algorithm<detail::equal_definition> equal{};

/// `mismatch([executor,] a, b[, equal]) -> pair of iterators`
///
/// Returns the first pair of elements that differ. If there is none, both iterators are at the
/// position where the shorter range ends. The comparison stops soon after the first difference.
///
/// @snippet doc/algorithms.cu equal
DSTL_CONSTANT detail::algorithm<detail::mismatch_definition> mismatch{};

/// `lexicographical_compare([executor,] a, b[, less]) -> bool`
///
/// Returns whether `a` comes before `b` in lexicographical order. The comparison stops soon after
/// the first difference.
///
/// @snippet doc/algorithms.cu lexicographical
DSTL_CONSTANT detail::algorithm<detail::lexicographical_compare_definition>
    lexicographical_compare{};

/// `lexicographical_compare_three_way([executor,] a, b) -> ordering`
///
/// Returns the result of `<=>` on the first pair of elements that differ, or on the lengths if no
/// pair differs. Unlike the standard algorithm, this one takes no comparator. Only host code can
/// call it, because kernels cannot use the result types of `<=>`.
///
/// @snippet doc/algorithms.cu lexicographical
DSTL_CONSTANT detail::algorithm<detail::lexicographical_compare_three_way_definition>
    lexicographical_compare_three_way{};

}  // namespace dstl
