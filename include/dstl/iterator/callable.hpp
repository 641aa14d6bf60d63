// Holding and calling a user's function.
#pragma once

#include <type_traits>
#include <utility>

#include <dstl/iterator/element.hpp>

namespace dstl::detail {

template <class F>
inline constexpr bool is_device_lambda =
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
    __nv_is_extended_device_lambda_closure_type(F);
#else
    false;
#endif

/// Host code would take this function's result for an `int`, whatever it is.
template <class F>
inline constexpr bool hides_its_result =
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
    is_device_lambda<F> && !__nv_is_extended_device_lambda_with_preserved_return_type(F);
#else
    false;
#endif

template <class F, class... Args>
struct result_of {
  static_assert(
      !hides_its_result<F>,
      "dstl: the host cannot see what this __device__ lambda returns; mark it DSTL_FN, or "
      "state its return type with ->");
  using type = std::invoke_result_t<F&, Args...>;
};

/// What `F` returns, or `Fallback` where the host cannot see that.
template <class Fallback, class F, class... Args>
struct visible_result {
  using type = std::remove_cvref_t<std::invoke_result_t<F&, Args...>>;
};
template <class Fallback, class F, class... Args>
  requires is_device_lambda<F>
struct visible_result<Fallback, F, Args...> {
  using type = Fallback;
};

/// Calls a function in place, so that its state stays with the caller.
template <class F>
struct by_reference {
  F& function;

  template <class... Args>
  DSTL_FN void operator()(Args&&... args) const {
    function(std::forward<Args>(args)...);
  }
};

/// Lets a function that may be host-only pass through code that is compiled for both sides.
template <class F>
struct unchecked {
  F function;

  DSTL_EITHER_SIDE
  template <class... Args>
  DSTL_FN decltype(auto) operator()(Args&&... args) {
    return function(std::forward<Args>(args)...);
  }
};

DSTL_EITHER_SIDE
template <class F>
DSTL_FN F as_given(const F& function) {
  return function;
}
DSTL_EITHER_SIDE
template <class F>
DSTL_FN F as_given(const unchecked<F>& wrapped) {
  return wrapped.function;
}

/// Makes a lambda default-constructible and assignable, as a member of an iterator must be.
template <class F>
class function_box {
 public:
  DSTL_FN function_box() {}  // NOLINT(modernize-use-equals-default): a default one may be deleted.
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
    if (other.full_) ::new (static_cast<void*>(__builtin_addressof(function_))) F(other.function_);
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
