// Provides the 16-bit floats `dstl::half` and `dstl::bfloat16`, which have the same names on every
// back end.
#pragma once

#include <iosfwd>
#include <limits>

#include <dstl/runtime/config.hpp>
#include <dstl/utility/number.hpp>

#ifdef DSTL_BACKEND_CUDA
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#else
#include <dstl/utility/small_float.hpp>
#endif

namespace dstl {

#ifdef DSTL_BACKEND_CUDA
/// A 16-bit float with 11 significant bits, whose largest value is 65,504. On CUDA it is `__half`.
using half = __half;
/// A 16-bit float with 8 significant bits and the range of `float`. On CUDA it is `__nv_bfloat16`.
using bfloat16 = __nv_bfloat16;
#else
using half = detail::small_float<5>;
using bfloat16 = detail::small_float<8>;
#endif

namespace detail {

/// Returns the 16-bit float that has the bit pattern `bits`.
template <half_precision T>
DSTL_FN constexpr T with_bits(unsigned short bits) {
#ifdef DSTL_BACKEND_CUDA
  return std::conditional_t<is_half<T>, __half_raw, __nv_bfloat16_raw>{bits};
#else
  return small_float_bits{bits};
#endif
}

}  // namespace detail
}  // namespace dstl

/// \cond
#ifdef DSTL_BACKEND_CUDA
/// Prints a 16-bit float as a `float`. The other back ends need no such operator, because their
/// classes convert to `float` implicitly.
template <class Char, class Traits, dstl::detail::half_precision T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, T value) {
  return out << dstl::detail::widened(value);
}
#endif

// This is a partial specialisation so that it does not collide with a program's own full
// specialisation for `__half`.
template <dstl::detail::half_precision T>
struct std::numeric_limits<T> : std::numeric_limits<float> {
 private:
  static constexpr bool is_half = dstl::detail::is_half<T>;

  DSTL_FN static constexpr T either(unsigned short of_half, unsigned short of_bfloat16) {
    return dstl::detail::with_bits<T>(is_half ? of_half : of_bfloat16);
  }

 public:
  static constexpr bool is_iec559 = is_half;
  static constexpr int digits = is_half ? 11 : 8;
  static constexpr int digits10 = is_half ? 3 : 2;
  static constexpr int max_digits10 = is_half ? 5 : 4;
  static constexpr int min_exponent = is_half ? -13 : -125;
  static constexpr int min_exponent10 = is_half ? -4 : -37;
  static constexpr int max_exponent = is_half ? 16 : 128;
  static constexpr int max_exponent10 = is_half ? 4 : 38;

  DSTL_FN static constexpr T min() noexcept { return either(0x0400, 0x0080); }
  DSTL_FN static constexpr T max() noexcept { return either(0x7bff, 0x7f7f); }
  DSTL_FN static constexpr T lowest() noexcept { return either(0xfbff, 0xff7f); }
  DSTL_FN static constexpr T epsilon() noexcept { return either(0x1400, 0x3c00); }
  DSTL_FN static constexpr T round_error() noexcept { return either(0x3800, 0x3f00); }
  DSTL_FN static constexpr T infinity() noexcept { return either(0x7c00, 0x7f80); }
  DSTL_FN static constexpr T quiet_NaN() noexcept { return either(0x7fff, 0x7fff); }
  DSTL_FN static constexpr T signaling_NaN() noexcept { return either(0x7d00, 0x7fa0); }
  DSTL_FN static constexpr T denorm_min() noexcept { return either(1, 1); }
};
/// \endcond
