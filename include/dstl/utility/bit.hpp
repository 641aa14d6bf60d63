// Versions of the functions in `<bit>` that kernels can call.
#pragma once

#include <bit>
#include <concepts>

#include <dstl/utility/storage.hpp>

namespace dstl {
namespace detail {

/// An unsigned integer of 1 to 8 bytes, other than `bool`.
template <class T>
concept bit_word = std::unsigned_integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8;

template <class T>
inline constexpr int bits_in = 8 * static_cast<int>(sizeof(T));

}  // namespace detail

/// Returns the number of bits that are 1.
///
/// @snippet doc/more_containers.cu bit
template <detail::bit_word T>
DSTL_FN constexpr int popcount(T x) {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated())
    return sizeof(T) == 8 ? __popcll(x) : __popc(static_cast<unsigned>(x));
  int count = 0;
  for (; x != 0; x = static_cast<T>(x & (x - 1))) ++count;
  return count;
#else
  return std::popcount(std::uint64_t{x});
#endif
}

/// Returns the number of bits up to and including the highest 1.
template <detail::bit_word T>
DSTL_FN constexpr int bit_width(T x) {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated())
    return sizeof(T) == 8 ? 64 - __clzll(static_cast<long long>(x))
                          : 32 - __clz(static_cast<int>(x));
  int width = 0;
  for (; x != 0; x = static_cast<T>(x >> 1U)) ++width;
  return width;
#else
  return 64 - std::countl_zero(std::uint64_t{x});
#endif
}

/// Returns the number of consecutive 0 bits, starting from the highest bit.
template <detail::bit_word T>
DSTL_FN constexpr int countl_zero(T x) {
  return detail::bits_in<T> - dstl::bit_width(x);
}
/// Returns the number of consecutive 1 bits, starting from the highest bit.
template <detail::bit_word T>
DSTL_FN constexpr int countl_one(T x) {
  return dstl::countl_zero(static_cast<T>(~x));
}
/// Returns the number of consecutive 0 bits, starting from the lowest bit.
template <detail::bit_word T>
DSTL_FN constexpr int countr_zero(T x) {
  return dstl::popcount(static_cast<T>(~x & (x - 1)));
}
/// Returns the number of consecutive 1 bits, starting from the lowest bit.
template <detail::bit_word T>
DSTL_FN constexpr int countr_one(T x) {
  return dstl::countr_zero(static_cast<T>(~x));
}

/// Returns whether `x` is a power of two.
template <detail::bit_word T>
DSTL_FN constexpr bool has_single_bit(T x) {
  return dstl::popcount(x) == 1;
}
/// Returns the greatest power of two that is at most `x`, or 0 if `x` is 0.
template <detail::bit_word T>
DSTL_FN constexpr T bit_floor(T x) {
  return x == 0 ? x : static_cast<T>(T{1} << (dstl::bit_width(x) - 1));
}
/// Returns the least power of two that is at least `x`, or 0 if that power does not fit in `T`.
template <detail::bit_word T>
DSTL_FN constexpr T bit_ceil(T x) {
  return x <= 1 ? T{1} : static_cast<T>(dstl::bit_floor(static_cast<T>(x - 1)) << 1U);
}

/// Rotates the bits towards the highest. A negative `count` rotates them the other way.
template <detail::bit_word T>
DSTL_FN constexpr T rotl(T x, int count) {
  constexpr unsigned width = detail::bits_in<T>;
  const unsigned left = static_cast<unsigned>(count) % width;
  return static_cast<T>(x << left | x >> (width - left) % width);
}
/// Rotates the bits towards the lowest. A negative `count` rotates them the other way.
template <detail::bit_word T>
DSTL_FN constexpr T rotr(T x, int count) {
  return dstl::rotl(x, -(count % detail::bits_in<T>));
}

/// Returns the `To` that has the same bits as `from`. It cannot be used in a constant expression.
template <storable To, storable From>
  requires(sizeof(To) == sizeof(From))
DSTL_FN To bit_cast(const From& from) {
  return detail::same_bits<To>(from);
}

}  // namespace dstl
