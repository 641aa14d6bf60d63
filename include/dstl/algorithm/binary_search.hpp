// Searches of a sorted or partitioned range. One thread does each, in O(log n) steps.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/search_each.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl {
namespace detail {

template <class In, class Predicate>
struct find_partition_point {
  index n;
  In in;
  Predicate matches;

  DSTL_FN index operator()() {
    return detail::bisect(0, n, [&](index i) { return static_cast<bool>(matches(in[i])); });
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
    return found.second > found.first;
  }
};

/// Its output counts as shorter, since it need not be as long as both inputs together.
template <answer Wanted>
struct search_each_definition
    : extension<signature<takes::input, takes::input, takes::shorter_output, takes::ordering>> {
  DSTL_BODY static auto run(auto executor, auto& sorted, auto& values, auto& out, auto less) {
    const index n = values.size();
    if (Wanted != answer::presence) require_holds<element_of<decltype(out)>>(sorted.size());
    detail::search_each<Wanted>(executor, sorted.size(), sorted.begin(), n, values.begin(),
                                out.open(n), less);
    return out.close(n);
  }
};

}  // namespace detail

/// `lower_bound([executor,] range, value[, less]) -> iterator`
///
/// The first element of a sorted range that is not less than `value`, or the end. One thread takes
/// O(log n) steps. For many values, see `lower_bound_each`.
///
/// @snippet doc/algorithms.cu binary_search
DSTL_CONSTANT detail::algorithm<detail::lower_bound_definition> lower_bound{};

/// `upper_bound([executor,] range, value[, less]) -> iterator`
///
/// The first element of a sorted range that is greater than `value`, or the end. One thread takes
/// O(log n) steps.
///
/// @snippet doc/algorithms.cu binary_search
DSTL_CONSTANT detail::algorithm<detail::upper_bound_definition> upper_bound{};

/// `equal_range([executor,] range, value[, less]) -> pair of iterators`
///
/// The lower and upper bounds of `value` in a sorted range. One thread takes O(log n) steps.
///
/// @snippet doc/algorithms.cu binary_search
DSTL_CONSTANT detail::algorithm<detail::equal_range_definition> equal_range{};

/// `binary_search([executor,] range, value[, less]) -> bool`
///
/// Whether a sorted range has an element that is neither less nor greater than `value`. One thread
/// takes O(log n) steps.
///
/// @snippet doc/algorithms.cu binary_search
DSTL_CONSTANT detail::algorithm<detail::binary_search_definition> binary_search{};

/// `partition_point([executor,] range, predicate) -> iterator`
///
/// The first element that does not match, in a range whose matches all come first. One thread takes
/// O(log n) steps.
///
/// @snippet doc/algorithms.cu partition
DSTL_CONSTANT detail::algorithm<detail::partition_point_definition> partition_point{};

/// `lower_bound_each([executor,] sorted, values, out[, less]) -> output iterator`
///
/// Writes, for each value, the position of its lower bound. A thread searches for each in O(log n)
/// steps, or among many numbers in the few that a table of buckets leaves. It throws
/// `std::length_error` if `out`'s integers could not hold a position.
///
/// @snippet doc/algorithms.cu search_each
DSTL_CONSTANT detail::algorithm<detail::search_each_definition<detail::answer::lower>>
    lower_bound_each{};

/// `upper_bound_each([executor,] sorted, values, out[, less]) -> output iterator`
///
/// Writes, for each value, the position of its upper bound, as `lower_bound_each` does.
///
/// @snippet doc/algorithms.cu search_each
DSTL_CONSTANT detail::algorithm<detail::search_each_definition<detail::answer::upper>>
    upper_bound_each{};

/// `binary_search_each([executor,] sorted, values, out[, less]) -> output iterator`
///
/// Writes whether each value is there. A thread searches for each in O(log n) steps.
///
/// @snippet doc/algorithms.cu search_each
DSTL_CONSTANT detail::algorithm<detail::search_each_definition<detail::answer::presence>>
    binary_search_each{};

}  // namespace dstl
