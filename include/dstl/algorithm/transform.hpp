// Algorithms that map each element to a new one.
#pragma once

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/elementwise.hpp>

namespace dstl {
namespace detail {

struct transform_definition : overloads<form<takes::input, takes::output, takes::unary>, form<takes::input, takes::input_along, takes::output, takes::function>> {
  DSTL_STANDARD(transform)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto f) {
    map(executor, in.size(), out.open(in.size()), f, in.begin());
    return out.close(in.size());
  }
  DSTL_BODY static auto run(auto executor, auto& a, auto& b, auto& out, auto f) {
    map(executor, a.size(), out.open(a.size()), f, a.begin(), b.open(a.size()));
    return out.close(a.size());
  }
};

}  // namespace detail

/// `transform(in, out, f)` and `transform(a, b, out, f)` write `f` of the elements, and give the end
/// of what they wrote. `out` may be an input.
///
///     dstl::transform(v, v, [] DSTL_FN(float x) { return x * x; });
DSTL_CONSTANT detail::algorithm<detail::transform_definition> transform{};

}  // namespace dstl
