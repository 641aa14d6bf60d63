#pragma once

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/fold.hpp>

namespace dstl {
namespace detail {

struct count_if_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(count_if)
  DSTL_BODY static index run(auto executor, auto& in, auto matches) {
    return count_matches(executor, in.size(), matches, in.begin());
  }
};

struct count_definition : signature<takes::input, takes::value> {
  DSTL_STANDARD(count)
  DSTL_BODY static index run(auto executor, auto& in, const auto& value) {
    return count_if_definition::run(executor, in, equals(value));
  }
};

}  // namespace detail

/// `count(range, value)`
DSTL_CONSTANT detail::algorithm<detail::count_definition> count{};
/// `count_if(range, predicate)`
DSTL_CONSTANT detail::algorithm<detail::count_if_definition> count_if{};

}  // namespace dstl
