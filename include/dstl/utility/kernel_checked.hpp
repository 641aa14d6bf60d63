// Reports host-only code that a kernel would call, with an error that says how to fix it.
//
// compiler.hpp already makes such a call an error. That check does not work inside a
// `DSTL_EITHER_SIDE` function, or after a header such as Eigen's has turned the diagnostic off. So
// dstl calls a user's function through a `__device__` function, in which calling host code is
// always an error. nvcc's message shows the name of that `__device__` function, and the name states
// the fix.
#pragma once

#include <dstl/utility/total_order.hpp>

namespace dstl::detail {

#ifdef __NVCC__

template <class F, class... Args>
__device__ decltype(auto) mark_this_function_DSTL_FN_or_pass_dstl_host(F& f, Args&&... args) {
  return f(static_cast<Args&&>(args)...);
}

/// Checks that the operator behind one of dstl's function objects works in device code for class
/// operands. Its member function is compiled but never called.
template <class F>
struct operator_of;

#define DSTL_OPERATOR_OF(name, on_members, ...)                               \
  template <class T>                                                          \
  struct operator_of<name<T>> {                                               \
    template <class A, class B = A>                                           \
    __device__ static void mark_this_operator_DSTL_FN_or_pass_dstl_host(      \
        const A& a, [[maybe_unused]] const B& b) {                            \
      if constexpr (half_precision<A> || half_precision<B>) {                 \
      } else if constexpr (!std::is_void_v<T> &&                              \
                           !(std::is_same_v<A, T> && std::is_same_v<B, T>)) { \
        mark_this_operator_DSTL_FN_or_pass_dstl_host<T, T>(a, b);             \
      } else if constexpr (compares_members<A, B> && !requires { a[0]; }) {   \
        check_members<on_members<>>(a, b);                                    \
      } else {                                                                \
        static_cast<void>(__VA_ARGS__);                                       \
      }                                                                       \
    }                                                                         \
  };

/// Checks the operator of `F` on each pair of corresponding members of `a` and `b`.
template <class F, class A, class B>
__device__ void check_members(const A& a, const B& b) {
  [&]<std::size_t... Each>(std::index_sequence<Each...>) {
    (operator_of<F>::mark_this_operator_DSTL_FN_or_pass_dstl_host(element_at<Each>{}(a),
                                                                  element_at<Each>{}(b)),
     ...);
  }(std::make_index_sequence<ordered_members<A>::count>{});
}

#pragma nv_diagnostic push
#pragma nv_diag_suppress 174  // Silences "expression has no effect".
DSTL_OPERATOR_OF(equal_to, equal_to, a == b)
DSTL_OPERATOR_OF(not_equal_to, equal_to, a != b)
DSTL_OPERATOR_OF(less, less, a < b)
DSTL_OPERATOR_OF(greater, less, a > b)
DSTL_OPERATOR_OF(less_equal, less, a <= b)
DSTL_OPERATOR_OF(greater_equal, less, a >= b)
DSTL_OPERATOR_OF(plus, plus, a + b)
DSTL_OPERATOR_OF(minus, minus, a - b)
DSTL_OPERATOR_OF(multiplies, multiplies, a* b)
DSTL_OPERATOR_OF(divides, divides, a / b)
DSTL_OPERATOR_OF(modulus, modulus, a % b)
DSTL_OPERATOR_OF(bit_and, bit_and, a& b)
DSTL_OPERATOR_OF(bit_or, bit_or, a | b)
DSTL_OPERATOR_OF(bit_xor, bit_xor, a ^ b)
DSTL_OPERATOR_OF(logical_and, logical_and, a&& b)
DSTL_OPERATOR_OF(logical_or, logical_or, a || b)
DSTL_OPERATOR_OF(negate, negate, -a)
DSTL_OPERATOR_OF(bit_not, bit_not, ~a)
DSTL_OPERATOR_OF(logical_not, logical_not, !a)
#pragma nv_diagnostic pop
#undef DSTL_OPERATOR_OF

template <class T, template <class> class Extreme>
  requires std::is_same_v<Extreme<T>, minimum<T>> || std::is_same_v<Extreme<T>, maximum<T>>
struct operator_of<Extreme<T>> {
  template <class A, class B, class Result = decltype(Extreme<T>{}(declval<A>(), declval<B>()))>
  __device__ static void mark_this_operator_DSTL_FN_or_pass_dstl_host(const A& a, const B& b) {
    operator_of<less<Result>>::mark_this_operator_DSTL_FN_or_pass_dstl_host(
        detail::convert<Result>(a), detail::convert<Result>(b));
  }
};

template <bool Ascending, class T>
struct operator_of<total_order<Ascending, T>>
    : operator_of<std::conditional_t<Ascending, less<T>, greater<T>>> {};

/// Wraps a function so that compilation fails if a kernel calls it and it is host-only.
template <class F>
struct kernel_checked {
  using wrapped_function = F;
  F function;

  template <class... Args>
  DSTL_FN auto operator()(Args&&... args) -> std::invoke_result_t<F&, Args...> {
    return call(function, static_cast<Args&&>(args)...);
  }
  template <class... Args>
  DSTL_FN auto operator()(Args&&... args) const -> std::invoke_result_t<const F&, Args...> {
    return call(function, static_cast<Args&&>(args)...);
  }

 private:
  DSTL_EITHER_SIDE
  template <class Self, class... Args>
  DSTL_FN static std::invoke_result_t<Self&, Args...> call(Self& f, Args&&... args) {
#ifdef __CUDA_ARCH__
    if constexpr (!from_library<F>) {
      return detail::mark_this_function_DSTL_FN_or_pass_dstl_host(f, static_cast<Args&&>(args)...);
    } else if constexpr (sizeof...(Args) == 1) {
      if (false) operator_of<F>::mark_this_operator_DSTL_FN_or_pass_dstl_host(args..., args...);
    } else {
      if (false) operator_of<F>::mark_this_operator_DSTL_FN_or_pass_dstl_host(args...);
    }
    if constexpr (from_library<F>)
#endif
      return f(static_cast<Args&&>(args)...);
  }
};

/// Whether `F` needs a `kernel_checked` wrapper. A lambda that is marked for the device does not.
/// dstl's own function objects need one only if an operand is a class (`OnClasses`), because
/// operators on numbers always work in device code.
template <class F, bool OnClasses>
concept needs_check = std::is_class_v<F> && !is_device_lambda<F> && !is_marked_lambda<F> &&
                      (from_library<F> ? OnClasses && requires { sizeof(operator_of<F>); } : true);

#else

template <class F, bool OnClasses>
concept needs_check = false;

#endif

/// The adapter for `with_parts` that wraps each part in `kernel_checked` if it needs the check.
template <bool OnClasses>
struct kernel_part {
  DSTL_EITHER_SIDE
  template <class F>
  DSTL_FN static auto of(const F& f) {
    if constexpr (has_parts<F>) {
      return f.template with_parts<kernel_part>();
    } else if constexpr (needs_check<F, OnClasses>) {
      return kernel_checked<F>{f};
    } else {
      return f;
    }
  }
};

/// Returns `f` ready to pass to a kernel, with a check around every part that might be host-only.
DSTL_EITHER_SIDE
template <bool OnClasses = true, class F>
DSTL_FN auto for_kernels(const F& f) {
  return kernel_part<OnClasses>::of(f);
}

}  // namespace dstl::detail
