// The integer type for positions and sizes, and arithmetic helpers for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <dstl/utility/compiler.hpp>

namespace dstl::detail {

/// The signed type of every position, count and byte offset.
using index = std::ptrdiff_t;

inline constexpr index largest_index = PTRDIFF_MAX;

template <class T>
inline constexpr index size_of = static_cast<index>(sizeof(T));

/// The unsigned integer type of 1, 2, 4 or 8 bytes.
template <std::size_t Bytes>
using unsigned_of = std::conditional_t<
    Bytes == 1, unsigned char,
    std::conditional_t<Bytes == 2, unsigned short,
                       std::conditional_t<Bytes == 4, unsigned, unsigned long long>>>;
/// The unsigned integer type with the same size as `T`.
template <class T>
using word_of = unsigned_of<sizeof(T)>;

DSTL_FN constexpr index smaller(index a, index b) { return b < a ? b : a; }
DSTL_FN constexpr index larger(index a, index b) { return a < b ? b : a; }
DSTL_FN constexpr index divide_up(index a, index b) { return a / b + (a % b > 0 ? 1 : 0); }

/// Returns the smallest power of two that is at least `n`, capped at the power of two `most`.
inline int power_of_two_for(index n, int most) {
  int power = 1;
  while (power < n && power < most) power *= 2;
  return power;
}

/// Returns the high 64 bits of the 128-bit product `a * b`.
DSTL_FN inline std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  constexpr std::uint64_t low = UINT32_MAX;
  const std::uint64_t first = (a >> 32U) * (b & low) + ((a & low) * (b & low) >> 32U);
  const std::uint64_t second = (a & low) * (b >> 32U) + (first & low);
  return (a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U);
#endif
}

struct division {
  index quotient;
  index remainder;
};

/// Divides by a fixed value by multiplying with its precomputed inverse, because a GPU has no
/// instruction for 64-bit division.
class divisor {
 public:
  divisor() = default;
  DSTL_FN explicit divisor(index value)
      : value_(value), inverse_(UINT64_MAX / static_cast<std::uint64_t>(larger(value, 1))) {}

  [[nodiscard]] DSTL_FN index value() const { return value_; }

  /// Returns the quotient and remainder of `n`, which must not be negative. The first estimate is
  /// then either the quotient or one less.
  [[nodiscard]] DSTL_FN division divide(index n) const {
    const auto estimate =
        static_cast<index>(multiply_high(static_cast<std::uint64_t>(n), inverse_));
    const index rest = n - estimate * value_;
    return rest < value_ ? division{estimate, rest} : division{estimate + 1, rest - value_};
  }

 private:
  index value_ = 0;
  std::uint64_t inverse_ = 0;
};

}  // namespace dstl::detail
