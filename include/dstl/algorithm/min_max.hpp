// The least and greatest of a range, and of a few values.
#pragma once

#include <dstl/algorithm/scalar.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/fold.hpp>

namespace dstl {
namespace detail {

template <class F, class T>
concept is_flipped_less = std::is_same_v<F, flipped<less<>>> || std::is_same_v<F, flipped<less<T>>>;

template <class In>
concept is_carried = size_of<value_of<In>> <= 64;

/// A position and, if it is small enough to carry, its element.
template <class In, class Position = index>
struct candidate {
  Position at;
  slot<value_of<In>> held;

  DSTL_FN candidate(Position position, const value_of<In>& element) : at(position), held(element) {}
  [[nodiscard]] DSTL_FN const value_of<In>& element(const In& /*in*/) const { return held.value; }
};
template <class In>
  requires(!is_carried<In>)
struct candidate<In> {
  index at;

  DSTL_FN candidate(index position, const value_of<In>& /*element*/) : at(position) {}
  [[nodiscard]] DSTL_FN decltype(auto) element(const In& in) const { return in[at]; }
};

/// Finds the least element: the first of equals, or with `Last` the last. Every thread starts from
/// element 0 as the sequential loop does, so NaNs have the same effect as there.
template <class In, class Less, bool Last = false>
struct least_finder {
  using state = candidate<In>;
  static constexpr bool has_plain_merge =
      std::is_arithmetic_v<value_of<In>> &&
      (is_function<Less, dstl::less, value_of<In>> || is_flipped_less<Less, value_of<In>>);
  In in;
  Less less;

  [[nodiscard]] DSTL_FN state start() const { return {0, in[0]}; }
  template <class Candidate>
  DSTL_FN bool affects(const Candidate& best, const value_of<In>& element) {
    if constexpr (!Last) {
      return less(element, best.element(in));
    } else if constexpr (std::is_floating_point_v<value_of<In>> &&
                         is_flipped_less<Less, value_of<In>>) {
      return element >= best.element(in);  // False for a NaN.
    } else {
      return !less(best.element(in), element);
    }
  }
  template <class Candidate>
  DSTL_FN void add(Candidate& best, decltype(Candidate::at) at, const value_of<In>& element) {
    if (affects(best, element)) best = {at, element};
  }

  DSTL_FN auto begin_batch(const state& best) const
    requires is_carried<In>
  {
    return candidate<In, int>(-1, best.held.value);
  }
  template <class PositionOf>
  DSTL_FN void end_batch(state& best, const candidate<In, int>& in_batch,
                         PositionOf position_of) const {
    if (in_batch.at >= 0) best = {position_of(in_batch.at), in_batch.held.value};
  }
  DSTL_FN state merge(const state& a, const state& b) {
    const bool a_is_less = less(a.element(in), b.element(in));
    const bool b_is_less = less(b.element(in), a.element(in));
    return a_is_less || (!b_is_less && (a.at < b.at) != Last) ? a : b;
  }
};

template <class In, class Less>
struct extremes_finder {
  struct state {
    candidate<In> least;
    candidate<In> greatest;
  };
  least_finder<In, Less> least;
  least_finder<In, flipped<Less>, true> greatest;

  [[nodiscard]] DSTL_FN state start() const { return {least.start(), greatest.start()}; }
  DSTL_FN bool affects(const state& best, const value_of<In>& element) {
    return least.affects(best.least, element) || greatest.affects(best.greatest, element);
  }
  DSTL_FN void add(state& best, index at, const value_of<In>& element) {
    least.add(best.least, at, element);
    greatest.add(best.greatest, at, element);
  }
  DSTL_FN state merge(const state& a, const state& b) {
    return {least.merge(a.least, b.least), greatest.merge(a.greatest, b.greatest)};
  }
};

/// The position of the first least element; 0 if there is none.
DSTL_BODY index least_position(auto executor, index n, auto in, auto less) {
  return n == 0 ? 0
                : fold(executor, n, least_finder<decltype(in), decltype(less)>{in, less}, in).at;
}

struct min_element_definition : signature<takes::input, takes::ordering> {
  DSTL_STANDARD(min_element)
  DSTL_BODY static auto run(auto executor, auto& in, auto less) {
    return in.at(least_position(executor, in.size(), in.begin(), less));
  }
};

struct max_element_definition : signature<takes::input, takes::ordering> {
  DSTL_STANDARD(max_element)
  DSTL_BODY static auto run(auto executor, auto& in, auto less) {
    return min_element_definition::run(executor, in, flipped<decltype(less)>{less});
  }
};

struct minmax_element_definition : signature<takes::input, takes::ordering> {
  DSTL_STANDARD(minmax_element)
  DSTL_BODY static auto run(auto executor, auto& in, auto less) {
    if (in.size() == 0) return pair(in.at(0), in.at(0));
    const extremes_finder<decltype(in.begin()), decltype(less)> finder{{in.begin(), less},
                                                                       {in.begin(), {less}}};
    const auto found = fold(executor, in.size(), finder, in.begin());
    return pair(in.at(found.least.at), in.at(found.greatest.at));
  }
};

}  // namespace detail

/// `min_element(range[, less])` gives an iterator to the first least element, or the end if empty.
DSTL_CONSTANT detail::algorithm<detail::min_element_definition> min_element{};
/// `max_element(range[, less])` gives an iterator to the first greatest element.
///
///     float top = *dstl::max_element(m.get_column(3));
DSTL_CONSTANT detail::algorithm<detail::max_element_definition> max_element{};
/// `minmax_element(range[, less])` gives the first least and the last greatest.
DSTL_CONSTANT detail::algorithm<detail::minmax_element_definition> minmax_element{};

}  // namespace dstl
