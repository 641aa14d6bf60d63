// One value for each segment. An output has an element for each.
#pragma once

#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/segmented_fold.hpp>

namespace dstl {
namespace detail {

template <class Out, class T, class Op, class F>
struct reduce_each {
  Out out;
  reduction<T, Op, F> folder;

  template <class In>
  DSTL_FN reduction<T, Op, F> folder_for(const In& /*first*/) const {
    return folder;
  }
  DSTL_FN void deliver(index s, const maybe<T>& total) const { assign(out[s], total.held.value); }
  DSTL_FN void deliver_empty(index s) const { assign(out[s], folder.initial); }
};

struct segmented_transform_reduce_definition
    : extension<
          signature<takes::input, takes::output, takes::value, takes::function, takes::function>> {
  DSTL_EITHER_SIDE
  template <class T, class Op, class F>
  DSTL_FN static auto run(auto executor, auto& segments, auto& out, const T& initial, Op op, F f) {
    const index count = segments.size();
    fold_segments(
        executor, count, segments_of(segments),
        reduce_each<decltype(out.open(count)), T, Op, F>{out.open(count), {initial, op, f}});
    return out.close(count);
  }
};

struct segmented_reduce_definition
    : extension<signature<takes::input, takes::output, takes::initial, takes::sum>> {
  DSTL_BODY static auto run(auto executor, auto& segments, auto& out, const auto& initial,
                            auto op) {
    return segmented_transform_reduce_definition::run(
        executor, segments, out, initial_or<element_of<decltype(out)>>(initial), op, identity{});
  }
};

struct segmented_count_if_definition
    : extension<signature<takes::input, takes::output, takes::function>> {
  DSTL_BODY static auto run(auto executor, auto& segments, auto& out, auto matches) {
    return segmented_transform_reduce_definition::run(executor, segments, out, index{0}, plus<>{},
                                                      returning<bool, decltype(matches)>{matches});
  }
};

template <class Out, class Less>
struct find_each_least {
  Out out;
  Less less;

  template <class In>
  DSTL_FN least_finder<In, Less> folder_for(const In& first) const {
    return {first, less};
  }
  template <class Candidate>
  DSTL_FN void deliver(index s, const Candidate& least) const {
    assign(out[s], least.at);
  }
  DSTL_FN void deliver_empty(index s) const { assign(out[s], 0); }
};

struct segmented_min_element_definition
    : extension<signature<takes::input, takes::output, takes::ordering>> {
  DSTL_BODY static auto run(auto executor, auto& segments, auto& out, auto less) {
    const index count = segments.size();
    fold_segments(
        executor, count, segments_of(segments),
        find_each_least<decltype(out.open(count)), decltype(less)>{out.open(count), less});
    return out.close(count);
  }
};

struct segmented_max_element_definition
    : extension<signature<takes::input, takes::output, takes::ordering>> {
  DSTL_BODY static auto run(auto executor, auto& segments, auto& out, auto less) {
    return segmented_min_element_definition::run(executor, segments, out,
                                                 flipped<decltype(less)>{less});
  }
};

}  // namespace detail

namespace segmented {

/// `reduce(segments, out[, initial[, op]])`. `initial` defaults to zero of the output's type, and
/// `op` must be associative and commutative.
///
///     dstl::segmented::reduce(m.columns(), sums);
DSTL_CONSTANT detail::algorithm<detail::segmented_reduce_definition> reduce{};
/// `transform_reduce(segments, out, initial, op, f)`
DSTL_CONSTANT detail::algorithm<detail::segmented_transform_reduce_definition> transform_reduce{};
/// `count_if(segments, out, predicate)`
DSTL_CONSTANT detail::algorithm<detail::segmented_count_if_definition> count_if{};
/// `min_element(segments, out[, less])` writes the position, within each segment, of its first
/// least element: 0 for an empty one.
DSTL_CONSTANT detail::algorithm<detail::segmented_min_element_definition> min_element{};
/// `max_element(segments, out[, less])`
DSTL_CONSTANT detail::algorithm<detail::segmented_max_element_definition> max_element{};

}  // namespace segmented
}  // namespace dstl
