// Set operations on sorted ranges, with repeats treated as the standard says.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/combine_sets.hpp>

namespace dstl {
namespace detail {

template <bool OnlyA, bool Both, bool OnlyB>
struct set_operation
    : signature<takes::input, takes::input, takes::shorter_output, takes::ordering> {
  /// Counts first only if the output might be too short.
  DSTL_BODY static auto run(auto executor, auto& a, auto& b, auto& out, auto less) {
    const set_rule<OnlyA, Both, OnlyB> rule{};
    const auto from = both_sorted(a.begin(), a.size(), b.begin(), b.size(), less);
    const index most = (OnlyA ? a.size() : smaller(a.size(), b.size())) + (OnlyB ? b.size() : 0);
    const index room =
        out.size() < most ? combine_sets(executor, rule, from, discard_iterator{}, most) : most;
    return out.close(combine_sets(executor, rule, from, out.open(room), room));
  }
};

struct set_union_definition : set_operation<true, true, true> {
  DSTL_STANDARD(set_union)
};
struct set_intersection_definition : set_operation<false, true, false> {
  DSTL_STANDARD(set_intersection)
};
struct set_difference_definition : set_operation<true, false, false> {
  DSTL_STANDARD(set_difference)
};
struct set_symmetric_difference_definition : set_operation<true, false, true> {
  DSTL_STANDARD(set_symmetric_difference)
};

struct includes_definition : signature<takes::input, takes::input, takes::ordering> {
  DSTL_STANDARD(includes)
  DSTL_BODY static bool run(auto executor, auto& a, auto& b, auto less) {
    const auto from = both_sorted(a.begin(), a.size(), b.begin(), b.size(), less);
    return combine_sets(executor, set_rule<false, false, true>{}, from, discard_iterator{}, 1) == 0;
  }
};

}  // namespace detail

/// `includes([executor,] a, b[, less]) -> bool`
///
/// Whether sorted `a` holds all of sorted `b`, each as many times. One pass and small scratch.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::includes_definition> includes{};

/// `set_union([executor,] a, b, out[, less]) -> output iterator`
///
/// Writes what is in either sorted range, as many times as the one with more has it. One pass and
/// small scratch. It counts first if the output might be too short.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::set_union_definition> set_union{};

/// `set_intersection([executor,] a, b, out[, less]) -> output iterator`
///
/// Writes what is in both sorted ranges, as many times as the one with fewer has it. It costs what
/// `set_union` does.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::set_intersection_definition> set_intersection{};

/// `set_difference([executor,] a, b, out[, less]) -> output iterator`
///
/// Writes sorted `a`, less one equal element for each in sorted `b`. It costs what `set_union`
/// does.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::set_difference_definition> set_difference{};

/// `set_symmetric_difference([executor,] a, b, out[, less]) -> output iterator`
///
/// Writes what has no partner in the other sorted range. It costs what `set_union` does.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::set_symmetric_difference_definition>
    set_symmetric_difference{};

}  // namespace dstl
