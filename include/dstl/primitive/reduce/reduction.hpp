// Defines what a reduction must provide, and the two reductions that search and count.
#pragma once

#include <concepts>
#include <utility>

#include <dstl/utility/storage.hpp>

namespace dstl::detail {

template <class Reduction>
using state_of = typename Reduction::state;

/// Lists which optional members a reduction has. Executors call every member that is listed here,
/// so a misspelt member fails to compile.
struct reduction_hooks {
  /// `bool affects(state, elements...)` is a cheap test of whether `add` would change the state.
  bool affects = false;
  /// `void finish(state&)` is applied once, to the total.
  bool finish = false;
  /// `static auto& sum_in(state&)` returns a number in the state, and all that `merge` does is add
  /// those numbers.
  bool sum_in = false;
  /// `begin_batch(state)` returns a cheaper state, to which elements are added with the positions
  /// 0, 1 and so on. `end_batch(state&, cheaper, position_of)` then adds it to the real state,
  /// where `position_of` converts those positions to real ones.
  bool batches = false;
  /// The host may call `merge`, because it runs none of the user's code, and there is no `finish`.
  bool merges_on_host = false;
};

/// Combines the elements of the ranges `In...` into a `state`, which must be `storable`.
template <class Reduction, class... In>
concept reduction_over =
    requires(Reduction& reduction, state_of<Reduction>& state, index position, const In&... in) {
      { Reduction::hooks } -> std::same_as<const reduction_hooks&>;
      // Returns a state that changes nothing when it is merged.
      { reduction.start() } -> std::same_as<state_of<Reduction>>;
      // Adds the elements at one position. Each state receives its positions in ascending order.
      reduction.add(state, position, in[position]...);
      // Combines two states. It must be associative and commutative.
      { reduction.merge(state, state) } -> std::same_as<state_of<Reduction>>;
    };

template <class Reduction>
DSTL_FN state_of<Reduction> finished([[maybe_unused]] Reduction& reduction,
                                     state_of<Reduction> total) {
  if constexpr (Reduction::hooks.finish) reduction.finish(total);
  return total;
}

inline constexpr index no_match = largest_index;

/// The reduction behind `find_first`. Executors recognize it, and stop soon after a match.
template <class Predicate>
struct first_match {
  using state = index;
  using wrapped_function = Predicate;
  static constexpr reduction_hooks hooks{.affects = true, .merges_on_host = true};
  Predicate matches;

  [[nodiscard]] DSTL_FN index start() const { return no_match; }
  template <class... Elements>
  DSTL_FN void add(index& match, index position, Elements&&... elements) {
    if (match == no_match && matches(std::forward<Elements>(elements)...)) match = position;
  }
  [[nodiscard]] DSTL_FN index merge(index a, index b) const { return smaller(a, b); }
  template <class... Elements>
  DSTL_FN bool affects(index /*match*/, Elements&&... elements) {
    return static_cast<bool>(matches(std::forward<Elements>(elements)...));
  }
};

template <class Reduction>
concept is_search = instance_of<Reduction, first_match>;

/// Counts the positions that satisfy a predicate.
template <class Predicate>
struct match_count {
  using state = index;
  using wrapped_function = Predicate;
  static constexpr reduction_hooks hooks{.batches = true, .merges_on_host = true};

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
