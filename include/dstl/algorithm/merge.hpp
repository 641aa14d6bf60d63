// Algorithms that merge two sorted ranges into one.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/sort/in_place.hpp>

namespace dstl {
namespace detail {

template <extent N>
struct merged_sizes {
  N of_a;
  N of_b;
  N all;
};

/// Returns the lengths for a merge, after checking that the outputs have room.
DSTL_BODY auto checked_merge(auto executor, extent auto a, extent auto b, auto&... out) {
  index room = largest_index;
  ((room = smaller(room, out.size())), ...);
  const auto all = detail::sum_of_sizes(executor, a, b);
  return merged_sizes<decltype(a)>{detail::if_fits(executor, a, all, room),
                                   detail::if_fits(executor, b, all, room),
                                   detail::within(executor, all, room)};
}

struct merge_definition
    : never_waits<signature<takes::input, takes::input, takes::output, takes::ordering>> {
  DSTL_STANDARD(merge)
  DSTL_BODY static auto run(auto executor, sequence auto& a, sequence auto& b, sequence auto& out,
                            auto less) {
    const auto n = detail::checked_merge(executor, a.size(), b.size(), out);
    merge_into(executor, both_sorted(a.begin(), n.of_a, b.begin(), n.of_b, less), out.open(n.all));
    return out.close(n.all);
  }
};

struct inplace_merge_definition : signature<takes::in_place, takes::middle, takes::ordering> {
  DSTL_STANDARD_AROUND_MIDDLE(inplace_merge)
  DSTL_BODY static void run(auto executor, sequence auto& range, index middle, auto less) {
    merge_in_place(executor, range.size(), range.begin(), middle, less);
  }
};

}  // namespace detail

/// `merge([executor,] a, b, out[, less]) -> output iterator`
///
/// Merges two sorted ranges into `out`. Among equal elements, those from `a` come first. The call
/// makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu merge
DSTL_CONSTANT detail::algorithm<detail::merge_definition> merge{};

/// `inplace_merge([executor,] range, middle[, less])`
///
/// Merges the sorted parts `[begin, middle)` and `[middle, end)` of a range. The call needs one
/// copy of the range as scratch memory.
///
/// @snippet doc/algorithms.cu merge
DSTL_CONSTANT detail::algorithm<detail::inplace_merge_definition> inplace_merge{};

}  // namespace dstl
