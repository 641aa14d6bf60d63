// The 16-bit float types for the back ends that have no CUDA headers. Not every compiler has such
// types built in, so they are classes, as CUDA's are.
#pragma once

#include <cmath>

#include <dstl/utility/storage.hpp>

namespace dstl::detail {

/// The raw bits from which to construct a `small_float`.
struct small_float_bits {
  std::uint16_t x;
};

/// A 16-bit float with a sign bit, `ExponentBits` exponent bits and a fraction. Arithmetic on two
/// of them returns the same type. In arithmetic with any other number, it converts to `float`.
template <int ExponentBits>
class small_float {
 public:
  small_float() = default;
  DSTL_FN constexpr small_float(small_float_bits bits) : bits_(bits.x) {}

  template <number T>
  DSTL_FN small_float(T value) : bits_(nearest(static_cast<double>(detail::widened(value)))) {}

  DSTL_FN operator float() const {
    const std::uint32_t magnitude = bits_ & 0x7fffU;
    const std::uint32_t moved = magnitude << (23 - fraction_bits);
    const auto rebias = same_bits<float>(std::uint32_t{254 - bias} << 23U);
    const float value = magnitude >= infinity ? same_bits<float>(moved | 0x7f800000U)
                                              : same_bits<float>(moved) * rebias;
    return std::copysign(value, bits_ == magnitude ? 1.0F : -1.0F);
  }

#define DSTL_SMALL_FLOAT_OPERATOR(op)                      \
  template <std::same_as<small_float> T>                   \
  DSTL_FN friend small_float operator op(T a, T b) {       \
    return static_cast<float>(a) op static_cast<float>(b); \
  }                                                        \
  DSTL_FN small_float& operator op## = (small_float other) { return *this = *this op other; }

  DSTL_SMALL_FLOAT_OPERATOR(+)
  DSTL_SMALL_FLOAT_OPERATOR(-)
  DSTL_SMALL_FLOAT_OPERATOR(*)
  DSTL_SMALL_FLOAT_OPERATOR(/)
#undef DSTL_SMALL_FLOAT_OPERATOR

  DSTL_FN small_float operator+() const { return *this; }
  DSTL_FN small_float operator-() const { return -static_cast<float>(*this); }
  DSTL_FN small_float& operator++() { return *this += 1; }
  DSTL_FN small_float& operator--() { return *this -= 1; }
  DSTL_FN small_float operator++(int) { return exchange_for(*this + 1); }
  DSTL_FN small_float operator--(int) { return exchange_for(*this - 1); }

 private:
  static constexpr int fraction_bits = 15 - ExponentBits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr unsigned infinity = ((1U << ExponentBits) - 1) << fraction_bits;

  /// Returns the bits of the nearest representable value, rounding ties to even. Every NaN becomes
  /// the same positive NaN, as it does in CUDA.
  DSTL_FN static std::uint16_t nearest(double value) {
    if (std::isnan(value)) return 0x7fff;
    const double magnitude = std::fmin(std::fabs(value), std::ldexp(2.0, bias));
    const int exponent = std::ilogb(std::fmax(magnitude, std::ldexp(2.0, -bias)));
    // The leading bit of `digits` carries into the exponent field, and adds one to it.
    const auto digits =
        static_cast<int>(std::rint(std::ldexp(magnitude, fraction_bits - exponent)));
    return static_cast<std::uint16_t>((std::signbit(value) ? 0x8000 : 0) +
                                      ((exponent + bias - 1) << fraction_bits) + digits);
  }

  DSTL_FN small_float exchange_for(small_float next) {
    const small_float old = *this;
    *this = next;
    return old;
  }

  std::uint16_t bits_;
};

}  // namespace dstl::detail
