// `memberwise`: an operator on tuples, made of one operator for each member.
#pragma once

#include <dstl/utility/total_order.hpp>

namespace dstl {
namespace detail {

template <class... Ops>
struct memberwise_function {
  using is_made_of_parts = void;
  mutable tuple<Ops...> ops;

  /// The result has the type of the first operand's value.
  template <class A, class B>
  DSTL_FN referred_t<A> operator()(const A& a, const B& b) const {
    static_assert(ordered_members<A>::count == sizeof...(Ops) && compares_members<A, B>,
                  "dstl: memberwise needs pairs or tuples with one member for each operator");
    return combine<referred_t<A>>(a, b, std::index_sequence_for<Ops...>{});
  }

  DSTL_EITHER_SIDE
  template <class Adapt>
  DSTL_FN auto with_parts() const {
    return adapted<Adapt>(std::index_sequence_for<Ops...>{});
  }

 private:
  template <class T, std::size_t... Each>
  DSTL_FN T combine(T total, const auto& next, std::index_sequence<Each...> /*each*/) const {
    (assign(element_at<Each>{}(total),
            dstl::get<Each>(ops)(element_at<Each>{}(total), element_at<Each>{}(next))),
     ...);
    return total;
  }

  DSTL_EITHER_SIDE
  template <class Adapt, std::size_t... Each>
  DSTL_FN auto adapted(std::index_sequence<Each...> /*each*/) const {
    return memberwise_function<decltype(Adapt::of(dstl::get<Each>(ops)))...>{
        {Adapt::of(dstl::get<Each>(ops))...}};
  }
};

}  // namespace detail

/// `memberwise(op...) -> function object`
///
/// Returns an operator on two pairs or tuples, which applies each `op` to the member at the same
/// position. With it, one reduction computes several totals.
///
/// @snippet doc/grouping.cu memberwise
DSTL_EITHER_SIDE
template <std::copy_constructible... Ops>
DSTL_FN detail::memberwise_function<detail::twin_of<Ops>...> memberwise(const Ops&... ops) {
  return {{detail::device_twin<Ops>::of(ops)...}};
}

}  // namespace dstl
