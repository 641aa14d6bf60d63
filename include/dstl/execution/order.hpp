// The comparisons that sorting knows by type.
#pragma once

#include <cmath>
#include <dstl/execution/functional.hpp>
#include <dstl/iterator/tuple.hpp>

namespace dstl::detail {

template <class T>
concept radix_sortable = std::is_arithmetic_v<T> || half_precision<T>;

/// `less` or `greater` on numbers, made a strict weak order: a NaN lies beyond the infinity of its
/// sign, which is where a radix sort puts it.
template <bool Ascending>
struct numeric_order : library_function {
  template <class T>
  DSTL_FN bool operator()(const T& a, const T& b) const {
    return Ascending ? before(a, b) : before(b, a);
  }

 private:
  template <class T>
  DSTL_FN static bool before(T a, T b) {
    if constexpr (half_precision<T>) {
      return before(static_cast<float>(a), static_cast<float>(b));
    } else if constexpr (std::is_floating_point_v<T>) {
      return a < b || (!(a >= b) && side(a) < side(b));
    } else {
      return a < b;
    }
  }
  template <class T>
  DSTL_FN static int side(T x) {
    if (!std::isnan(x)) return 0;
    return std::signbit(x) ? -1 : 1;
  }
};

/// The comparison to sort `T`s by, when the user asks for `given`.
DSTL_EITHER_SIDE
template <class T, class Given>
DSTL_FN auto sort_order([[maybe_unused]] const Given& given) {
  using function = std::remove_cvref_t<decltype(device_twin<Given>::of(given))>;
  if constexpr (radix_sortable<T> && is_function<function, less, T>) {
    return numeric_order<true>{};
  } else if constexpr (radix_sortable<T> && is_function<function, greater, T>) {
    return numeric_order<false>{};
  } else {
    return given;
  }
}

/// As `sort_order`, for the `std::` algorithms: only NaNs need it there.
template <class T, class Given>
auto standard_order(Given given) {
  if constexpr (std::is_floating_point_v<T> || half_precision<T>) {
    return sort_order<T>(given);
  } else {
    return given;
  }
}

/// Compares (key, value) tuples by key.
template <class Less>
struct by_key {
  Less less;

  template <class A, class B>
  DSTL_FN bool operator()(const A& a, const B& b) {
    return less(dstl::get<0>(a), dstl::get<0>(b));
  }
};

}  // namespace dstl::detail
