// `tie`, `apply` and `unzip`, which make tuples of references and pass a tuple's members to a
// function.
#pragma once

#include <dstl/utility/projection.hpp>

namespace dstl {
namespace detail {

template <class T>
inline constexpr std::size_t member_count = std::tuple_size_v<T>;
template <class A, class B>
inline constexpr std::size_t member_count<pair<A, B>> = 2;

template <class T>
concept tuple_like = requires { typename std::tuple_size<std::remove_cvref_t<T>>::value_type; } ||
                     requires { typename std::remove_cvref_t<T>::first_type; };

struct tie_function {
  template <class... Ts>
  DSTL_FN constexpr tuple<Ts&...> operator()(Ts&... variables) const {
    return {variables...};
  }
};

struct apply_function {
  DSTL_EITHER_SIDE
  template <class F, tuple_like Tuple>
  DSTL_FN decltype(auto) operator()(F&& f, Tuple&& members) const {
    return call(f, members, std::make_index_sequence<member_count<std::remove_cvref_t<Tuple>>>{});
  }

 private:
  DSTL_EITHER_SIDE
  template <class F, class Tuple, std::size_t... Each>
  DSTL_FN static decltype(auto) call(F& f, Tuple& members, std::index_sequence<Each...> /*each*/) {
    using twin = device_twin<std::remove_const_t<F>>;
    if constexpr (std::is_reference_v<decltype(twin::of(f))>) {
      return f(element_at<Each>{}(members)...);
    } else {
      return twin::of(f)(element_at<Each>{}(members)...);
    }
  }
};

/// The function object that `unzip` returns.
template <class F>
struct unzipped {
  using is_made_of_parts = void;
  mutable F function;

  template <tuple_like Tuple>
  DSTL_FN auto operator()(Tuple&& members) const {
    return apply_function{}(function, members);
  }
  DSTL_EITHER_SIDE
  template <class Adapt>
  DSTL_FN auto with_parts() const {
    return unzipped<decltype(Adapt::of(function))>{Adapt::of(function)};
  }
};

struct unzip_function {
  DSTL_EITHER_SIDE
  template <std::copy_constructible F>
  DSTL_FN auto operator()(F f) const {
    return unzipped<std::remove_cvref_t<decltype(device_twin<F>::of(f))>>{device_twin<F>::of(f)};
  }
};

}  // namespace detail

/// `tie(variables...) -> tuple<Ts&...>`
///
/// Returns a tuple of references to the variables. Use it to compare them lexicographically, or to
/// assign a tuple or a pair to them.
///
/// @snippet doc/types.cu tuple
DSTL_CONSTANT detail::tie_function tie{};
/// `apply(f, members)`
///
/// Calls `f` with the members of a tuple, a pair or an `inline_array`, which it passes as lvalues.
///
/// @snippet doc/types.cu tuple
DSTL_CONSTANT detail::apply_function apply{};
/// `unzip(f)`
///
/// Returns a function that takes one tuple and calls `f` with the tuple's members. `f` may write to
/// the members.
///
/// @snippet doc/ranges.cu unzip
DSTL_CONSTANT detail::unzip_function unzip{};

}  // namespace dstl
