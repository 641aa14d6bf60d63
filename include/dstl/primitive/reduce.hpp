// The primitives that compute one value from a range.
//
//   reduce(executor, n, reduction, in...)                 returns the state after `n` positions
//   reduce_into(executor, n, reduction, deliver, in...)   calls `deliver(state)` instead
//   evaluate<T>(executor, f)                              returns `f()`, called by one thread
//
// `deliver` and `f` run where the elements are, so for the GPU they run in a kernel.
// reduce/reduction.hpp defines what a `reduction` is.
#pragma once

#include <dstl/primitive/reduce/serial.hpp>
#include <dstl/utility/functional.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/reduce/gpu.hpp>
#include <dstl/primitive/reduce/team.hpp>
#endif

namespace dstl::detail {

/// Returns the first position whose elements satisfy `matches`, or `n` if there is none.
DSTL_EITHER_SIDE
template <class Executor, class Predicate, class... In>
DSTL_FN index find_first(Executor executor, index n, Predicate matches, In... in) {
  return n <= 0 ? n
                : smaller(n, detail::reduce(executor, n, first_match<Predicate>{matches}, in...));
}

/// Returns the first `i` for which `matches(in[i], in[i + 1])` is true, or `n` if there is none.
DSTL_BODY index find_adjacent(auto executor, index n, auto matches, auto in) {
  if (n < 2) return n;
  const index found = find_first(executor, n - 1, matches, in, in + 1);
  return found == n - 1 ? n : found;
}

/// Returns the length of the longest sorted prefix.
DSTL_BODY index sorted_length(auto executor, index n, auto in, auto less) {
  return smaller(n, detail::find_adjacent(executor, n, flipped<decltype(less)>{less}, in) + 1);
}

/// Returns the number of positions whose elements satisfy `matches`.
DSTL_EITHER_SIDE
template <class Executor, class Predicate, class... In>
DSTL_FN index count_matches(Executor executor, index n, Predicate matches, In... in) {
  return n <= 0 ? 0 : detail::reduce(executor, n, match_count<Predicate>{matches}, in...);
}

template <class Relation, class A, class B>
struct on_fronts {
  Relation relation;
  A a;
  B b;

  DSTL_FN bool operator()() { return static_cast<bool>(relation(*a, *b)); }
};

/// Returns `relation(*a, *b)`, evaluated by one of the executor's threads.
DSTL_EITHER_SIDE
template <class Executor, class Relation, class A, class B>
DSTL_FN bool relate_fronts(Executor executor, Relation relation, A a, B b) {
  return evaluate<bool>(executor, on_fronts<Relation, A, B>{relation, a, b});
}

}  // namespace dstl::detail
