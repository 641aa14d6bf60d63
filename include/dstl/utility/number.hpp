// Defines which types count as numbers, and how they convert to each other.
//
// The 16-bit floats are classes. PyTorch compiles CUDA's 16-bit floats without operators or
// conversions, so dstl does all its arithmetic on them in `float`.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <dstl/utility/compiler.hpp>

struct __half;
struct __nv_bfloat16;

namespace dstl::detail {

template <int ExponentBits>
class small_float;

template <class T>
concept is_half = std::is_same_v<T, __half> || std::is_same_v<T, small_float<5>>;

template <class T>
concept is_bfloat16 = std::is_same_v<T, __nv_bfloat16> || std::is_same_v<T, small_float<8>>;

/// `dstl::half` or `dstl::bfloat16`.
template <class T>
concept half_precision = is_half<T> || is_bfloat16<T>;

/// A floating-point type, which may be `dstl::half` or `dstl::bfloat16`.
template <class T>
concept floating = std::is_floating_point_v<T> || half_precision<std::remove_cv_t<T>>;

/// An integer or a floating-point type, which may be `dstl::half` or `dstl::bfloat16`.
template <class T>
concept number = std::is_integral_v<T> || floating<T>;

/// `float` if `T` is a 16-bit float, and otherwise `T`.
template <class T>
using widened_t = std::conditional_t<half_precision<T>, float, T>;

/// Returns a 16-bit float as a `float`, and anything else by reference.
template <class T>
DSTL_FN constexpr decltype(auto) widened(const T& value) {
  if constexpr (std::is_same_v<T, __half>) {
    return __half2float(value);
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return __bfloat162float(value);
  } else if constexpr (half_precision<T>) {
    return static_cast<float>(value);
  } else {
    return (value);
  }
}

/// Wraps a `Real` in a type that mentions `Half`, so that argument-dependent lookup finds CUDA's
/// conversion functions. This header then need not include CUDA's headers, which are slow to
/// compile.
template <class Half, class Real>
struct real_for {
  Real value;
  DSTL_FN operator Real() const { return value; }
};

/// Rounds a number to the 16-bit float type `T`.
template <half_precision T, class From>
DSTL_FN T rounded_to(From value) {
  constexpr bool is_wide = sizeof(From) > sizeof(float);
  using real = std::conditional_t<is_wide, double, float>;
  [[maybe_unused]] const real_for<T, real> given{static_cast<real>(value)};
  if constexpr (std::is_same_v<T, __half> && is_wide) {
    return __double2half(given);
  } else if constexpr (std::is_same_v<T, __half>) {
    return __float2half(given);
  } else if constexpr (std::is_same_v<T, __nv_bfloat16> && is_wide) {
    return __double2bfloat16(given);
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return __float2bfloat16(given);
  } else {
    return T(given.value);
  }
}

/// Two different number types, of which at least one is a 16-bit float.
template <class A, class B>
concept meet_in_float =
    (half_precision<A> || half_precision<B>) && number<A> && number<B> && !std::is_same_v<A, B>;

/// Returns `static_cast<T>(value)`, but also works for 16-bit floats that have no conversions.
template <class T, class From>
DSTL_FN constexpr T convert(From&& value) {
  if constexpr (!meet_in_float<std::remove_cv_t<T>, std::remove_cvref_t<From>>) {
    return static_cast<T>(static_cast<From&&>(value));
  } else if constexpr (half_precision<std::remove_cv_t<T>>) {
    return detail::rounded_to<std::remove_cv_t<T>>(detail::widened(value));
  } else {
    return static_cast<T>(detail::widened(value));
  }
}

/// Like `std::common_type_t`, but also works for 16-bit floats.
template <class A, class B>
using common_number =
    typename std::conditional_t<meet_in_float<A, B>, std::common_type<widened_t<A>, widened_t<B>>,
                                std::common_type<A, B>>::type;

/// Whether a `Wide` can hold every value of a `Narrow`.
template <class Wide, class Narrow>
concept holds_every =
    std::is_same_v<Wide, Narrow> ||
    (!half_precision<Wide> && (floating<Wide> || !floating<Narrow>) &&
     (std::is_signed_v<Wide> || !std::is_signed_v<widened_t<Narrow>>) &&
     std::numeric_limits<Wide>::digits >= std::numeric_limits<widened_t<Narrow>>::digits);

/// Chooses the wider of two number types. If neither can hold all values of the other, it chooses a
/// type that can hold those of `A`. If either type is not a number, it chooses `A`.
template <class A, class B>
struct wider : std::type_identity<A> {};

template <number A, number B>
struct wider<A, B> {
 private:
  using real = std::conditional_t<(sizeof(A) < 4 && sizeof(B) < 4), float, double>;
  using whole = std::conditional_t<(sizeof(A) < 8), std::int64_t, A>;

 public:
  using type = std::conditional_t<
      holds_every<A, B>, A,
      std::conditional_t<holds_every<B, A>, B,
                         std::conditional_t<floating<A> || floating<B>, real, whole>>>;
};

template <class A, class B>
using wider_t = typename wider<A, B>::type;

/// Returns whether a `T` can represent every whole number from 0 to `largest` exactly.
template <number T>
DSTL_FN constexpr bool holds_up_to(std::int64_t largest) {
  constexpr int digits =
      half_precision<T> ? (is_half<T> ? 11 : 8) : std::numeric_limits<widened_t<T>>::digits;
  return digits >= 63 || largest < (std::int64_t{1} << digits % 63) + (floating<T> ? 1 : 0);
}

/// Returns whether converting `given` to `T` preserves its value. A conversion between
/// floating-point types is allowed to round, but not to overflow.
template <number T, number From>
DSTL_FN bool keeps_value([[maybe_unused]] From given) {
  if constexpr (holds_every<T, From>) {
    return true;
  } else if constexpr (floating<T> && floating<From>) {
    const auto rounded = detail::widened(detail::convert<T>(given));
    const auto value = detail::widened(given);
    // NOLINTNEXTLINE(misc-redundant-expression): `x - x` is 0 only for a finite `x`.
    return rounded - rounded == 0 || value - value != 0;
  } else if constexpr (floating<From>) {
    const auto value = detail::widened(given);
    using real = decltype(value);
    // The largest integer plus one is a power of two, so every floating-point type represents it
    // exactly.
    constexpr int digits = std::numeric_limits<T>::digits;
    constexpr real end = real{2} * static_cast<real>(std::uint64_t{1} << (digits - 1) / 2) *
                         static_cast<real>(std::uint64_t{1} << digits / 2);
    return value >= (std::is_signed_v<T> ? -end : 0) && value < end &&
           static_cast<real>(static_cast<T>(value)) == value;
  } else if constexpr (floating<T>) {
    const T rounded = detail::convert<T>(given);
    return detail::keeps_value<From>(rounded) && detail::convert<From>(rounded) == given;
  } else {
    const auto converted = static_cast<T>(given);
    return static_cast<From>(converted) == given && (converted > T{}) == (given > From{});
  }
}

}  // namespace dstl::detail
