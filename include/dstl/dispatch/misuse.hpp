// Says what is wrong with a call, in the user's terms, before any body is instantiated.
#pragma once

#include <dstl/dispatch/argument.hpp>
#include <dstl/execution/executor.hpp>
#include <dstl/primitive/segments.hpp>
#include <dstl/utility/projection.hpp>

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

template <class I>
concept has_writable_rows = regular_segments<I> && writable<segment_iterator_of<I>>;

template <class F, class I>
concept takes_elements_of = is_device_lambda<std::remove_cvref_t<F>> ||
                            std::is_invocable_v<F&, std::iter_reference_t<unwrapped_t<I>>> ||
                            std::is_invocable_v<F&, value_of<I>&>;

template <class Argument, class First>
constexpr bool check_argument() {
  using iterator = typename Argument::iterator;
  using role = typename Argument::role;
  if constexpr (std::is_same_v<role, takes::unary>) {
    constexpr bool callable =
        takes_elements_of<decltype(Argument::value), typename First::iterator>;
    static_assert(callable, "dstl: this function cannot be called with the range's elements");
    return callable;
  } else {
    constexpr bool can_write = !role::must_be_writable || writable<iterator> ||
                               (role::may_be_rows && has_writable_rows<iterator>);
    static_assert(can_write, "dstl: this algorithm writes to a range that is const or computed");
    constexpr bool can_read = !role::is_read || has_value_type<iterator>;
    static_assert(can_read, "dstl: this algorithm reads from an iterator that is for output only");
    constexpr bool can_jump = !std::is_base_of_v<takes::reordered, role> || random_access<iterator>;
    static_assert(can_jump, "dstl: this algorithm needs a random-access range");
    return can_write && can_read && can_jump;
  }
}

template <class First, class... Others>
inline constexpr bool is_well_formed =
    (check_argument<First, First>() && ... && check_argument<Others, First>());

/// Whether a type is a `__device__` lambda, or is made of one as an iterator or a projection may
/// be.
template <class T>
inline constexpr bool has_device_lambda = is_device_lambda<T>;
template <template <class...> class Whole, class... Parts>
inline constexpr bool has_device_lambda<Whole<Parts...>> =
    is_device_lambda<Whole<Parts...>> || (has_device_lambda<std::remove_cvref_t<Parts>> || ...);

template <class Argument>
inline constexpr bool runs_device_lambda = false;
template <class Role, class T>
inline constexpr bool runs_device_lambda<plain_argument<Role, T>> =
    Role::is_callable && has_device_lambda<std::remove_cvref_t<T>>;
template <class Argument>
  requires(Argument::role::is_sequence && in_host_memory<typename Argument::iterator>)
inline constexpr bool runs_device_lambda<Argument> = has_device_lambda<typename Argument::iterator>;

#define DSTL_NO_DEVICE_LAMBDA \
  "dstl: this call runs on the host, which cannot call a __device__ lambda; mark it DSTL_FN"

#ifdef __NVCC__
[[gnu::error(DSTL_NO_DEVICE_LAMBDA)]] void host_calls_device_lambda();
#endif

/// For a call that runs on the host, where nvcc turns a `__device__` lambda into a stub. Raw
/// pointers may be a kernel's, so that call is refused only if the host compiler comes to generate
/// it. The result type is deduced so that this error comes before the standard library's.
template <class Where, class... Arguments>
auto refuse_device_lambdas() {
#ifdef __NVCC__
  if constexpr ((runs_device_lambda<Arguments> || ...)) {
    static_assert(
        !std::is_same_v<Where, host_t> && (std::is_same_v<Where, serial_t> ||
                                           !any_in<space::host, typename Arguments::iterator...>),
        DSTL_NO_DEVICE_LAMBDA);
    host_calls_device_lambda();
  }
#endif
}

#undef DSTL_NO_DEVICE_LAMBDA

template <class Argument>
inline constexpr bool is_function_pointer = false;
template <class Role, class T>
inline constexpr bool is_function_pointer<plain_argument<Role, T>> =
    Role::is_callable && is_address_of_code<std::decay_t<T>>;

}  // namespace dstl::detail
