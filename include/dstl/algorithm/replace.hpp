#pragma once

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/elementwise.hpp>

namespace dstl {
namespace detail {

template <class Result, class Predicate, class T>
struct replacing {
  Predicate matches;
  T replacement;

  template <class Element>
  DSTL_FN Result operator()(const Element& element) {
    return matches(element) ? static_cast<Result>(replacement) : static_cast<Result>(element);
  }
};

struct replace_if_definition : signature<takes::in_place, takes::unary, takes::value> {
  DSTL_STANDARD(replace_if)
  DSTL_BODY static void run(auto executor, auto& range, auto matches, const auto& replacement) {
    overwrite_if(executor, range.size(), range.begin(), matches, replacement);
  }
};

struct replace_definition : signature<takes::in_place, takes::value, takes::value> {
  DSTL_STANDARD(replace)
  DSTL_BODY static void run(auto executor, auto& range, const auto& old, const auto& replacement) {
    replace_if_definition::run(executor, range, equals(old), replacement);
  }
};

struct replace_copy_if_definition
    : signature<takes::input, takes::output, takes::unary, takes::value> {
  DSTL_STANDARD(replace_copy_if)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto matches,
                            const auto& replacement) {
    using function = replacing<element_of<decltype(out)>, decltype(matches),
                               std::decay_t<decltype(replacement)>>;
    map(executor, in.size(), out.open(in.size()), function{matches, replacement}, in.begin());
    return out.close(in.size());
  }
};

struct replace_copy_definition
    : signature<takes::input, takes::output, takes::value, takes::value> {
  DSTL_STANDARD(replace_copy)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, const auto& old,
                            const auto& replacement) {
    return replace_copy_if_definition::run(executor, in, out, equals(old), replacement);
  }
};

}  // namespace detail

/// `replace(range, old, replacement)`
DSTL_CONSTANT detail::algorithm<detail::replace_definition> replace{};
/// `replace_if(range, predicate, replacement)`
DSTL_CONSTANT detail::algorithm<detail::replace_if_definition> replace_if{};
/// `replace_copy(in, out, old, replacement)`
DSTL_CONSTANT detail::algorithm<detail::replace_copy_definition> replace_copy{};
/// `replace_copy_if(in, out, predicate, replacement)`
DSTL_CONSTANT detail::algorithm<detail::replace_copy_if_definition> replace_copy_if{};

}  // namespace dstl
