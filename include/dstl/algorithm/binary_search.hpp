// Searches of a sorted or partitioned range. One thread does each, in O(log n) steps.
#pragma once

#include <dstl/execution/bisect.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/fold.hpp>

namespace dstl {
namespace detail {

template <class In, class Predicate>
struct find_partition_point {
  index n;
  In in;
  Predicate matches;

  DSTL_FN index operator()() {
    return bisect(0, n, [&](index i) { return matches(in[i]); });
  }
};

DSTL_BODY index leading_matches(auto executor, auto& in, auto matches) {
  return evaluate<index>(executor, find_partition_point<decltype(in.begin()), decltype(matches)>{
                                       in.size(), in.begin(), matches});
}

struct partition_point_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(partition_point)
  DSTL_BODY static auto run(auto executor, auto& in, auto matches) {
    return in.at(leading_matches(executor, in, matches));
  }
};

struct lower_bound_definition : signature<takes::input, takes::value, takes::ordering> {
  DSTL_STANDARD(lower_bound)
  DSTL_BODY static auto run(auto executor, auto& in, const auto& value, auto less) {
    return in.at(leading_matches(executor, in, is_below(value, less)));
  }
};

struct upper_bound_definition : signature<takes::input, takes::value, takes::ordering> {
  DSTL_STANDARD(upper_bound)
  DSTL_BODY static auto run(auto executor, auto& in, const auto& value, auto less) {
    return in.at(leading_matches(executor, in, is_not_above(value, less)));
  }
};

template <class In, class T, class Less>
struct find_equal_range {
  index n;
  In in;
  T value;
  Less less;

  DSTL_FN pair<index, index> operator()() {
    return {lower_position(n, in, value, less), upper_position(n, in, value, less)};
  }
};

DSTL_EITHER_SIDE
template <class T, class Less>
DSTL_FN pair<index, index> equal_positions(auto executor, auto& in, const T& value, Less less) {
  return evaluate<pair<index, index>>(executor, find_equal_range<decltype(in.begin()), T, Less>{
                                                    in.size(), in.begin(), value, less});
}

struct equal_range_definition : signature<takes::input, takes::value, takes::ordering> {
  DSTL_STANDARD(equal_range)
  DSTL_BODY static auto run(auto executor, auto& in, const auto& value, auto less) {
    const auto found = equal_positions(executor, in, value, less);
    return pair(in.at(found.first), in.at(found.second));
  }
};

struct binary_search_definition : signature<takes::input, takes::value, takes::ordering> {
  DSTL_STANDARD(binary_search)
  DSTL_BODY static bool run(auto executor, auto& in, const auto& value, auto less) {
    const auto found = equal_positions(executor, in, value, less);
    return found.first < found.second;
  }
};

}  // namespace detail

/// `lower_bound(range, value[, less])`. For many values, call it on a view inside `transform`.
DSTL_CONSTANT detail::algorithm<detail::lower_bound_definition> lower_bound{};
/// `upper_bound(range, value[, less])`
DSTL_CONSTANT detail::algorithm<detail::upper_bound_definition> upper_bound{};
/// `equal_range(range, value[, less])`
DSTL_CONSTANT detail::algorithm<detail::equal_range_definition> equal_range{};
/// `binary_search(range, value[, less])`
DSTL_CONSTANT detail::algorithm<detail::binary_search_definition> binary_search{};
/// `partition_point(range, predicate)`
DSTL_CONSTANT detail::algorithm<detail::partition_point_definition> partition_point{};

}  // namespace dstl
