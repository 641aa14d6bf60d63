// The `transform` algorithm, which applies a function to each element and stores the results.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl {
namespace detail {

/// Writes `f(in[i]...)` to `out` for `n` positions. Operands that must be staged from other memory
/// are processed one part at a time.
DSTL_BODY auto transform_operands(auto executor, extent auto length, auto& out, auto f,
                                  auto&... in) {
  const auto n = detail::within(executor, length, out.size(), in.size()...);
  auto own = detail::watched(executor, f);
  constexpr index longest_part = longest_part_of<decltype(out), decltype(in)...>;
  if constexpr (longest_part == largest_index) {
    detail::map(executor, n, out.open(n), own, in.open(n)...);
  } else {
    for (index done = 0; done < n;) {
      const index count = smaller(n - done, longest_part);
      detail::map(executor, count, out.part(done, count), own, in.part(done, count)...);
      out.flush(done += count);
    }
  }
  return out.close(n);
}

struct transform_definition
    : never_waits<overloads<
          form<takes::input, takes::in_step<takes::output>, takes::unary>,
          form<takes::input, takes::input_along, takes::in_step<takes::output>, takes::function>>> {
  DSTL_STANDARD(transform)
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto f) {
    return transform_operands(executor, in.size(), out, f, in);
  }
  DSTL_BODY static auto run(auto executor, sequence auto& a, sequence auto& b, sequence auto& out,
                            auto f) {
    return transform_operands(executor, a.size(), out, f, a, b);
  }
};

}  // namespace detail

/// `transform([executor,] in, out, f) -> output iterator` and
/// `transform([executor,] a, b, out, f) -> output iterator`
///
/// Writes `f(in[i])`, or `f(a[i], b[i])`, to each `out[i]`. `out` may be the same range as an
/// input. The call makes one pass and needs no scratch memory.
///
/// @snippet doc/algorithms.cu transform
DSTL_CONSTANT detail::algorithm<detail::transform_definition> transform{};

}  // namespace dstl
