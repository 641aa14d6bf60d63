// Algorithms that merge two sorted ranges into one.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/sort/in_place.hpp>

namespace dstl {
namespace detail {

struct merge_definition : signature<takes::input, takes::input, takes::output, takes::ordering> {
  DSTL_STANDARD(merge)
  DSTL_BODY static auto run(auto executor, sequence auto& a, sequence auto& b, sequence auto& out,
                            auto less) {
    const index n = a.size() + b.size();
    merge_into(executor, both_sorted(a.begin(), a.size(), b.begin(), b.size(), less), out.open(n));
    return out.close(n);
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
