// Says what is wrong with a call, in the user's terms, before any body is instantiated.
#pragma once

#include <dstl/execution/dispatch/argument.hpp>
#include <dstl/iterator/callable.hpp>

namespace dstl::detail {

template <class I>
concept has_value_type = requires { typename value_of<I>; } && !std::is_void_v<value_of<I>>;

template <class Reference, class Value>
concept assignable_proxy =
    std::is_same_v<Value, discarded> ||
    (!std::is_same_v<Reference, Value> && std::is_assignable_v<Reference, Value>);

template <class I, class Reference = std::iter_reference_t<unwrapped_t<I>>>
concept writable =
    !has_value_type<I> ||
    (std::is_reference_v<Reference> && !std::is_const_v<std::remove_reference_t<Reference>>) ||
    assignable_proxy<Reference, value_of<I>>;

template <class F, class I>
concept takes_elements_of = is_device_lambda<std::remove_cvref_t<F>> ||
                            std::is_invocable_v<F&, std::iter_reference_t<unwrapped_t<I>>> ||
                            std::is_invocable_v<F&, value_of<I>&>;

template <class Argument, class First>
constexpr bool check_argument() {
  using iterator = typename Argument::iterator;
  constexpr takes role = Argument::role;
  if constexpr (role == takes::unary) {
    constexpr bool callable =
        takes_elements_of<decltype(Argument::value), typename First::iterator>;
    static_assert(callable, "dstl: this function cannot be called with the range's elements");
    return callable;
  } else {
    constexpr bool can_write = !must_be_writable<role> || writable<iterator>;
    static_assert(can_write, "dstl: this algorithm writes to a range that is const or computed");
    constexpr bool can_read = is_output<role> || has_value_type<iterator>;
    static_assert(can_read, "dstl: this algorithm reads from an iterator that is for output only");
    constexpr bool can_jump = role != takes::reordered || random_access<iterator>;
    static_assert(can_jump, "dstl: this algorithm needs a random-access range");
    return can_write && can_read && can_jump;
  }
}

template <class First, class... Others>
inline constexpr bool is_well_formed =
    (check_argument<First, First>() && ... && check_argument<Others, First>());

template <class Argument>
inline constexpr bool is_function_pointer = false;
template <takes Role, class T>
inline constexpr bool is_function_pointer<plain_argument<Role, T>> =
    is_callable<Role> && std::is_pointer_v<std::decay_t<T>>;

}  // namespace dstl::detail
