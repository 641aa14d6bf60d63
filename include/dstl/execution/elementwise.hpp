// The primitives that treat each position on its own. Iterators are unwrapped.
#pragma once

#include <dstl/execution/cuda/elementwise.hpp>
#include <dstl/execution/executor.hpp>
#include <dstl/execution/functional.hpp>

namespace dstl::detail {

/// Calls `f(i)` for each `i` in `[0, n)`, in any order.
template <class F>
DSTL_FN void for_each_index(thread_executor /*thread*/, index n, F f) {
  for (index i = 0; i < n; ++i) f(i);
}

/// `out[i] = f(in[i]...)`, in any order. `out` may be one of `in`, but not a shifted one.
template <class Out, class F, class... In>
DSTL_FN void map(thread_executor /*thread*/, index n, Out out, F f, In... in) {
  for (index i = 0; i < n; ++i) assign(out[i], f(in[i]...));
}

/// Swaps `a[i]` with `b[i]`. The ranges must not overlap.
template <class A, class B>
DSTL_FN void exchange(thread_executor /*thread*/, index n, A a, B b) {
  for (index i = 0; i < n; ++i) swap_elements(a + i, b + i);
}

/// `out[i] = in[i]`, with the result of going from first to last: `out` may start before `in`.
template <class In, class Out>
DSTL_FN void copy_forward(thread_executor /*thread*/, index n, In in, Out out) {
  for (index i = 0; i < n; ++i) assign(out[i], in[i]);
}

template <allocating Executor, class In, class Out>
void copy_forward(Executor executor, index n, In in, Out out) {
  if (footprint_of(in, n).overlaps(footprint_of(out, n))) {
    const auto between = scratch<value_of<In>>(executor, n);
    map(executor, n, between.data(), identity{}, in);
    map(executor, n, out, identity{}, between.data());
  } else {
    map(executor, n, out, identity{}, in);
  }
}

/// A copy of `n` elements in scratch memory.
template <allocating Executor, class In>
auto scratch_copy(Executor executor, index n, In in) {
  auto copy = scratch<value_of<In>>(executor, n);
  map(executor, n, copy.data(), identity{}, in);
  return copy;
}

}  // namespace dstl::detail
