// Algorithms that find the least or greatest element of a range.
#pragma once

#include <dstl/algorithm/count.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/primitive/least_finder.hpp>

namespace dstl {
namespace detail {

/// A reduction that finds the first least and the last greatest element in one pass.
template <class In, class Less, bool Carries>
struct extremes_finder {
  struct state {
    candidate<In, Carries> least;
    candidate<In, Carries> greatest;
  };
  using wrapped_function = Less;
  static constexpr reduction_hooks hooks{.affects = true};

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

struct min_element_definition : signature<takes::input, takes::ranking> {
  DSTL_STANDARD(min_element)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto less) {
    if (in.size() == 0) return in.at(0);
    const auto finder = detail::finder_of_least(executor, in.begin(), less);
    return in.at(detail::reduce(executor, in.size(), finder, in.begin()).at);
  }
};

struct max_element_definition : signature<takes::input, takes::ranking> {
  DSTL_STANDARD(max_element)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto less) {
    if (in.size() == 0) return in.at(0);
    const auto finder =
        detail::finder_of_least(executor, in.begin(), flipped<decltype(less)>{less});
    return in.at(detail::reduce(executor, in.size(), finder, in.begin()).at);
  }
};

/// Extends a `least_finder` to a range that may turn out to be empty. The position is then 0.
template <class Finder, class Size>
struct least_finder_or_none : Finder {
  using state = state_of<Finder>;
  Size n;

  [[nodiscard]] DSTL_FN state start() const {
    if (detail::settled(n) > 0) return Finder::start();
    state none = slot<state>::blank().value;
    none.at = 0;
    return none;
  }
  DSTL_FN state merge(const state& a, const state& b) {
    return a.at == b.at ? a : Finder::merge(a, b);
  }
};

template <class Store>
struct store_position {
  Store store;

  template <class Candidate>
  DSTL_FN void operator()(const Candidate& best) const {
    store(best.at);
  }
};

struct min_element_into_definition
    : extension<never_waits<overlap_safe<signature<takes::input, takes::output, takes::ranking>>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto less) {
    auto finder = detail::finder_of_least(executor, in.begin(), less);
    auto store = detail::number_store(executor, out);
    detail::reduce_into(
        executor, in.size(),
        least_finder_or_none<decltype(finder), decltype(in.size())>{finder, in.size()},
        store_position<decltype(store)>{store}, in.begin());
    return out.close(1);
  }
};

struct max_element_into_definition : min_element_into_definition {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto less) {
    return min_element_into_definition::run(executor, in, out, flipped<decltype(less)>{less});
  }
};

struct minmax_element_definition : signature<takes::input, takes::ranking> {
  DSTL_STANDARD(minmax_element)
  DSTL_BODY static auto run(auto executor, sequence auto& in, auto less) {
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

/// `min_element_into([executor,] range, out[, less]) -> output iterator`
///
/// Like `min_element`, but writes the element's position to `out[0]`, so the host need not wait for
/// it. The position in an empty range is 0.
///
/// @snippet doc/graphs.cu into
DSTL_CONSTANT detail::algorithm<detail::min_element_into_definition> min_element_into{};

/// `max_element_into([executor,] range, out[, less]) -> output iterator`
///
/// Like `min_element_into`, but for the first greatest element.
///
/// @snippet doc/graphs.cu into
DSTL_CONSTANT detail::algorithm<detail::max_element_into_definition> max_element_into{};

}  // namespace dstl
