// Thrust's pair and tuple, and its functions of one or two values.
#pragma once

#include <dstl/iterator/proxy.hpp>
#include <dstl/utility/tuple_functions.hpp>

namespace dstl::detail::ported {

/// The type of `swap`. A function template would be ambiguous with `std::swap` in unqualified
/// calls.
struct swap_function {
  DSTL_EITHER_SIDE
  template <class A, class B>
  DSTL_FN void operator()(A&& a, B&& b) const {
    using value = std::remove_cvref_t<A>;
    if constexpr (is_proxy<value> || is_proxy<std::remove_cvref_t<B>>) {
      dstl::swap(static_cast<A&&>(a), static_cast<B&&>(b));
    } else if constexpr (std::is_array_v<value>) {
      for (std::size_t i = 0; i != std::extent_v<value>; ++i) (*this)(a[i], b[i]);
    } else {
      static_assert(std::is_same_v<A, value&> && std::is_same_v<B, value&>,
                    "dstl: swap takes two variables of the same type");
      value first = static_cast<value&&>(a);
      a = static_cast<value&&>(b);
      b = static_cast<value&&>(first);
    }
  }
};

template <class P>
concept any_pair = instance_of<std::remove_cvref_t<P>, pair>;

}  // namespace dstl::detail::ported

namespace dstl::thrust {

using dstl::get;
using dstl::make_tuple;
using dstl::pair;
using dstl::tie;
using dstl::tuple;
using std::tuple_element;
using std::tuple_size;

using system_error = cuda_error;
namespace system {
using thrust::system_error;
}

template <class A, class B>
DSTL_FN constexpr pair<detail::copy_of<A>, detail::copy_of<B>> make_pair(A first, B second) {
  return {first, second};
}

template <std::size_t Position, detail::ported::any_pair Pair>
  requires(Position < 2)
DSTL_FN constexpr auto&& get(Pair&& both) {
  if constexpr (Position == 0) {
    return static_cast<Pair&&>(both).first;
  } else {
    return static_cast<Pair&&>(both).second;
  }
}

DSTL_CONSTANT detail::ported::swap_function swap{};

template <class T, class Less = less<>>
DSTL_FN constexpr T min(const T& a, const T& b, Less is_less = {}) {
  return is_less(b, a) ? b : a;
}

template <class T, class Less = less<>>
DSTL_FN constexpr T max(const T& a, const T& b, Less is_less = {}) {
  return is_less(a, b) ? b : a;
}

template <class T>
DSTL_FN constexpr T* addressof(T& object) {
  return __builtin_addressof(object);
}

}  // namespace dstl::thrust
