#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl {
namespace detail {

struct count_if_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(count_if)
  DSTL_BODY static index run(auto executor, auto& in, auto matches) {
    return count_matches(executor, in.size(), matches, in.begin());
  }
};

struct count_definition : signature<takes::input, takes::sought> {
  DSTL_STANDARD(count)
  DSTL_BODY static index run(auto executor, auto& in, auto is_sought) {
    return count_if_definition::run(executor, in, is_sought);
  }
};

}  // namespace detail

/// `count([executor,] range, value) -> std::ptrdiff_t`
///
/// Counts the elements that equal `value`. One pass and no scratch; under `dstl::on` it waits for
/// the result.
///
/// @snippet doc/algorithms.cu count
DSTL_CONSTANT detail::algorithm<detail::count_definition> count{};

/// `count_if([executor,] range, predicate) -> std::ptrdiff_t`
///
/// Counts the elements for which `predicate` is true. It may be called in any order. One pass and
/// no scratch; under `dstl::on` it waits for the result.
///
/// @snippet doc/algorithms.cu count
DSTL_CONSTANT detail::algorithm<detail::count_if_definition> count_if{};

}  // namespace dstl
