// Thrust's reductions.
#pragma once

#include <dstl/algorithm/count.hpp>
#include <dstl/algorithm/find.hpp>
#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/reduce.hpp>
#include <dstl/algorithm/reduce_by_key.hpp>
#include <dstl/thrust/execution_policy.hpp>

namespace dstl::detail::ported {

/// One step of a `transform_reduce` that runs from left to right.
template <class T, class Op, class F>
struct adds_transformed {
  using is_made_of_parts = void;
  Op op;
  F f;

  DSTL_EITHER_SIDE
  template <class Element>
  DSTL_FN T operator()(T total, Element&& element) {
    return detail::convert<T>(op(total, f(static_cast<Element&&>(element))));
  }
  DSTL_EITHER_SIDE
  template <class Adapt>
  DSTL_FN auto with_parts() const {
    return adds_transformed<T, decltype(Adapt::of(op)), decltype(Adapt::of(f))>{Adapt::of(op),
                                                                                Adapt::of(f)};
  }
};

inline namespace DSTL_PER_COMPILER {

// On the host, Thrust adds each element to the total in turn. `std::reduce` also adds elements to
// each other, which can overflow where the total would not. So host ranges are accumulated.

struct transform_reduce_call {
  DSTL_EITHER_SIDE
  template <class F, class T, class Op>
  DSTL_FN static T run(auto where, iterator auto first, iterator auto last, F f, T initial, Op op) {
    if constexpr (in_host_memory<decltype(first)>) {
      return dstl::accumulate(where, first, last, initial, adds_transformed<T, Op, F>{op, f});
    } else {
      return dstl::transform_reduce(where, first, last, initial, op, f);
    }
  }
};

struct reduce_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last) {
    return run(where, first, last, value_of<decltype(first)>{});
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last, auto initial) {
    return run(where, first, last, initial, plus<decltype(initial)>{});
  }
  DSTL_EITHER_SIDE
  template <class T>
  DSTL_FN static T run(auto where, iterator auto first, iterator auto last, T initial, auto op) {
    if constexpr (in_host_memory<decltype(first)>) {
      return transform_reduce_call::run(where, first, last, forwarding{}, initial, op);
    } else {
      return dstl::reduce(where, first, last, initial, op);
    }
  }
};

/// Thrust returns the first greatest element, where the standard returns the last.
struct minmax_element_call {
  DSTL_EITHER_SIDE
  template <iterator I>
  DSTL_FN static pair<I, I> run(auto where, I first, I last, auto... less) {
    return {dstl::min_element(where, first, last, less...),
            dstl::max_element(where, first, last, less...)};
  }
};

struct inner_product_call {
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto second, auto initial) {
    using total = decltype(initial);
    return run(where, first, last, second, initial, plus<total>{}, multiplies<total>{});
  }
  DSTL_BODY static auto run(auto where, iterator auto first, iterator auto last,
                            iterator auto second, auto initial, auto op, auto product) {
    if constexpr (in_host_memory<decltype(first)> && in_host_memory<decltype(second)>) {
      return dstl::inner_product(where, first, last, second, initial, op, product);
    } else {
      return dstl::transform_reduce(where, first, last, second, initial, op, product);
    }
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail::ported

namespace dstl::thrust {

DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::reduce_call> reduce{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::transform_reduce_call>
    transform_reduce{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::inner_product_call> inner_product{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::reduce_by_key)> reduce_by_key{};
DSTL_CONSTANT detail::ported::as_dstl_with_value<decltype(dstl::count)> count{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::count_if)> count_if{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::all_of)> all_of{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::any_of)> any_of{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::none_of)> none_of{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::min_element)> min_element{};
DSTL_CONSTANT detail::ported::as_dstl<decltype(dstl::max_element)> max_element{};
DSTL_CONSTANT detail::ported::thrust_algorithm<detail::ported::minmax_element_call>
    minmax_element{};

}  // namespace dstl::thrust
