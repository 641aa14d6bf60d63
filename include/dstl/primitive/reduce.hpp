// The primitives that give one value for a range.
//
//   reduce(executor, n, reduction, in...)                 the state after `n` positions of `in...`
//   reduce_into(executor, n, reduction, deliver, in...)   `deliver(state)`, where the elements live
//   evaluate<T>(executor, f)                              `f()`, by one thread where they live
//
// reduce/reduction.hpp says what a `reduction` is.
#pragma once

#include <dstl/primitive/reduce/serial.hpp>
#include <dstl/utility/functional.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/reduce/gpu.hpp>
#include <dstl/primitive/reduce/team.hpp>
#endif

namespace dstl::detail {

/// The first position whose elements satisfy `matches`, or `n`.
DSTL_EITHER_SIDE
template <class Executor, class Predicate, class... In>
DSTL_FN index find_first(Executor executor, index n, Predicate matches, In... in) {
  return n <= 0 ? n
                : smaller(n, detail::reduce(executor, n, first_match<Predicate>{matches}, in...));
}

/// The first `i` for which `matches(in[i], in[i + 1])`, or `n`.
DSTL_BODY index find_adjacent(auto executor, index n, auto matches, auto in) {
  if (n < 2) return n;
  const index found = find_first(executor, n - 1, matches, in, in + 1);
  return found == n - 1 ? n : found;
}

/// The length of the sorted prefix.
DSTL_BODY index sorted_length(auto executor, index n, auto in, auto less) {
  return smaller(n, detail::find_adjacent(executor, n, flipped<decltype(less)>{less}, in) + 1);
}

/// The number of positions whose elements satisfy `matches`.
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

/// `relation(*a, *b)`, by one thread where the elements live.
DSTL_EITHER_SIDE
template <class Executor, class Relation, class A, class B>
DSTL_FN bool relate_fronts(Executor executor, Relation relation, A a, B b) {
  return evaluate<bool>(executor, on_fronts<Relation, A, B>{relation, a, b});
}

}  // namespace dstl::detail
