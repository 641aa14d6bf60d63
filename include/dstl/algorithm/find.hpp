// Searches for one element. On the device they stop soon after the first match.
#pragma once

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/fold.hpp>

namespace dstl {
namespace detail {

DSTL_BODY index first_matching(auto executor, auto& in, auto matches) {
  return find_first(executor, in.size(), matches, in.begin());
}

struct find_if_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(find_if)
  DSTL_BODY static auto run(auto executor, auto& in, auto matches) {
    return in.at(first_matching(executor, in, matches));
  }
};

struct find_if_not_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(find_if_not)
  DSTL_BODY static auto run(auto executor, auto& in, auto matches) {
    return in.at(first_matching(executor, in, negation(matches)));
  }
};

struct find_definition : signature<takes::input, takes::value> {
  DSTL_STANDARD(find)
  DSTL_BODY static auto run(auto executor, auto& in, const auto& value) {
    return in.at(first_matching(executor, in, equals(value)));
  }
};

struct any_of_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(any_of)
  DSTL_BODY static bool run(auto executor, auto& in, auto matches) {
    return first_matching(executor, in, matches) < in.size();
  }
};

struct none_of_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(none_of)
  DSTL_BODY static bool run(auto executor, auto& in, auto matches) {
    return !any_of_definition::run(executor, in, matches);
  }
};

struct all_of_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(all_of)
  DSTL_BODY static bool run(auto executor, auto& in, auto matches) {
    return !any_of_definition::run(executor, in, negation(matches));
  }
};

struct contains_definition : signature<takes::input, takes::value> {
  static bool standard(auto first, auto last, const auto& value) {
    return std::find(first, last, value) != last;
  }
  DSTL_BODY static bool run(auto executor, auto& in, const auto& value) {
    return any_of_definition::run(executor, in, equals(value));
  }
};

struct contains_only_definition : signature<takes::input, takes::value> {
  static bool standard(auto first, auto last, const auto& value) {
    return std::all_of(first, last,
                       [&](const auto& element) { return std::equal_to<>{}(element, value); });
  }
  DSTL_BODY static bool run(auto executor, auto& in, const auto& value) {
    return all_of_definition::run(executor, in, equals(value));
  }
};

struct adjacent_find_definition : signature<takes::input, takes::equality> {
  DSTL_STANDARD(adjacent_find)
  DSTL_BODY static auto run(auto executor, auto& in, auto equal) {
    return in.at(find_adjacent(executor, in.size(), equal, in.begin()));
  }
};

}  // namespace detail

/// `find(range, value)` gives an iterator to the first equal element, or the end.
DSTL_CONSTANT detail::algorithm<detail::find_definition> find{};
/// `find_if(range, predicate)`
DSTL_CONSTANT detail::algorithm<detail::find_if_definition> find_if{};
/// `find_if_not(range, predicate)`
DSTL_CONSTANT detail::algorithm<detail::find_if_not_definition> find_if_not{};
/// `adjacent_find(range[, equal])`
DSTL_CONSTANT detail::algorithm<detail::adjacent_find_definition> adjacent_find{};
/// `all_of(range, predicate)`
DSTL_CONSTANT detail::algorithm<detail::all_of_definition> all_of{};
/// `any_of(range, predicate)`
DSTL_CONSTANT detail::algorithm<detail::any_of_definition> any_of{};
/// `none_of(range, predicate)`
DSTL_CONSTANT detail::algorithm<detail::none_of_definition> none_of{};
/// `contains(range, value)`: whether some element equals `value`.
DSTL_CONSTANT detail::algorithm<detail::contains_definition> contains{};
/// `contains_only(range, value)`: whether every element does. True for an empty range.
DSTL_CONSTANT detail::algorithm<detail::contains_only_definition> contains_only{};

}  // namespace dstl
