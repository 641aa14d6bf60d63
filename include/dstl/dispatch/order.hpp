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
template <class T>
struct compared_type<plain_argument<takes::value, T>> : std::decay<T> {};

/// The comparison that the user passed, or the default one.
template <class Role, class T>
DSTL_FN const auto& comparison_in(const plain_argument<Role, T>& argument) {
  return argument.value;
}

template <class Role>
DSTL_FN typename Role::default_type comparison_in(omitted_argument<Role> /*omitted*/) {
  return {};
}

/// A comparison that may have a version which orders NaNs. Any other is left alone, and so need not
/// be copyable.
template <class F>
concept may_be_made_total =
    std::is_class_v<F> && (has_parts<F> || std::is_base_of_v<library_function, twin_of<F>>);

/// If the argument is `less` or `greater` and could meet a NaN among the call's `Arguments`,
/// returns the version that orders NaNs. Otherwise returns the argument itself.
DSTL_EITHER_SIDE
template <class... Arguments, call_argument Argument>
DSTL_FN auto in_total_order(type_list<Arguments...> /*all*/, Argument argument) {
  using role = typename Argument::role;
  if constexpr (role::orders == nans_in::nothing) {
    return argument;
  } else if constexpr (!may_be_made_total<std::remove_cvref_t<decltype(comparison_in(argument))>>) {
    return argument;
  } else {
    auto total = detail::made_total<role::orders, typename compared_type<Arguments>::type...>(
        detail::comparison_in(argument));
    if constexpr (std::is_same_v<decltype(total),
                                 std::remove_cvref_t<decltype(comparison_in(argument))>>) {
      return argument;
    } else {
      return plain_argument<role, decltype(total)>{total};
    }
  }
}

template <class All, class Argument>
using in_total_order_t = decltype(detail::in_total_order(All{}, detail::declval<Argument>()));

}  // namespace dstl::detail
