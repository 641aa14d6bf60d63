// Set operations on sorted ranges. Repeated elements are treated as in the standard library.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/combine_sets.hpp>

namespace dstl {
namespace detail {

/// The body of all four set operations. The parameters say which elements are written: those only
/// in `a`, those in both ranges, and those only in `b`.
template <bool OnlyA, bool Both, bool OnlyB>
struct set_operation
    : selecting<signature<takes::input, takes::input, takes::shorter_output, takes::ordering>> {
  /// Counts the results in an extra pass only if the output might be too short.
  DSTL_BODY static auto run(auto executor, sequence auto& a, sequence auto& b, sequence auto& out,
                            auto less) {
    const set_rule<OnlyA, Both, OnlyB> rule{};
    const auto from = both_sorted(a.begin(), a.size(), b.begin(), b.size(), less);
    const index most =
        (OnlyA ? from.a_size : smaller(from.a_size, from.b_size)) + (OnlyB ? from.b_size : 0);
    if constexpr (known_to_host<decltype(a.size())>) {
      // An inconsistent comparison may select more than `most`. The excess is dropped.
      const index room =
          out.size() < most
              ? smaller(combine_sets(executor, rule, from, discard_iterator{}, most), most)
              : most;
      return out.close(smaller(combine_sets(executor, rule, from, out.open(room), room), room));
    } else {
      const index room = smaller(out.size(), from.size());
      return out.close(
          detail::within(executor, combine_sets(executor, rule, from, out.open(room), room), room));
    }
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
  DSTL_BODY static bool run(auto executor, sequence auto& a, sequence auto& b, auto less) {
    const auto from = both_sorted(a.begin(), a.size(), b.begin(), b.size(), less);
    return combine_sets(executor, set_rule<false, false, true>{}, from, discard_iterator{}, 1) == 0;
  }
};

}  // namespace detail

/// `includes([executor,] a, b[, less]) -> bool`
///
/// Returns whether the sorted range `a` contains every element of the sorted range `b`, at least as
/// many times as `b` does. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::includes_definition> includes{};

/// `set_union([executor,] a, b, out[, less]) -> output iterator`
///
/// Writes the elements that are in either sorted range. An element that occurs m times in `a` and n
/// times in `b` is written max(m, n) times. The call makes one pass and needs a little scratch
/// memory. If `out` might be too short, an extra pass first counts the results.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::set_union_definition> set_union{};

/// `set_intersection([executor,] a, b, out[, less]) -> output iterator`
///
/// Writes the elements that are in both sorted ranges. An element that occurs m times in `a` and n
/// times in `b` is written min(m, n) times. The cost is the same as for `set_union`.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::set_intersection_definition> set_intersection{};

/// `set_difference([executor,] a, b, out[, less]) -> output iterator`
///
/// Writes the elements of the sorted range `a` that are not in the sorted range `b`. Each element
/// of `b` cancels one equal element of `a`. The cost is the same as for `set_union`.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::set_difference_definition> set_difference{};

/// `set_symmetric_difference([executor,] a, b, out[, less]) -> output iterator`
///
/// Writes the elements that are in only one of two sorted ranges. Each element cancels one equal
/// element of the other range. The cost is the same as for `set_union`.
///
/// @snippet doc/algorithms.cu set
DSTL_CONSTANT detail::algorithm<detail::set_symmetric_difference_definition>
    set_symmetric_difference{};

}  // namespace dstl
