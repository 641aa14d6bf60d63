// The standard's algorithms on single values, callable in kernels.
#pragma once

#include <algorithm>
#include <concepts>
#include <initializer_list>

#include <dstl/iterator/generated.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl {
namespace detail {

/// `less(a, b)`, where `less` may be one of the standard's function objects.
DSTL_EITHER_SIDE
template <class Less, class T>
DSTL_FN constexpr bool is_less(Less& less, const T& a, const T& b) {
  if constexpr (std::is_same_v<Less, dstl::less<>> && !storable<T>) {
    return a < b;  // Perhaps host-only, as a string's is.
  } else if constexpr (std::is_reference_v<decltype(device_twin<Less>::of(less))>) {
    return static_cast<bool>(less(a, b));
  } else {
    return device_twin<Less>::of(less)(a, b);
  }
}

template <std::integral T>
DSTL_FN constexpr wide_unsigned<T> magnitude(T value) {
  const auto bits = static_cast<wide_unsigned<T>>(value);
  return value > 0 ? bits : 0 - bits;
}

}  // namespace detail

/// The lesser of two values, or the least of a list: the first, if several are.
///
/// @snippet doc/algorithms.cu scalar
template <class T, class Less = less<>>
  requires(!std::is_same_v<Less, T>)
DSTL_FN constexpr const T& min(const T& a, const T& b, Less less = {}) {
  return detail::is_less(less, b, a) ? b : a;
}

/// The greater of two values, or the greatest of a list: the first, if several are.
///
/// @snippet doc/algorithms.cu scalar
template <class T, class Less = less<>>
  requires(!std::is_same_v<Less, T>)
DSTL_FN constexpr const T& max(const T& a, const T& b, Less less = {}) {
  return detail::is_less(less, a, b) ? b : a;
}

/// `value`, or the nearer of `low` and `high` if it lies outside them.
///
/// @snippet doc/algorithms.cu scalar
template <class T, class Less = less<>>
DSTL_FN constexpr const T& clamp(const T& value, const T& low, const T& high, Less less = {}) {
  return dstl::min(dstl::max(value, low, less), high, less);
}

/// Both values, the lesser first. Unlike the standard's it gives copies, which cannot dangle.
///
/// @snippet doc/algorithms.cu scalar
template <std::copy_constructible T, class Less = less<>>
DSTL_FN constexpr pair<T, T> minmax(const T& a, const T& b, Less less = {}) {
  return detail::is_less(less, b, a) ? pair<T, T>(b, a) : pair<T, T>(a, b);
}

/// The first least and the last greatest of a list that is not empty.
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

/// Exchanges two elements, wherever each is.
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

/// The greatest common divisor of the magnitudes, or 0 if both are.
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

/// The least common multiple of the magnitudes, or 0 if either is.
///
/// @snippet doc/algorithms.cu gcd
template <std::integral A, std::integral B>
DSTL_FN constexpr std::common_type_t<A, B> lcm(A a, B b) {
  if (a == 0 || b == 0) return 0;
  return static_cast<std::common_type_t<A, B>>(
      detail::magnitude(a) / detail::magnitude(dstl::gcd(a, b)) * detail::magnitude(b));
}

/// Half-way from `a` to `b`, without overflow. Integers round towards `a`.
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
