// Reductions that compute one value for each segment. The output has one element per segment.
#pragma once

#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/segmented_reduce.hpp>

namespace dstl {
namespace detail {

/// Tells `reduce_segments` how to reduce each segment, and where to store its total.
template <class Out, class T, class Reduction, class Finish = identity>
struct reduce_each {
  Out out;
  Reduction reduction;
  Finish finish{};

  template <class In>
  DSTL_FN Reduction reduction_for(const In& /*first*/) const {
    return reduction;
  }
  DSTL_FN void deliver(index s, const state_of<Reduction>& total) const {
    assign(out[s], finish(detail::convert<T>(total.held.value)));
  }
  DSTL_FN void deliver_empty(index s) const {
    assign(out[s], detail::convert<T>(reduction.initial));
  }
};

/// Reduces each segment, and writes `finish(total)` to `out`.
DSTL_EITHER_SIDE
template <class T, class Op, class F, class Finish>
DSTL_FN auto total_each(auto executor, auto& segments, auto& out, const T& initial, Op op, F f,
                        Finish finish) {
  const index count = segments.size();
  auto each =
      detail::reduction_of<segment_iterator_of<decltype(segments_of(segments))>>(initial, op, f);
  reduce_segments(executor, count, segments_of(segments),
                  reduce_each<decltype(out.open(count)), T, decltype(each), Finish>{out.open(count),
                                                                                    each, finish});
  return out.close(count);
}

struct segmented_transform_reduce_definition
    : extension<
          signature<takes::input, takes::output, takes::value, takes::function, takes::function>> {
  DSTL_EITHER_SIDE
  template <class T, class Op, class F>
  DSTL_FN static auto run(auto executor, auto& segments, auto& out, const T& initial, Op op, F f) {
    using iterator = segment_iterator_of<decltype(segments_of(segments))>;
    using term = typename visible_result<T, F, operand_of<iterator>>::type;
    return total_each(executor, segments, out,
                      widened_initial<Op, term, element_of<decltype(out)>>(initial), op, f,
                      identity{});
  }
};

struct segmented_reduce_definition
    : extension<signature<takes::input, takes::output, takes::initial, takes::sum>> {
  DSTL_BODY static auto run(auto executor, sequence auto& segments, sequence auto& out,
                            const auto& initial, auto op) {
    return segmented_transform_reduce_definition::run(
        executor, segments, out, initial_or<element_of<decltype(out)>>(initial), op, identity{});
  }
};

struct segmented_count_if_definition
    : extension<signature<takes::input, takes::output, takes::function>> {
  DSTL_BODY static auto run(auto executor, sequence auto& segments, sequence auto& out,
                            auto matches) {
    return total_each(executor, segments, out, index{0}, plus<>{},
                      returning<bool, decltype(matches)>{matches},
                      fitted_for<element_of<decltype(out)>>(executor));
  }
};

/// Tells `reduce_segments` to find the least element of each segment, and to store its position.
/// `fit` reports a position that is too large for the output's type.
template <class Out, class Less, class Fit>
struct find_each_least {
  Out out;
  Less less;
  Fit fit;

  template <class In>
  DSTL_FN least_finder<In, Less> reduction_for(const In& first) const {
    return {first, less};
  }
  template <class Candidate>
  DSTL_FN void deliver(index s, const Candidate& least) const {
    assign(out[s], fit(least.at));
  }
  DSTL_FN void deliver_empty(index s) const { assign(out[s], 0); }
};

/// The body of `segmented::min_element`, and of `segmented::max_element` if `Greatest` is true.
template <bool Greatest>
struct segmented_extreme_definition
    : extension<signature<takes::input, takes::output, takes::ranking>> {
  DSTL_BODY static auto run(auto executor, sequence auto& segments, sequence auto& out, auto less) {
    const index count = segments.size();
    auto order = made_total<nans_in::members, segment_element_of<decltype(segments)>>(less);
    using best_first = std::conditional_t<Greatest, flipped<decltype(order)>, decltype(order)>;
    auto fit = fitted_for<element_of<decltype(out)>>(executor);
    reduce_segments(executor, count, segments_of(segments),
                    find_each_least<decltype(out.open(count)), best_first, decltype(fit)>{
                        out.open(count), best_first{order}, fit});
    return out.close(count);
  }
};

}  // namespace detail

namespace segmented {

/// `reduce([executor,] segments, out[, initial[, op]]) -> output iterator`
///
/// Writes the total of each segment to `out`. `initial` defaults to zero of the output's type. `op`
/// must be associative and commutative. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu segmented_reduce
DSTL_CONSTANT detail::algorithm<detail::segmented_reduce_definition> reduce{};

/// `transform_reduce([executor,] segments, out, initial, op, f) -> output iterator`
///
/// Applies `f` to each element, and writes the total of the results for each segment. The call
/// makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu segmented_reduce
DSTL_CONSTANT detail::algorithm<detail::segmented_transform_reduce_definition> transform_reduce{};

/// `count_if([executor,] segments, out, predicate) -> output iterator`
///
/// For each segment, writes the number of elements for which `predicate` is true. The call makes
/// one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu segmented_reduce
DSTL_CONSTANT detail::algorithm<detail::segmented_count_if_definition> count_if{};

/// `min_element([executor,] segments, out[, less]) -> output iterator`
///
/// For each segment, writes the position of its first least element, counted from the start of the
/// segment. An empty segment gets 0. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu segmented_reduce
DSTL_CONSTANT detail::algorithm<detail::segmented_extreme_definition<false>> min_element{};

/// `max_element([executor,] segments, out[, less]) -> output iterator`
///
/// For each segment, writes the position of its first greatest element, counted from the start of
/// the segment. An empty segment gets 0. The call makes one pass and needs a little scratch memory.
///
/// @snippet doc/algorithms.cu segmented_reduce
DSTL_CONSTANT detail::algorithm<detail::segmented_extreme_definition<true>> max_element{};

}  // namespace segmented
}  // namespace dstl
