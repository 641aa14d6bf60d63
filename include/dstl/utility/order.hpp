// The comparisons that sorting knows by type.
#pragma once

#include <cstdint>

#include <dstl/utility/projection.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl::detail {

template <class T>
concept radix_sortable = (std::is_arithmetic_v<T> && sizeof(T) <= 8) || half_precision<T>;

/// `less` or `greater` on numbers, made a strict weak order: a NaN lies beyond the infinity of its
/// sign, which is where a radix sort puts it.
template <bool Ascending>
struct numeric_order : library_function {
  template <class T>
  DSTL_FN bool operator()(const T& a, const T& b) const {
    return Ascending ? rank_of(a) < rank_of(b) : rank_of(b) < rank_of(a);
  }

 private:
  /// Floating point is a sign and a magnitude, so its bits make an integer in the same order.
  template <class T>
  DSTL_FN static auto rank_of(const T& number) {
    if constexpr (std::is_integral_v<T>) {
      return number;
    } else {
      using word =
          std::conditional_t<sizeof(T) == 2, std::int16_t,
                             std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>;
      constexpr auto magnitude = static_cast<word>(~std::uint64_t{0} >> (65 - 8 * sizeof(T)));
      const auto bits = same_bits<word>(number);
      return bits < 0 ? -(bits & magnitude) : +bits;
    }
  }
};

/// Not a number if the host cannot see it.
template <class Projection, class T>
using projected_key = typename visible_result<void*, Projection, T&>::type;

/// The comparison to sort `T`s by, when the user asks for `given`.
DSTL_EITHER_SIDE
template <class T, class Given>
DSTL_FN auto sort_order([[maybe_unused]] const Given& given) {
  using function = std::remove_cvref_t<decltype(device_twin<Given>::of(given))>;
  if constexpr (is_projected<Given>) {
    using projection = decltype(given.projection);
    const auto order = detail::sort_order<projected_key<projection, T>>(given.function);
    return projected<std::remove_const_t<decltype(order)>, projection>{order, given.projection};
  } else if constexpr (radix_sortable<T> && is_function<function, less, T>) {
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
  if constexpr (std::is_floating_point_v<T> || half_precision<T> || is_projected<Given>) {
    return sort_order<T>(given);
  } else {
    return given;
  }
}

/// Compares positions by their elements.
template <class I, class Less>
struct compare_positions {
  I data;
  Less less;

  DSTL_FN bool operator()(index a, index b) { return static_cast<bool>(less(data[a], data[b])); }
};

/// Compares (key, value) tuples by key.
template <class Less>
struct by_key {
  using wrapped_function = Less;
  Less less;

  template <class A, class B>
  DSTL_FN bool operator()(const A& a, const B& b) {
    return static_cast<bool>(less(dstl::get<0>(a), dstl::get<0>(b)));
  }
};

}  // namespace dstl::detail
