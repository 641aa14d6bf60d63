// Algorithms that replace some elements with a given value, in place or while copying.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl {
namespace detail {

template <class Result, class Predicate, class T>
struct replacing {
  using wrapped_function = Predicate;
  Predicate matches;
  T replacement;

  template <class Element>
  DSTL_FN Result operator()(Element&& element) {
    return matches(element) ? detail::convert<Result>(replacement)
                            : detail::convert<Result>(element);
  }
};

/// The body of `replace_if` and `replace`. `Test` is the role of the parameter that picks the
/// elements.
template <class Test>
struct replace_in_place : never_waits<signature<takes::in_place, Test, takes::value>> {
  DSTL_BODY static void run(auto executor, sequence auto& range, auto matches,
                            const auto& replacement) {
    overwrite_if(executor, range.size(), range.begin(), matches, replacement);
  }
};

struct replace_if_definition : replace_in_place<takes::unary> {
  DSTL_STANDARD(replace_if)
};
struct replace_definition : replace_in_place<takes::sought> {
  DSTL_STANDARD(replace)
};

/// The body of `replace_copy_if` and `replace_copy`.
template <class Test>
struct replace_in_copy
    : never_waits<signature<takes::input, takes::in_step<takes::output>, Test, takes::value>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto matches,
                            const auto& replacement) {
    using function = replacing<element_of<decltype(out)>, decltype(matches),
                               std::decay_t<decltype(replacement)>>;
    const auto n = detail::within(executor, in.size(), out.size());
    detail::map(executor, n, out.open(n), function{matches, replacement}, in.begin());
    return out.close(n);
  }
};

struct replace_copy_if_definition : replace_in_copy<takes::unary> {
  DSTL_STANDARD(replace_copy_if)
};
struct replace_copy_definition : replace_in_copy<takes::sought> {
  DSTL_STANDARD(replace_copy)
};

}  // namespace detail

/// `replace([executor,] range, old, replacement)`
///
/// Stores `replacement` in each element that equals `old`. The call makes one pass, and does not
/// write to parts of the range that have no match.
///
/// @snippet doc/algorithms.cu replace
DSTL_CONSTANT detail::algorithm<detail::replace_definition> replace{};

/// `replace_if([executor,] range, predicate, replacement)`
///
/// Stores `replacement` in each element for which `predicate` is true. The cost is the same as for
/// `replace`.
///
/// @snippet doc/algorithms.cu replace
DSTL_CONSTANT detail::algorithm<detail::replace_if_definition> replace_if{};

/// `replace_copy([executor,] in, out, old, replacement) -> output iterator`
///
/// Copies `in` to `out`, but writes `replacement` instead of each element that equals `old`. The
/// call makes one pass and needs no scratch memory.
///
/// @snippet doc/algorithms.cu replace_copy
DSTL_CONSTANT detail::algorithm<detail::replace_copy_definition> replace_copy{};

/// `replace_copy_if([executor,] in, out, predicate, replacement) -> output iterator`
///
/// Copies `in` to `out`, but writes `replacement` instead of each element for which `predicate` is
/// true. The call makes one pass and needs no scratch memory.
///
/// @snippet doc/algorithms.cu replace_copy
DSTL_CONSTANT detail::algorithm<detail::replace_copy_if_definition> replace_copy_if{};

}  // namespace dstl
