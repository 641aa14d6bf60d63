// The element-wise primitives for a single thread and for the host back end.
#pragma once

#include <dstl/execution/executor.hpp>

#ifdef DSTL_SCRAMBLE
#include <numeric>
#endif

namespace dstl::detail {

template <class F>
DSTL_FN void for_each_index(thread_executor /*thread*/, index n, F f) {
  for (index i = 0; i < n; ++i) f(i);
}

template <class Out, class F, class... In>
DSTL_FN void map(thread_executor /*thread*/, index n, Out out, F f, In... in) {
  for (index i = 0; i < n; ++i) assign(out[i], f(in[i]...));
}

template <class A, class B>
DSTL_FN void exchange(thread_executor /*thread*/, index n, A a, B b) {
  for (index i = 0; i < n; ++i) swap_elements(a + i, b + i);
}

DSTL_IN_STREAM_ORDER(exchange)

#ifdef DSTL_SCRAMBLE
// These overloads are for tests on the host back end. They visit the positions in a scrambled
// order, as a GPU would, which exposes a function that depends on the order.
template <class F>
void for_each_index(cpu_executor<space::device> cpu, extent auto length, F f) {
  enqueue(cpu.stream, [length, f] {
    F own = f;
    const index n = detail::settled(length);
    index step = n * 5 / 8 + 1;
    while (n > 0 && std::gcd(step, n) != 1) ++step;
    for (index visited = 0, i = n / 2; visited < n; ++visited, i = (i + step) % n) own(i);
  });
}

template <class Out, class F, class... In>
void map(cpu_executor<space::device> cpu, extent auto n, Out out, F f, In... in) {
  for_each_index(cpu, n, [=](index i) mutable { assign(out[i], f(in[i]...)); });
}
#else
DSTL_IN_STREAM_ORDER(for_each_index)
DSTL_IN_STREAM_ORDER(map)
#endif

template <class In, class Out>
DSTL_FN void copy_forward(thread_executor /*thread*/, index n, In in, Out out) {
  for (index i = 0; i < n; ++i) assign(out[i], in[i]);
}

}  // namespace dstl::detail
