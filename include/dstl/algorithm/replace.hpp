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

struct replace_if_definition : signature<takes::in_place, takes::unary, takes::value> {
  DSTL_STANDARD(replace_if)
  DSTL_BODY static void run(auto executor, sequence auto& range, auto matches,
                            const auto& replacement) {
    overwrite_if(executor, range.size(), range.begin(), matches, replacement);
  }
};

struct replace_definition : signature<takes::in_place, takes::sought, takes::value> {
  DSTL_STANDARD(replace)
  DSTL_BODY static void run(auto executor, sequence auto& range, auto is_sought,
                            const auto& replacement) {
    replace_if_definition::run(executor, range, is_sought, replacement);
  }
};

struct replace_copy_if_definition
    : signature<takes::input, takes::in_step<takes::output>, takes::unary, takes::value> {
  DSTL_STANDARD(replace_copy_if)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto matches,
                            const auto& replacement) {
    using function = replacing<element_of<decltype(out)>, decltype(matches),
                               std::decay_t<decltype(replacement)>>;
    detail::map(executor, in.size(), out.open(in.size()), function{matches, replacement},
                in.begin());
    return out.close(in.size());
  }
};

struct replace_copy_definition
    : signature<takes::input, takes::in_step<takes::output>, takes::sought, takes::value> {
  DSTL_STANDARD(replace_copy)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto is_sought,
                            const auto& replacement) {
    return replace_copy_if_definition::run(executor, in, out, is_sought, replacement);
  }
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
