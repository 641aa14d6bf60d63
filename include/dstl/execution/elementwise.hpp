// The primitives that treat each position on its own. Iterators are unwrapped.
#pragma once

#include <dstl/execution/cuda/elementwise.hpp>
#include <dstl/execution/cuda/transpose.hpp>
#include <dstl/execution/executor.hpp>
#include <dstl/execution/functional.hpp>

#ifdef DSTL_SCRAMBLE
#include <numeric>
#endif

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

#ifdef DSTL_SCRAMBLE
// For tests on the host back end: positions come in a scrambled order, as on a GPU, so that a
// function that depends on their order shows.
template <class F>
void for_each_index(cpu_executor<space::device> /*cpu*/, index n, F f) {
  index step = n * 5 / 8 + 1;
  while (n > 0 && std::gcd(step, n) != 1) ++step;
  for (index visited = 0, i = n / 2; visited < n; ++visited, i = (i + step) % n) f(i);
}

template <class Out, class F, class... In>
void map(cpu_executor<space::device> cpu, index n, Out out, F f, In... in) {
  for_each_index(cpu, n, [&](index i) { assign(out[i], f(in[i]...)); });
}
#endif

/// `out[i] = in[i]`, with the result of going from first to last: `out` may start before `in`.
template <class In, class Out>
DSTL_FN void copy_forward(thread_executor /*thread*/, index n, In in, Out out) {
  for (index i = 0; i < n; ++i) assign(out[i], in[i]);
}

/// `out[i] = in[i]`, for ranges that do not overlap.
DSTL_EITHER_SIDE
template <class Executor, class In, class Out>
DSTL_FN void copy_apart(Executor executor, index n, In in, Out out) {
  map(executor, n, out, identity{}, read_only(in));
}

template <class I, class Predicate, class T>
struct overwrite_match {
  I data;
  Predicate matches;
  T value;

  DSTL_FN void operator()(index i) {
    if (matches(data[i])) assign(data[i], value);
  }
};

/// Sets the elements that match to `value`. Memory with no match is only read.
DSTL_EITHER_SIDE
template <class Executor, class I, class Predicate, class T>
DSTL_FN void overwrite_if(Executor executor, index n, I data, const Predicate& matches,
                          const T& value) {
  for_each_index(executor, n, overwrite_match<I, Predicate, T>{data, matches, value});
}

/// A copy of `n` elements in scratch memory.
template <allocating Executor, class In>
auto scratch_copy(Executor executor, index n, In in) {
  auto copy = scratch<value_of<In>>(executor, n);
  copy_apart(executor, n, in, copy.data());
  return copy;
}

template <allocating Executor, class In, class Out>
void copy_forward(Executor executor, index n, In in, Out out) {
  if (may_overlap(in, out, n)) {
    copy_apart(executor, n, scratch_copy(executor, n, in).data(), out);
  } else {
    copy_apart(executor, n, in, out);
  }
}

}  // namespace dstl::detail
