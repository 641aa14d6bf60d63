// Algorithms that test whether a range is sorted.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl {
namespace detail {

struct is_sorted_until_definition : signature<takes::input, takes::ordering> {
  DSTL_STANDARD(is_sorted_until)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto less) {
    return in.at(sorted_length(executor, in.size(), in.begin(), less));
  }
};

struct is_sorted_definition : signature<takes::input, takes::ordering> {
  DSTL_STANDARD(is_sorted)
  DSTL_BODY static bool run(auto executor, sequence auto& in, auto less) {
    return sorted_length(executor, in.size(), in.begin(), less) == in.size();
  }
};

}  // namespace detail

/// `is_sorted([executor,] range[, less]) -> bool`
///
/// Returns whether the range is sorted, which means that no element is less than the one before it.
/// The check stops soon after the first element that is out of order.
///
/// @snippet doc/algorithms.cu is_sorted
DSTL_CONSTANT detail::algorithm<detail::is_sorted_definition> is_sorted{};

/// `is_sorted_until([executor,] range[, less]) -> iterator`
///
/// Returns the first element that is less than the one before it, or the end if there is none. The
/// search stops soon after that element.
///
/// @snippet doc/algorithms.cu is_sorted
DSTL_CONSTANT detail::algorithm<detail::is_sorted_until_definition> is_sorted_until{};

}  // namespace dstl
