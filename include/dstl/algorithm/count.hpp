// Algorithms that count the elements that equal a value or satisfy a predicate.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl {
namespace detail {

struct count_if_definition : signature<takes::input, takes::unary> {
  DSTL_STANDARD(count_if)
  DSTL_BODY static index run(auto executor, sequence auto& in, auto matches) {
    return count_matches(executor, in.size(), matches, in.begin());
  }
};

struct count_definition : signature<takes::input, takes::sought> {
  DSTL_STANDARD(count)
  DSTL_BODY static index run(auto executor, sequence auto& in, auto is_sought) {
    return count_if_definition::run(executor, in, is_sought);
  }
};

}  // namespace detail

/// `count([executor,] range, value) -> std::ptrdiff_t`
///
/// Returns the number of elements that equal `value`. The call makes one pass and needs no scratch
/// memory. Even with `dstl::on`, the host waits for the result.
///
/// @snippet doc/algorithms.cu count
DSTL_CONSTANT detail::algorithm<detail::count_definition> count{};

/// `count_if([executor,] range, predicate) -> std::ptrdiff_t`
///
/// Returns the number of elements for which `predicate` is true. The predicate may be called on the
/// elements in any order. The call makes one pass and needs no scratch memory. Even with
/// `dstl::on`, the host waits for the result.
///
/// @snippet doc/algorithms.cu count
DSTL_CONSTANT detail::algorithm<detail::count_if_definition> count_if{};

}  // namespace dstl
