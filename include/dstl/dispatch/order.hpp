// Makes every algorithm that compares with `less` or `greater` place NaNs where the sort does, on
// every route.
#pragma once

#include <dstl/dispatch/argument.hpp>
#include <dstl/utility/total_order.hpp>

namespace dstl::detail {

/// The type of the operands that a comparison gets from an argument, or `int` if it gets none.
template <class Argument>
struct compared_type : std::type_identity<int> {};
template <class Role, class I>
struct compared_type<whole_argument<Role, I>> : std::type_identity<value_of<I>> {};
template <class Base>
struct compared_type<bounded_argument<Base>> : compared_type<Base> {};
template <class T>
struct compared_type<plain_argument<takes::value, T>> : std::decay<T> {};

/// A comparison that may have a version which orders NaNs. Any other is left alone, and so need not
/// be copyable.
template <class F>
concept may_be_made_total =
    std::is_class_v<F> && (has_parts<F> || std::is_base_of_v<library_function, twin_of<F>>);

/// If the comparison is `less` or `greater` and could meet a NaN among the call's `Arguments`,
/// returns an argument with the version that orders NaNs. Otherwise returns the argument itself.
DSTL_EITHER_SIDE
template <class... Arguments, call_argument Comparison>
DSTL_FN auto in_total_order(type_list<Arguments...> /*all*/, Comparison argument) {
  using role = typename Comparison::role;
  using given = std::remove_cvref_t<decltype(value_in(argument))>;
  if constexpr (!may_be_made_total<given>) {
    return argument;
  } else {
    auto total = detail::made_total<role::orders, typename compared_type<Arguments>::type...>(
        detail::value_in(argument));
    if constexpr (std::is_same_v<decltype(total), given>) {
      return argument;
    } else {
      return plain_argument<role, decltype(total)>{total};
    }
  }
}

/// Like `argument_at`, but passes a comparison through `in_total_order`. `All` lists the types of
/// all the call's arguments.
DSTL_EITHER_SIDE
template <class All, class Spelling, class Role, std::size_t Number, class... Args>
DSTL_FN auto ordered_argument_at(Args&&... args) {
  if constexpr (Role::orders == nans_in::nothing) {
    return argument_at<Spelling, Role, Number>(static_cast<Args&&>(args)...);
  } else {
    return detail::in_total_order(
        All{}, argument_at<Spelling, Role, Number>(static_cast<Args&&>(args)...));
  }
}

}  // namespace dstl::detail
