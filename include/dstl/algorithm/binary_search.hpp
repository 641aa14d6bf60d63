// Binary searches of a sorted or partitioned range. Each search runs on one thread, in O(log n)
// steps.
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

struct partition_point_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(partition_point)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto matches) {
    using search = find_partition_point<decltype(in.begin()), decltype(matches)>;
    return in.at(evaluate<index>(executor, search{in.size(), in.begin(), matches}));
  }
};

struct lower_bound_definition : signature<takes::input, takes::value, takes::ordering> {
  DSTL_STANDARD(lower_bound)
  DSTL_BODY static auto run(auto executor, sequence auto& in, const auto& value, auto less) {
    return partition_point_definition::run(executor, in, is_below(value, less));
  }
};

struct upper_bound_definition : signature<takes::input, takes::value, takes::ordering> {
  DSTL_STANDARD(upper_bound)
  DSTL_BODY static auto run(auto executor, sequence auto& in, const auto& value, auto less) {
    return partition_point_definition::run(executor, in, is_not_above(value, less));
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

/// Returns the positions of the lower and upper bounds of `value`.
DSTL_EITHER_SIDE
template <class T, class Less>
DSTL_FN pair<index, index> equal_positions(auto executor, auto& in, const T& value, Less less) {
  return evaluate<pair<index, index>>(executor, find_equal_range<decltype(in.begin()), T, Less>{
                                                    in.size(), in.begin(), value, less});
}

struct equal_range_definition : signature<takes::input, takes::value, takes::ordering> {
  DSTL_STANDARD(equal_range)
  DSTL_BODY static auto run(auto executor, sequence auto& in, const auto& value, auto less) {
    const auto found = equal_positions(executor, in, value, less);
    return pair(in.at(found.first), in.at(found.second));
  }
};

struct binary_search_definition : signature<takes::input, takes::value, takes::ordering> {
  DSTL_STANDARD(binary_search)
  DSTL_BODY static bool run(auto executor, sequence auto& in, const auto& value, auto less) {
    const auto found = equal_positions(executor, in, value, less);
    return found.second > found.first;
  }
};

/// Searches for many values at once. The output has the role `shorter_output` because a plain
/// `output` is assumed to be as long as both inputs together.
template <answer Wanted>
struct search_each_definition
    : extension<never_waits<
          signature<takes::input, takes::input, takes::shorter_output, takes::ordering>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& sorted, sequence auto& values,
                            sequence auto& out, auto less) {
    auto n = detail::within(executor, values.size(), out.size());
    if (Wanted != answer::presence)
      n = detail::if_holds<element_of<decltype(out)>>(executor, n, sorted.size());
    detail::search_each<Wanted>(executor, sorted.size(), sorted.begin(), n, values.begin(),
                                out.open(n), less);
    return out.close(n);
  }
};

}  // namespace detail

/// `lower_bound([executor,] range, value[, less]) -> iterator`
///
/// Returns the first element of a sorted range that is not less than `value`, or the end if there
/// is none. One thread does the search, in O(log n) steps. To search for many values, use
/// `lower_bound_each`.
///
/// @snippet doc/algorithms.cu binary_search
DSTL_CONSTANT detail::algorithm<detail::lower_bound_definition> lower_bound{};

/// `upper_bound([executor,] range, value[, less]) -> iterator`
///
/// Returns the first element of a sorted range that is greater than `value`, or the end if there is
/// none. One thread does the search, in O(log n) steps.
///
/// @snippet doc/algorithms.cu binary_search
DSTL_CONSTANT detail::algorithm<detail::upper_bound_definition> upper_bound{};

/// `equal_range([executor,] range, value[, less]) -> pair of iterators`
///
/// Returns the lower and upper bounds of `value` in a sorted range. One thread does the search, in
/// O(log n) steps.
///
/// @snippet doc/algorithms.cu binary_search
DSTL_CONSTANT detail::algorithm<detail::equal_range_definition> equal_range{};

/// `binary_search([executor,] range, value[, less]) -> bool`
///
/// Returns whether a sorted range has an element that is neither less nor greater than `value`. One
/// thread does the search, in O(log n) steps.
///
/// @snippet doc/algorithms.cu binary_search
DSTL_CONSTANT detail::algorithm<detail::binary_search_definition> binary_search{};

/// `partition_point([executor,] range, predicate) -> iterator`
///
/// Returns the first element for which `predicate` is false. All the elements for which it is true
/// must come first in the range. One thread does the search, in O(log n) steps.
///
/// @snippet doc/algorithms.cu partition
DSTL_CONSTANT detail::algorithm<detail::partition_point_definition> partition_point{};

/// `lower_bound_each([executor,] sorted, values, out[, less]) -> output iterator`
///
/// For each element of `values`, writes the position of its lower bound in `sorted`. One thread
/// searches for each value, in O(log n) steps. Large searches among numbers first build a table of
/// buckets, which leaves only a few steps per value. Throws `std::length_error` if the integer type
/// of `out` is too narrow for the positions.
///
/// @snippet doc/algorithms.cu search_each
DSTL_CONSTANT detail::algorithm<detail::search_each_definition<detail::answer::lower>>
    lower_bound_each{};

/// `upper_bound_each([executor,] sorted, values, out[, less]) -> output iterator`
///
/// For each element of `values`, writes the position of its upper bound in `sorted`. In other
/// respects the call works like `lower_bound_each`.
///
/// @snippet doc/algorithms.cu search_each
DSTL_CONSTANT detail::algorithm<detail::search_each_definition<detail::answer::upper>>
    upper_bound_each{};

/// `binary_search_each([executor,] sorted, values, out[, less]) -> output iterator`
///
/// For each element of `values`, writes whether it occurs in `sorted`. One thread searches for each
/// value, in O(log n) steps.
///
/// @snippet doc/algorithms.cu search_each
DSTL_CONSTANT detail::algorithm<detail::search_each_definition<detail::answer::presence>>
    binary_search_each{};

}  // namespace dstl
