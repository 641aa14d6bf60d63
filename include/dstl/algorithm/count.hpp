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

/// Delivers a count or a position to an output of any number type.
template <class Out, class Fitted>
struct store_number {
  Out out;
  Fitted fitted;

  DSTL_FN void operator()(index number) const { assign(*out, fitted(number)); }
};

DSTL_BODY auto number_store(auto executor, auto& out) {
  auto fitted = fitted_for<element_of<decltype(out)>>(executor);
  return store_number<decltype(out.open(1)), decltype(fitted)>{out.open(1), fitted};
}

struct count_if_into_definition
    : extension<never_waits<overlap_safe<signature<takes::input, takes::output, takes::unary>>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto matches) {
    detail::reduce_into(executor, in.size(), match_count<decltype(matches)>{matches},
                        detail::number_store(executor, out), in.begin());
    return out.close(1);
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

/// `count_if_into([executor,] range, out, predicate) -> output iterator`
///
/// Like `count_if`, but writes the count to `out[0]`, so the host need not wait for it.
///
/// @snippet doc/graphs.cu into
DSTL_CONSTANT detail::algorithm<detail::count_if_into_definition> count_if_into{};

}  // namespace dstl
