// Thrust's function objects. Those that dstl has are dstl's own, so algorithms recognise them.
#pragma once

#include <dstl/utility/functional.hpp>
#include <dstl/utility/tuple_functions.hpp>

namespace dstl::detail::ported {

/// The type in which a function object for `T` takes an argument. `void` accepts any type.
template <class T, class Given>
using taken_as = std::conditional_t<std::is_void_v<T>, Given, T>;

/// The function object that `not_fn` returns.
template <class F>
struct opposite {
  using is_made_of_parts = void;
  mutable F function;

  DSTL_EITHER_SIDE
  template <class... Args>
  DSTL_FN bool operator()(Args&&... args) const {
    return !function(static_cast<Args&&>(args)...);
  }
  DSTL_EITHER_SIDE
  template <class Adapt>
  DSTL_FN auto with_parts() const {
    return opposite<decltype(Adapt::of(function))>{Adapt::of(function)};
  }
};

}  // namespace dstl::detail::ported

namespace dstl::thrust {

using dstl::bit_and;
using dstl::bit_or;
using dstl::bit_xor;
using dstl::divides;
using dstl::equal_to;
using dstl::greater;
using dstl::greater_equal;
using dstl::less;
using dstl::less_equal;
using dstl::logical_and;
using dstl::logical_not;
using dstl::logical_or;
using dstl::maximum;
using dstl::minimum;
using dstl::minus;
using dstl::modulus;
using dstl::multiplies;
using dstl::negate;
using dstl::not_equal_to;
using dstl::plus;

template <class T = void>
struct square {
  template <class A>
  DSTL_FN constexpr auto operator()(const A& a) const {
    return multiplies<T>{}(a, a);
  }
};

template <class First = void, class Second = void>
struct project1st {
  template <class A, class B>
  DSTL_FN constexpr detail::ported::taken_as<First, A> operator()(const A& a,
                                                                  const B& /*b*/) const {
    return a;
  }
};

template <class First = void, class Second = void>
struct project2nd {
  template <class A, class B>
  DSTL_FN constexpr detail::ported::taken_as<Second, B> operator()(const A& /*a*/,
                                                                   const B& b) const {
    return b;
  }
};

/// Returns a function that negates the result of `f`.
DSTL_EITHER_SIDE
template <class F>
DSTL_FN detail::ported::opposite<F> not_fn(F f) {
  return {f};
}

/// A function of one tuple, which calls `F` with the tuple's members.
template <class F>
struct zip_function : detail::unzipped<F> {
  zip_function() = default;
  DSTL_EITHER_SIDE
  DSTL_FN zip_function(F f) : detail::unzipped<F>{f} {}

  [[nodiscard]] DSTL_FN F& underlying_function() const { return this->function; }
};

DSTL_EITHER_SIDE
template <class F>
DSTL_FN zip_function<F> make_zip_function(F f) {
  return {f};
}

}  // namespace dstl::thrust
