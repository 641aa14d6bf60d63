// Versions of the standard algorithms on single values, such as `min` and `gcd`, that kernels can
// call.
#pragma once

#include <algorithm>
#include <concepts>
#include <initializer_list>

#include <dstl/iterator/generated.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl {
namespace detail {

/// Returns `less(a, b)`. If `less` is a standard function object, which a kernel cannot call,
/// dstl's equivalent is called instead.
DSTL_EITHER_SIDE
template <class Less, class T>
DSTL_FN constexpr bool is_less(Less& less, const T& a, const T& b) {
  if constexpr (std::is_same_v<Less, dstl::less<>> && !storable<T>) {
    return a < b;  // This operator may be host-only, as it is for `std::string`.
  } else if constexpr (std::is_reference_v<decltype(device_twin<Less>::of(less))>) {
    return static_cast<bool>(less(a, b));
  } else {
    return device_twin<Less>::of(less)(a, b);
  }
}

/// Returns the absolute value as an unsigned integer, so that the most negative value cannot
/// overflow.
template <std::integral T>
DSTL_FN constexpr wide_unsigned<T> magnitude(T value) {
  const auto bits = static_cast<wide_unsigned<T>>(value);
  return value > 0 ? bits : 0 - bits;
}

}  // namespace detail

/// Returns the lesser of two values, or the least value of a list. A tie returns the first.
///
/// @snippet doc/algorithms.cu scalar
template <class T, class Less = less<>>
  requires(!std::is_same_v<Less, T>)
DSTL_FN constexpr const T& min(const T& a, const T& b, Less less = {}) {
  return detail::is_less(less, b, a) ? b : a;
}

/// Returns the greater of two values, or the greatest value of a list. A tie returns the first.
///
/// @snippet doc/algorithms.cu scalar
template <class T, class Less = less<>>
  requires(!std::is_same_v<Less, T>)
DSTL_FN constexpr const T& max(const T& a, const T& b, Less less = {}) {
  return detail::is_less(less, a, b) ? b : a;
}

/// Returns `value` if it lies between `low` and `high`, and otherwise the nearer of those bounds.
///
/// @snippet doc/algorithms.cu scalar
template <class T, class Less = less<>>
DSTL_FN constexpr const T& clamp(const T& value, const T& low, const T& high, Less less = {}) {
  return dstl::min(dstl::max(value, low, less), high, less);
}

/// Returns both values, with the lesser first. Unlike `std::minmax`, this function returns copies,
/// so the result cannot dangle.
///
/// @snippet doc/algorithms.cu scalar
template <std::copy_constructible T, class Less = less<>>
DSTL_FN constexpr pair<T, T> minmax(const T& a, const T& b, Less less = {}) {
  return detail::is_less(less, b, a) ? pair<T, T>(b, a) : pair<T, T>(a, b);
}

/// Returns the first least and the last greatest value of a list, which must not be empty.
template <std::copy_constructible T, class Less = less<>>
DSTL_FN constexpr pair<T, T> minmax(std::initializer_list<T> values, Less less = {}) {
  const T* least = values.begin();
  const T* greatest = least;
  for (const T& value : values) {
    least = &dstl::min(*least, value, less);
    greatest = &dstl::max(value, *greatest, less);
  }
  return {*least, *greatest};
}

template <std::copy_constructible T, class Less = less<>>
DSTL_FN constexpr T min(std::initializer_list<T> values, Less less = {}) {
  return dstl::minmax(values, less).first;
}

template <std::copy_constructible T, class Less = less<>>
DSTL_FN constexpr T max(std::initializer_list<T> values, Less less = {}) {
  const T* greatest = values.begin();
  for (const T& value : values) greatest = &dstl::max(*greatest, value, less);
  return *greatest;
}

/// Swaps the elements that `a` and `b` point to. Each may be in host or device memory.
///
/// @snippet doc/algorithms.cu iter_swap
DSTL_EITHER_SIDE
template <std::forward_iterator A, std::forward_iterator B>
DSTL_FN void iter_swap(A a, B b) {
  if constexpr (!is_device_iterator_v<A> && !is_device_iterator_v<B> &&
                !storable<detail::value_of<A>>) {
    std::iter_swap(a, b);
  } else {
    const detail::value_of<A> from_a = *a;
    const detail::value_of<B> from_b = *b;
    detail::assign(*a, from_b);
    detail::assign(*b, from_a);
  }
}

/// Returns the greatest common divisor of the absolute values of `a` and `b`, or 0 if both are 0.
///
/// @snippet doc/algorithms.cu gcd
template <std::integral A, std::integral B>
DSTL_FN constexpr std::common_type_t<A, B> gcd(A a, B b) {
  detail::wide_unsigned<A, B> x = detail::magnitude(a);
  for (decltype(x) y = detail::magnitude(b); y != 0;) {
    const auto rest = x % y;
    x = y;
    y = rest;
  }
  return static_cast<std::common_type_t<A, B>>(x);
}

/// Returns the least common multiple of the absolute values of `a` and `b`, or 0 if either is 0.
///
/// @snippet doc/algorithms.cu gcd
template <std::integral A, std::integral B>
DSTL_FN constexpr std::common_type_t<A, B> lcm(A a, B b) {
  if (a == 0 || b == 0) return 0;
  return static_cast<std::common_type_t<A, B>>(
      detail::magnitude(a) / detail::magnitude(dstl::gcd(a, b)) * detail::magnitude(b));
}

/// Returns the value halfway between `a` and `b`, without overflow. Integers round towards `a`.
///
/// @snippet doc/algorithms.cu gcd
template <class T>
  requires detail::number<T> && (!std::is_same_v<T, bool>)
DSTL_FN constexpr T midpoint(T a, T b) {
  if constexpr (detail::half_precision<T>) {
    return detail::convert<T>(dstl::midpoint(detail::widened(a), detail::widened(b)));
  } else if constexpr (std::is_floating_point_v<T>) {
    const bool both_large = (a > 1 || a < -1) && (b > 1 || b < -1);
    return both_large ? a / 2 + b / 2 : (a + b) / 2;
  } else {
    const auto from = static_cast<detail::wide_unsigned<T>>(a);
    const auto to = static_cast<detail::wide_unsigned<T>>(b);
    return static_cast<T>(a <= b ? from + (to - from) / 2 : from - (from - to) / 2);
  }
}

}  // namespace dstl
