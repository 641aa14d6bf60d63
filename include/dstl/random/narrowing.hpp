// Converts a random draw to another number type without leaving the distribution's range.
#pragma once

#include <cmath>

#include <dstl/runtime/error.hpp>
#include <dstl/utility/number.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl::detail {

/// Returns the next representable value above `x` if `upwards` is true, and otherwise the next
/// below it.
template <floating T>
DSTL_FN T neighbour(T x, bool upwards) {
  using word = word_of<T>;
  constexpr word sign = word{1} << (8 * sizeof(T) - 1);
  if (detail::widened(x) == 0) return same_bits<T>(static_cast<word>(upwards ? 1 : sign + 1));
  const bool grows = upwards == (detail::widened(x) > 0);
  return same_bits<T>(static_cast<word>(grows ? same_bits<word>(x) + 1 : same_bits<word>(x) - 1));
}

/// Rounds `x` to a `T`: up if `upwards` is true, and otherwise down.
template <floating T, floating Real>
DSTL_FN T rounded_towards(Real x, bool upwards) {
  const T nearest = detail::convert<T>(x);
  const auto back = detail::convert<Real>(nearest);
  return (upwards ? back < x : back > x) ? detail::neighbour(nearest, upwards) : nearest;
}

/// Returns true if `x` is within the range of `T`. A floating-point `x` must convert to a finite
/// value that fits. For an integer `x`, `T` must represent every integer from zero to `x` exactly.
template <number T, number From>
DSTL_FN bool reaches(From x) {
  if constexpr (floating<T> && floating<From>) {
    return std::isfinite(detail::widened(detail::convert<T>(x)));
  } else if constexpr (floating<From>) {
    return keeps_value<T>(std::trunc(detail::widened(x)));
  } else if constexpr (floating<T>) {
    constexpr int digits = is_half<T> ? 11 : (is_bfloat16<T> ? 8 : std::numeric_limits<T>::digits);
    constexpr auto exact = std::int64_t{1} << (digits < 62 ? digits : 62);
    return keeps_value<std::int64_t>(x) && static_cast<std::int64_t>(x) <= exact &&
           static_cast<std::int64_t>(x) >= -exact;
  } else {
    return keeps_value<T>(x);
  }
}

/// The least and the greatest value that a distribution can return.
template <class T>
struct draw_range {
  T least;
  T greatest;

  DSTL_FN T clamp(T x) const { return x < least ? least : (x > greatest ? greatest : x); }

  template <number Element>
  DSTL_FN void require_fits() const {
    if (!reaches<Element>(least) || !reaches<Element>(greatest)) {
      fail<std::invalid_argument>(
          "dstl: this distribution gives numbers that do not fit the elements; narrow its range, "
          "or widen their type");
    }
  }

  /// Returns this range with both ends rounded inwards to values that an `Element` can represent. A
  /// draw that is clamped to the result stays within the original range when it is converted.
  template <number Element>
  [[nodiscard]] DSTL_FN draw_range inner() const {
    draw_range part = *this;
    if (least == greatest) return part;
    if constexpr (floating<Element>) {
      part = {detail::convert<T>(rounded_towards<Element>(least, true)),
              detail::convert<T>(rounded_towards<Element>(greatest, false))};
    } else {
      part = {std::ceil(least), std::floor(greatest)};
    }
    if (part.least > part.greatest) {
      fail<std::invalid_argument>(
          "dstl: no value of the elements' type lies in this distribution's range; widen either");
    }
    return part;
  }
};

}  // namespace dstl::detail
