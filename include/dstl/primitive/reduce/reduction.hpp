// What executors ask of a reduction, and the two that the primitive itself supplies.
#pragma once

#include <utility>

#include <dstl/utility/integer.hpp>

namespace dstl::detail {

template <class Reduction>
using state_of = typename Reduction::state;

template <class Reduction>
concept merges_on_host = Reduction::has_plain_merge;

template <class Reduction>
DSTL_FN state_of<Reduction> finished([[maybe_unused]] Reduction& reduction,
                                     state_of<Reduction> total) {
  if constexpr (requires { reduction.finish(total); }) reduction.finish(total);
  return total;
}

inline constexpr index no_match = largest_index;

/// The reduction behind `find_first`. Executors know it, and stop early.
template <class Predicate>
struct first_match {
  using state = index;
  using wrapped_function = Predicate;
  static constexpr bool has_plain_merge = true;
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
inline constexpr bool is_search = false;
template <class Predicate>
inline constexpr bool is_search<first_match<Predicate>> = true;

/// Counts the positions that satisfy a predicate.
template <class Predicate>
struct match_count {
  using state = index;
  using wrapped_function = Predicate;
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
