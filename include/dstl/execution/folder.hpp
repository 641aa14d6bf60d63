// A folder describes a reduction to the `fold` primitive:
//
//   using state = ...;                       storable
//   state start();                           changes nothing when merged
//   void add(state&, index, elements...);    each state sees rising indices
//   state merge(state, state);               associative and commutative
//   bool affects(state, elements...);        optional: a cheap test of whether `add` would act
//   void finish(state&);                     optional: applied once, to the total
//   static bool has_plain_merge;             optional: no `finish`, and no user's code in `merge`
//
// Optionally, a folder takes a few elements into a cheaper state, with their slots 0, 1, ... as
// indices:
//
//   auto begin_batch(state);
//   void end_batch(state&, that, position_of_slot);
#pragma once

#include <utility>

#include <dstl/runtime/config.hpp>

namespace dstl::detail {

template <class Folder>
using state_of = typename Folder::state;

template <class Folder, class... Elements>
concept can_test = requires(Folder& folder, state_of<Folder>& total, Elements&... elements) {
  folder.affects(total, elements...);
};

template <class Folder>
concept merges_on_host = Folder::has_plain_merge;

template <class Folder>
DSTL_FN state_of<Folder> finished([[maybe_unused]] Folder& folder, state_of<Folder> total) {
  if constexpr (requires { folder.finish(total); }) folder.finish(total);
  return total;
}

/// Calls `for_each_slot(add)`, which calls `add(slot, elements...)` for rising slots.
template <class Folder, class PositionOf, class ForEachSlot>
DSTL_FN void add_batch(Folder& folder, state_of<Folder>& total, PositionOf position_of,
                       ForEachSlot for_each_slot) {
  if constexpr (requires { folder.begin_batch(total); }) {
    auto cheaper = folder.begin_batch(total);
    for_each_slot([&](int slot, auto&... elements) { folder.add(cheaper, slot, elements...); });
    folder.end_batch(total, cheaper, position_of);
  } else {
    for_each_slot(
        [&](int slot, auto&... elements) { folder.add(total, position_of(slot), elements...); });
  }
}

inline constexpr index no_match = largest_index;

/// The folder behind `find_first`. Executors know it, and stop early.
template <class Predicate>
struct first_match {
  using state = index;
  static constexpr bool has_plain_merge = true;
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
  static constexpr bool has_plain_merge = true;

  Predicate matches;

  [[nodiscard]] DSTL_FN index start() const { return 0; }
  template <class Count, class... Elements>
  DSTL_FN void add(Count& count, index /*position*/, Elements&&... elements) {
    count += matches(std::forward<Elements>(elements)...) ? 1 : 0;
  }
  [[nodiscard]] DSTL_FN index merge(index a, index b) const { return a + b; }

  [[nodiscard]] DSTL_FN int begin_batch(index /*count*/) const { return 0; }
  template <class PositionOf>
  DSTL_FN void end_batch(index& count, int in_batch, PositionOf /*position_of*/) const {
    count += in_batch;
  }
};

}  // namespace dstl::detail
