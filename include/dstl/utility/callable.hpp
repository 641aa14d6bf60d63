// Traits and wrappers for storing and calling a user's function.
#pragma once

#include <type_traits>
#include <utility>

#include <dstl/utility/tuple.hpp>

namespace dstl::detail {

/// The base class of dstl's own function objects. They depend only on the values of their operands,
/// never on their addresses.
struct library_function {};

/// Whether `F` is a lambda that is marked `__device__` only.
template <class F>
inline constexpr bool is_device_lambda =
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
    __nv_is_extended_device_lambda_closure_type(F);
#else
    false;
#endif

/// Whether `F` is a lambda that is marked `__host__ __device__`, as `DSTL_FN` does.
template <class F>
inline constexpr bool is_marked_lambda =
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
    __nv_is_extended_host_device_lambda_closure_type(F);
#else
    false;
#endif

/// Whether `F` is a `__device__` lambda whose return type is hidden from host code. The host would
/// see `int`, whatever the real type is.
template <class F>
inline constexpr bool hides_its_result =
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
    is_device_lambda<F> && !__nv_is_extended_device_lambda_with_preserved_return_type(F);
#else
    false;
#endif

/// The return type of `F`, with a clear compile error if the host cannot see that type.
template <class F, class... Args>
struct result_of {
  static_assert(
      !hides_its_result<F>,
      "dstl: the host cannot see what this __device__ lambda returns; mark it DSTL_FN, or "
      "state its return type with ->");
  using type = std::invoke_result_t<F&, Args...>;
};

/// The return type of `F`, or `Fallback` if `F` is a `__device__` lambda, whose return type the
/// host may not see.
template <class Fallback, class F, class... Args>
struct visible_result {
  using type = std::remove_cvref_t<std::invoke_result_t<F&, Args...>>;
};
template <class Fallback, class F, class... Args>
  requires is_device_lambda<F>
struct visible_result<Fallback, F, Args...> {
  using type = Fallback;
};

/// The function inside any number of wrappers around `F`. A wrapper that forwards its operands to
/// another function declares that function's type as `wrapped_function`.
template <class F>
struct innermost : std::type_identity<F> {};
template <class F>
  requires requires { typename F::wrapped_function; }
struct innermost<F> : innermost<std::remove_cv_t<typename F::wrapped_function>> {};

/// One of dstl's own function objects, possibly inside wrappers.
template <class F>
concept from_library = std::is_base_of_v<library_function, typename innermost<F>::type>;

/// A function object that is composed of other functions. Its `with_parts<Adapt>()` returns a copy
/// in which each part `p` is replaced by `Adapt::of(p)`. That step prepares the parts for a kernel,
/// and until then they may be host-only code.
template <class F>
concept has_parts = requires { typename F::is_made_of_parts; };

template <class... Ts>
struct type_list {
  static constexpr bool are_values = (!is_proxy<Ts> && ...);
};
template <class R, class C, class... Parameters>
type_list<Parameters...> parameters_in(R (C::*)(Parameters...));
template <class R, class C, class... Parameters>
type_list<Parameters...> parameters_in(R (C::*)(Parameters...) const);
/// The parameter types of a function object that has exactly one call operator, which must not be a
/// template.
template <class F>
using parameters_of = decltype(detail::parameters_in(&innermost<F>::type::operator()));

/// A function that cannot tell a copy from the original element, so a kernel may pass it a copy in
/// a register. Only device code may act on this concept, because the host sees a `__device__`
/// lambda as a different type.
template <class F>
concept takes_values = from_library<F> || requires { requires parameters_of<F>::are_values; };

/// Returns `op(left, right)`. Passes `left` as an rvalue if `op` accepts one, as the standard's
/// left folds do.
template <class Op, class T, class Right>
DSTL_FN decltype(auto) fold_step(Op& op, T& left, Right&& right) {
  if constexpr (std::is_invocable_v<Op&, T, Right>) {
    return op(static_cast<T&&>(left), static_cast<Right&&>(right));
  } else {
    return op(left, static_cast<Right&&>(right));
  }
}

/// Calls a function through a reference, so that the caller sees any change to the function's
/// state.
template <class F>
struct by_reference {
  F& function;

  template <class... Args>
  DSTL_FN void operator()(Args&&... args) const {
    function(std::forward<Args>(args)...);
  }
};

/// Wraps a function that may be host-only, so that it can pass through code that is compiled for
/// both host and device.
template <class F>
struct unchecked {
  using wrapped_function = F;
  F function;

  DSTL_EITHER_SIDE
  template <class... Args>
    requires std::is_invocable_v<F&, Args...>
  DSTL_FN decltype(auto) operator()(Args&&... args) {
    return function(std::forward<Args>(args)...);
  }
};

/// Recovers the user's original function, by removing the wrappers that dispatch added.
struct as_given {
  DSTL_EITHER_SIDE
  template <class F>
  DSTL_FN static auto of(const F& f) {
    if constexpr (has_parts<F>) {
      return f.template with_parts<as_given>();
    } else if constexpr (requires { typename F::wrapped_function; }) {
      return of(f.function);
    } else {
      return f;
    }
  }
};

/// Holds a function, such as a lambda, and makes it default-constructible and assignable. A member
/// of an iterator must be both.
template <class F>
class function_box {
 public:
  DSTL_FN function_box() {}  // NOLINT(modernize-use-equals-default): `= default` may be deleted.
  DSTL_EITHER_SIDE
  DSTL_FN explicit function_box(const F& function) : function_(function), full_(true) {}
  DSTL_FN function_box(const function_box& other) { fill_from(other); }
  DSTL_FN function_box& operator=(const function_box& other) {
    if (this != &other) {
      empty();
      fill_from(other);
    }
    return *this;
  }
  DSTL_FN ~function_box() { empty(); }

  [[nodiscard]] DSTL_FN F& get() const { return function_; }

 private:
  DSTL_EITHER_SIDE
  DSTL_FN void fill_from(const function_box& other) {
    bool copies = other.full_;
#ifdef __CUDA_ARCH__
    // Copy unconditionally, because a conditional copy forces a kernel's arguments into registers.
    if (std::is_trivially_copy_constructible_v<F>) copies = true;
#endif
    if (copies) ::new (static_cast<void*>(__builtin_addressof(function_))) F(other.function_);
    full_ = other.full_;
  }
  DSTL_EITHER_SIDE
  DSTL_FN void empty() {
    if (full_) function_.~F();
    full_ = false;
  }

  union {
    mutable F function_;
  };
  bool full_ = false;
};

}  // namespace dstl::detail
