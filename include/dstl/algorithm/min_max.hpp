// Algorithms that find the least or greatest element of a range.
#pragma once

#include <dstl/algorithm/scalar.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl {
namespace detail {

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
  static constexpr bool has_plain_merge =
      number<value_of<In>> &&
      (is_function<Less, dstl::less, value_of<In>> || is_flipped_less<Less, value_of<In>>);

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
    requires(Carries && takes_values<Less>)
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

/// A reduction that finds the first least and the last greatest element in one pass.
template <class In, class Less, bool Carries>
struct extremes_finder {
  struct state {
    candidate<In, Carries> least;
    candidate<In, Carries> greatest;
  };
  using wrapped_function = Less;

  least_finder<In, Less, Carries> least;
  least_finder<In, flipped<Less>, Carries, true> greatest;

  [[nodiscard]] DSTL_FN state start() const { return {least.start(), greatest.start()}; }
  template <class Element>
  DSTL_FN bool affects(state& best, Element&& element) {
    return least.affects(best.least, element) || greatest.affects(best.greatest, element);
  }
  template <class Element>
  DSTL_FN void add(state& best, index at, Element&& element) {
    least.add(best.least, at, element);
    greatest.add(best.greatest, at, element);
  }
  DSTL_FN state merge(const state& a, const state& b) {
    return {least.merge(a.least, b.least), greatest.merge(a.greatest, b.greatest)};
  }
};

struct is_nan : library_function {
  template <class T>
  DSTL_FN bool operator()(T x) const {
    return not_equal_to<>{}(x, x);
  }
};

/// Corrects `found`, the greatest position from the parallel reduction, so that it matches the
/// sequential `minmax_element` loop when the range has NaNs. In that loop a NaN replaces the
/// greatest element so far, and the next element replaces the NaN. If the comparison orders NaNs,
/// that does not happen, and `found` is already correct.
DSTL_EITHER_SIDE
template <class In, class Less>
DSTL_FN index greatest_despite_nans(auto executor, index n, In in, Less less, index found) {
  const index tail = n - find_first(executor, n, is_nan{}, detail::backwards(in, n));
  if (tail == 0) return found;
  if (tail == n)
    return n - 1 > found && detail::relate_fronts(executor, less, in + (n - 1), in + found) ? found
                                                                                            : n - 1;
  const least_finder<In, flipped<Less>, is_carried<In, Less, decltype(executor)>, true> in_tail{
      in + tail, {less}};
  const index after = tail + detail::reduce(executor, n - tail, in_tail, in + tail).at;
  if (found >= tail) return after;
  const index rival = tail - 1 > found ? tail - 1 : after;
  return detail::relate_fronts(executor, less, in + rival, in + found) ? found : after;
}

/// Returns the position of the first least element, or 0 if the range is empty.
DSTL_EITHER_SIDE
template <class Executor, class In, class Less>
DSTL_FN index least_position(Executor executor, index n, In in, Less less) {
  const least_finder<In, Less, is_carried<In, Less, Executor>> finder{in, less};
  return n == 0 ? 0 : detail::reduce(executor, n, finder, in).at;
}

struct min_element_definition : signature<takes::input, takes::ranking> {
  DSTL_STANDARD(min_element)
  DSTL_BODY static auto run(auto executor, auto& in, auto less) {
    return in.at(least_position(executor, in.size(), in.begin(), less));
  }
};

struct max_element_definition : signature<takes::input, takes::ranking> {
  DSTL_STANDARD(max_element)
  DSTL_BODY static auto run(auto executor, auto& in, auto less) {
    return min_element_definition::run(executor, in, flipped<decltype(less)>{less});
  }
};

struct minmax_element_definition : signature<takes::input, takes::ranking> {
  DSTL_STANDARD(minmax_element)
  DSTL_BODY static auto run(auto executor, auto& in, auto less) {
    if (in.size() == 0) return pair(in.at(0), in.at(0));
    using iterator = decltype(in.begin());
    constexpr bool carries = is_carried<iterator, decltype(less), decltype(executor)>;
    const extremes_finder<iterator, decltype(less), carries> finder{{in.begin(), less},
                                                                    {in.begin(), {less}}};
    const auto found = detail::reduce(executor, in.size(), finder, in.begin());
    index greatest = found.greatest.at;
    using element = element_of<decltype(in)>;
    if constexpr (floating<element> && !is_function<decltype(less), dstl::less, element> &&
                  !one_thread<decltype(executor)>)
      greatest = greatest_despite_nans(executor, in.size(), in.begin(), less, greatest);
    return pair(in.at(found.least.at), in.at(greatest));
  }
};

}  // namespace detail

/// `min_element([executor,] range[, less]) -> iterator`
///
/// Returns the first least element, or the end if the range is empty. Ties and NaNs have the same
/// effect as in a sequential loop. The call makes one pass and needs no scratch memory.
///
/// @snippet doc/algorithms.cu min_element
DSTL_CONSTANT detail::algorithm<detail::min_element_definition> min_element{};

/// `max_element([executor,] range[, less]) -> iterator`
///
/// Returns the first greatest element, or the end if the range is empty. Ties and NaNs have the
/// same effect as in a sequential loop. The call makes one pass and needs no scratch memory.
///
/// @snippet doc/algorithms.cu min_element
DSTL_CONSTANT detail::algorithm<detail::max_element_definition> max_element{};

/// `minmax_element([executor,] range[, less]) -> pair of iterators`
///
/// Returns the first least element and the last greatest element. The call makes one pass and needs
/// no scratch memory.
///
/// @snippet doc/algorithms.cu min_element
DSTL_CONSTANT detail::algorithm<detail::minmax_element_definition> minmax_element{};

}  // namespace dstl
