// Thrust's pair and tuple, and its functions of one or two values.
#pragma once

#include <dstl/iterator/proxy.hpp>
#include <dstl/utility/tuple_functions.hpp>

namespace dstl::detail::ported {

/// The type of `swap`. A function template would be ambiguous with `std::swap` in unqualified
/// calls.
struct swap_function {
  template <storable T>
    requires(!is_proxy<T>)
  DSTL_FN void operator()(T& a, T& b) const {
    const T first = a;
    assign(a, b);
    assign(b, first);
  }
  template <class T>
    requires(!storable<T> && !is_proxy<T>)
  void operator()(T& a, T& b) const {
    std::ranges::swap(a, b);
  }
  template <class A, class B>
    requires is_proxy<std::remove_cvref_t<A>> || is_proxy<std::remove_cvref_t<B>>
  DSTL_FN void operator()(A&& a, B&& b) const {
    dstl::swap(static_cast<A&&>(a), static_cast<B&&>(b));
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
