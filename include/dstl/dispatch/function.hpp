// Prepares a function that the user passed for the place where it will be called.
#pragma once

#include <dstl/dispatch/misuse.hpp>
#include <dstl/utility/kernel_checked.hpp>

namespace dstl::detail {

/// Where a call's functions run, as far as the types of its arguments tell.
enum class side : bool { kernel, maybe_host };

/// What each operand needs to know about the whole call.
template <side Side, class... Arguments>
struct call_traits {
  static constexpr side where = Side;
  /// Whether an element or a value is a class, whose operators might be host code.
  static constexpr bool has_classes =
      ((!Arguments::role::is_callable && std::is_class_v<typename given_type<Arguments>::type> &&
        !plays<Arguments, takes::engine>) ||
       ...);
  /// Whether the user passed a function of their own, which might take an element by non-const
  /// reference.
  static constexpr bool has_users_function =
      ((Arguments::role::is_callable &&
        !std::is_same_v<Arguments, omitted_argument<typename Arguments::role>> &&
        !from_library<twin_of<typename given_type<Arguments>::type>>) ||
       ...);
};

template <class Call>
struct part_for;

/// Returns the function that the body is to call. A standard function object becomes dstl's
/// equivalent, and a function that a kernel will call is checked for host code.
DSTL_EITHER_SIDE
template <class Call, class F>
DSTL_FN auto function_for(const F& given) {
  using function = twin_of<F>;
  // Only a kernel that defined a plain lambda can call it, so such a lambda needs no check.
  constexpr bool may_be_host_code = Call::where == side::maybe_host || is_plain_lambda<F>;
  if constexpr (has_parts<F>) {
    return given.template with_parts<part_for<Call>>();
  } else if constexpr (may_be_host_code && !from_library<function>) {
    return unchecked<function>{given};
  } else if constexpr (Call::where == side::kernel && !is_host_backend) {
    return detail::for_kernels<Call::has_classes>(function(device_twin<F>::of(given)));
  } else {
    return function(device_twin<F>::of(given));
  }
}

/// Applies `function_for` to each part of a function that `has_parts`.
template <class Call>
struct part_for {
  DSTL_EITHER_SIDE
  template <class F>
  DSTL_FN static auto of(const F& part) {
    static_assert(is_host_backend || Call::where != side::kernel || !is_address_of_code<F>,
                  "dstl: a kernel cannot call the host's pointer to a function; wrap the call in a "
                  "DSTL_FN lambda");
    return detail::function_for<Call>(part);
  }
};

}  // namespace dstl::detail
