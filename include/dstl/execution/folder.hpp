// A folder describes a reduction to the `fold` primitive:
//
//   using state = ...;                       storable
//   state start();                           changes nothing when merged
//   void add(state&, index, elements...);    each state sees rising indices
//   state merge(state, state);               associative and commutative
//   bool affects(state, elements...);        optional: a cheap test of whether `add` would act
//   void finish(state&);                     optional: applied once, to the total
//   using subtotal = ...;                    optional: a cheaper state for a few elements
#pragma once

#include <dstl/runtime/config.hpp>
#include <utility>

namespace dstl::detail {

template <class Folder>
using state_of = typename Folder::state;

template <class Folder>
DSTL_FN state_of<Folder> finished([[maybe_unused]] Folder& folder, state_of<Folder> total) {
  if constexpr (requires { folder.finish(total); }) folder.finish(total);
  return total;
}

inline constexpr index no_match = largest_index;

/// The folder behind `find_first`. Executors know it, and stop early.
template <class Predicate>
struct first_match {
  using state = index;
  Predicate matches;

  [[nodiscard]] DSTL_FN index start() const { return no_match; }
  template <class... Elements>
  DSTL_FN void add(index& match, index position, Elements&&... elements) {
    if (match == no_match && matches(std::forward<Elements>(elements)...)) match = position;
  }
  [[nodiscard]] DSTL_FN index merge(index a, index b) const { return smaller(a, b); }
  template <class... Elements>
  DSTL_FN bool affects(index /*match*/, Elements&... elements) {
    return matches(elements...);
  }
};

template <class Folder>
inline constexpr bool is_search = false;
template <class Predicate>
inline constexpr bool is_search<first_match<Predicate>> = true;

template <class Folder>
DSTL_FN bool has_match([[maybe_unused]] const state_of<Folder>& total) {
  if constexpr (is_search<Folder>) {
    return total != no_match;
  } else {
    return false;
  }
}

/// Counts the positions that satisfy a predicate.
template <class Predicate>
struct match_count {
  using state = index;
  using subtotal = int;
  Predicate matches;

  [[nodiscard]] DSTL_FN index start() const { return 0; }
  template <class Count, class... Elements>
  DSTL_FN void add(Count& count, index /*position*/, Elements&&... elements) {
    count += matches(std::forward<Elements>(elements)...) ? 1 : 0;
  }
  [[nodiscard]] DSTL_FN index merge(index a, index b) const { return a + b; }
};

}  // namespace dstl::detail
