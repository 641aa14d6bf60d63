// The reduction that finds the position of the least element of a range.
#pragma once

#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl::detail {

/// Whether `F` is `less` with its operands swapped, which is the comparison that `max_element` uses
/// by default.
template <class F, class T>
concept is_flipped_less = std::is_same_v<F, flipped<less<>>> || std::is_same_v<F, flipped<less<T>>>;

/// Whether `Less` may be called on copies of the elements rather than on the elements in memory.
template <class In, class Less>
concept compares_copies = takes_values<Less> || !refers_to_elements<In>;

/// Whether a `candidate` stores a copy of its element. A copy that is never compared wastes
/// registers, so a call inside a kernel leaves it out. A call from the host cannot, because the
/// host allocates the state, and the host and the device may disagree about `takes_values`.
template <class In, class Less, class Executor = gpu_executor>
concept is_carried =
    size_of<value_of<In>> <= 64 && (allocating<Executor> || compares_copies<In, Less>);

/// The best element found so far: its position and, if `Carries` is true, a copy of its value.
template <class In, bool Carries, class Position = index>
struct candidate {
  Position at;
  slot<value_of<In>> held;

  DSTL_FN candidate(Position position, const value_of<In>& element) : at(position), held(element) {}
};

template <class In>
struct candidate<In, false> {
  index at;

  DSTL_FN candidate(index position, const value_of<In>& /*element*/) : at(position) {}
};

/// A reduction that finds the least element. Among equal elements it picks the first, or the last
/// if `Last` is true. Every thread starts with element 0 as its candidate, like the sequential
/// loop, so NaNs affect the result in the same way as in that loop.
template <class In, class Less, bool Carries = is_carried<In, Less>, bool Last = false>
struct least_finder {
  using state = candidate<In, Carries>;
  using wrapped_function = Less;
  static constexpr reduction_hooks hooks{
      .affects = true,
      .batches = Carries && takes_values<Less>,
      .merges_on_host = number<value_of<In>> && (is_function<Less, dstl::less, value_of<In>> ||
                                                 is_flipped_less<Less, value_of<In>>)};

  In in;
  Less less;

  [[nodiscard]] DSTL_FN state start() const { return {0, in[0]}; }

  /// Returns whether `element` should replace `best`.
  template <class Candidate, class Element>
  DSTL_FN bool affects(Candidate& best, Element&& element) {
    if constexpr (!Last) {
      return static_cast<bool>(less(element, element_of(best)));
    } else if constexpr (floating<value_of<In>> && is_flipped_less<Less, value_of<In>>) {
      return greater_equal<>{}(element, element_of(best));  // A NaN compares false.
    } else {
      return !less(element_of(best), element);
    }
  }

  template <class Candidate, class Element>
  DSTL_FN void add(Candidate& best, decltype(Candidate::at) at, Element&& element) {
    if (affects(best, element)) best = {at, element};
  }

  /// Returns a cheaper candidate for one batch of elements. Its position is an `int` within the
  /// batch, or -1 until an element of the batch wins.
  DSTL_FN auto begin_batch(const state& best) const

  {
    return candidate<In, true, int>(-1, best.held.value);
  }
  template <class PositionOf>
  DSTL_FN void end_batch(state& best, const candidate<In, true, int>& in_batch,
                         PositionOf position_of) const {
    if (in_batch.at >= 0) best = {position_of(in_batch.at), in_batch.held.value};
  }

  DSTL_FN state merge(state a, state b) {
    const bool a_is_less = static_cast<bool>(less(element_of(a), element_of(b)));
    const bool b_is_less = static_cast<bool>(less(element_of(b), element_of(a)));
    return a_is_less || (!b_is_less && (b.at > a.at) != Last) ? a : b;
  }

 private:
  template <class Candidate>
  DSTL_FN decltype(auto) element_of(Candidate& one) const {
    if constexpr (Carries && compares_copies<In, Less>) {
      return (one.held.value);
    } else {
      return in[one.at];
    }
  }
};

/// Returns the reduction whose state's `at` is the position of the first least element. The range
/// must not be empty.
DSTL_EITHER_SIDE
template <class Executor, class In, class Less>
DSTL_FN least_finder<In, Less, is_carried<In, Less, Executor>> finder_of_least(
    Executor /*executor*/, const In& in, const Less& less) {
  return {in, less};
}

}  // namespace dstl::detail
