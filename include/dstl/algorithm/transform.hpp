// Algorithms that map each element to a new one.
#pragma once

#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/elementwise.hpp>

namespace dstl {
namespace detail {

DSTL_BODY auto transform_operands(auto executor, index n, auto& out, auto f, auto&... in) {
  require_length(out.size(), n);
  (require_length(in.size(), n), ...);
  for (index done = 0; done < n;) {
    const index count = smaller(n - done, longest_part_of<decltype(out), decltype(in)...>);
    map(executor, count, out.part(done, count), f, in.part(done, count)...);
    out.flush(done += count);
  }
  return out.close(n);
}

struct transform_definition
    : overloads<form<takes::input, takes::output, takes::unary>,
                form<takes::input, takes::input_along, takes::output, takes::function>> {
  DSTL_STANDARD(transform)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto f) {
    return transform_operands(executor, in.size(), out, f, in);
  }
  DSTL_BODY static auto run(auto executor, auto& a, auto& b, auto& out, auto f) {
    return transform_operands(executor, a.size(), out, f, a, b);
  }
};

}  // namespace detail

/// `transform(in, out, f)` and `transform(a, b, out, f)` write `f` of the elements, and give the
/// end of what they wrote. `out` may be an input.
///
///     dstl::transform(v, v, [] DSTL_FN(float x) { return x * x; });
DSTL_CONSTANT detail::algorithm<detail::transform_definition> transform{};

}  // namespace dstl
