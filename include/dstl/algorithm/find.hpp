// Linear searches for one element. On the device, a search stops soon after the first match.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl {
namespace detail {

struct find_if_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(find_if)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto matches) {
    return in.at(find_first(executor, in.size(), matches, in.begin()));
  }
};

struct find_if_not_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(find_if_not)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto matches) {
    return find_if_definition::run(executor, in, detail::negation(matches));
  }
};

struct find_definition : signature<takes::input, takes::sought> {
  DSTL_STANDARD(find)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto is_sought) {
    return find_if_definition::run(executor, in, is_sought);
  }
};

struct any_of_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(any_of)
  DSTL_BODY static bool run(auto executor, sequence auto& in, auto matches) {
    return find_first(executor, in.size(), matches, in.begin()) < in.size();
  }
};

struct none_of_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(none_of)
  DSTL_BODY static bool run(auto executor, sequence auto& in, auto matches) {
    return !any_of_definition::run(executor, in, matches);
  }
};

struct all_of_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(all_of)
  DSTL_BODY static bool run(auto executor, sequence auto& in, auto matches) {
    return !any_of_definition::run(executor, in, detail::negation(matches));
  }
};

struct contains_definition : signature<takes::input, takes::sought> {
  static bool standard(auto first, auto last, const auto& value) {
    return std::find(first, last, value) != last;
  }
  DSTL_BODY static bool run(auto executor, sequence auto& in, auto is_sought) {
    return any_of_definition::run(executor, in, is_sought);
  }
};

struct contains_only_definition : signature<takes::input, takes::sought> {
  static bool standard(auto first, auto last, const auto& value) {
    return std::all_of(first, last,
                       [&](const auto& element) { return std::equal_to<>{}(element, value); });
  }
  DSTL_BODY static bool run(auto executor, sequence auto& in, auto is_sought) {
    return all_of_definition::run(executor, in, is_sought);
  }
};

struct adjacent_find_definition : signature<takes::input, takes::equality> {
  DSTL_STANDARD(adjacent_find)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto equal) {
    return in.at(find_adjacent(executor, in.size(), equal, in.begin()));
  }
};

}  // namespace detail

/// `find([executor,] range, value) -> iterator`
///
/// Returns the first element that equals `value`, or the end if there is none. The search stops
/// soon after the first match, and needs no scratch memory.
///
/// @snippet doc/algorithms.cu find
DSTL_CONSTANT detail::algorithm<detail::find_definition> find{};

/// `find_if([executor,] range, predicate) -> iterator`
///
/// Returns the first element for which `predicate` is true, or the end if there is none. The search
/// stops soon after the first match, but `predicate` may also be called on later elements.
///
/// @snippet doc/algorithms.cu find
DSTL_CONSTANT detail::algorithm<detail::find_if_definition> find_if{};

/// `find_if_not([executor,] range, predicate) -> iterator`
///
/// Returns the first element for which `predicate` is false, or the end if there is none. In other
/// respects the call works like `find_if`.
///
/// @snippet doc/algorithms.cu find
DSTL_CONSTANT detail::algorithm<detail::find_if_not_definition> find_if_not{};

/// `adjacent_find([executor,] range[, equal]) -> iterator`
///
/// Returns the first element that equals the one after it, or the end if there is none. The search
/// stops soon after the first match, and needs no scratch memory.
///
/// @snippet doc/algorithms.cu find
DSTL_CONSTANT detail::algorithm<detail::adjacent_find_definition> adjacent_find{};

/// `all_of([executor,] range, predicate) -> bool`
///
/// Returns whether `predicate` is true for every element, and true for an empty range. The search
/// stops soon after the first element that fails the test.
///
/// @snippet doc/algorithms.cu all_of
DSTL_CONSTANT detail::algorithm<detail::all_of_definition> all_of{};

/// `any_of([executor,] range, predicate) -> bool`
///
/// Returns whether `predicate` is true for at least one element. The search stops soon after the
/// first match, and needs no scratch memory.
///
/// @snippet doc/algorithms.cu all_of
DSTL_CONSTANT detail::algorithm<detail::any_of_definition> any_of{};

/// `none_of([executor,] range, predicate) -> bool`
///
/// Returns whether `predicate` is false for every element. The search stops soon after the first
/// match, and needs no scratch memory.
///
/// @snippet doc/algorithms.cu all_of
DSTL_CONSTANT detail::algorithm<detail::none_of_definition> none_of{};

/// `contains([executor,] range, value) -> bool`
///
/// Returns whether at least one element equals `value`. The search stops soon after the first
/// match, and needs no scratch memory.
///
/// @snippet doc/algorithms.cu contains
DSTL_CONSTANT detail::algorithm<detail::contains_definition> contains{};

/// `contains_only([executor,] range, value) -> bool`
///
/// Returns whether every element equals `value`, and true for an empty range. The search stops soon
/// after the first element that differs.
///
/// @snippet doc/algorithms.cu contains
DSTL_CONSTANT detail::algorithm<detail::contains_only_definition> contains_only{};

}  // namespace dstl
