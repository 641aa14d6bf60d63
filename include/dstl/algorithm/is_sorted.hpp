#pragma once

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/fold.hpp>

namespace dstl {
namespace detail {

/// The length of the sorted prefix.
DSTL_BODY index sorted_length(auto executor, index n, auto in, auto less) {
  return smaller(n, find_adjacent(executor, n, flipped<decltype(less)>{less}, in) + 1);
}

struct is_sorted_until_definition : signature<takes::input, takes::ordering> {
  DSTL_STANDARD(is_sorted_until)
  DSTL_BODY static auto run(auto executor, auto& in, auto less) {
    return in.at(sorted_length(executor, in.size(), in.begin(), less));
  }
};

struct is_sorted_definition : signature<takes::input, takes::ordering> {
  DSTL_STANDARD(is_sorted)
  DSTL_BODY static bool run(auto executor, auto& in, auto less) {
    return sorted_length(executor, in.size(), in.begin(), less) == in.size();
  }
};

}  // namespace detail

/// `is_sorted(range[, less])`
DSTL_CONSTANT detail::algorithm<detail::is_sorted_definition> is_sorted{};
/// `is_sorted_until(range[, less])`
DSTL_CONSTANT detail::algorithm<detail::is_sorted_until_definition> is_sorted_until{};

}  // namespace dstl
