// How the positions of a multidimensional range map to bytes.
//
// Loops over axes count upwards: nvcc does not unroll one that counts down, and the shape then
// lives in local memory.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <dstl/runtime/config.hpp>

namespace dstl {

/// Any stride on any axis, negative and column-major too.
struct strided {};
/// Adjacent elements on the last axis; rows may be padded.
struct pitched : strided {};
/// Row-major with no gaps.
struct dense : pitched {};

template <class L>
concept layout = std::same_as<L, dense> || std::same_as<L, pitched> || std::same_as<L, strided>;

/// One number for each axis: extents, a position, or strides in bytes. Write it as `{2, 3}`.
template <std::size_t Rank>
struct per_axis {
  std::ptrdiff_t values[Rank]{};

  per_axis() = default;
  template <std::integral... Values>
    requires(sizeof...(Values) == Rank)
  DSTL_FN constexpr per_axis(Values... each) : values{static_cast<std::ptrdiff_t>(each)...} {}

  DSTL_FN constexpr std::ptrdiff_t& operator[](std::size_t axis) { return values[axis]; }
  DSTL_FN constexpr std::ptrdiff_t operator[](std::size_t axis) const { return values[axis]; }

  DSTL_FN friend constexpr bool operator==(const per_axis& a, const per_axis& b) {
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if (a[axis] != b[axis]) return false;
    }
    return true;
  }
};

namespace detail {

template <std::size_t Rank>
DSTL_FN constexpr index product(const per_axis<Rank>& extents) {
  std::size_t result = 1;  // Unsigned: huge extents may come before a zero.
  for (std::size_t axis = 0; axis < Rank; ++axis) result *= static_cast<std::size_t>(extents[axis]);
  return static_cast<index>(result);
}

template <std::size_t Rank>
DSTL_FN constexpr per_axis<Rank - 1> without_axis(const per_axis<Rank>& all, std::size_t removed) {
  per_axis<Rank - 1> rest;
  for (std::size_t axis = 0; axis + 1 < Rank; ++axis)
    rest[axis] = all[axis < removed ? axis : axis + 1];
  return rest;
}

template <std::size_t Rank>
DSTL_FN constexpr per_axis<Rank> reversed_axes(const per_axis<Rank>& forward) {
  per_axis<Rank> backward;
  for (std::size_t axis = 0; axis < Rank; ++axis) backward[axis] = forward[Rank - 1 - axis];
  return backward;
}

/// Row-major strides, for rows that start `pitch` bytes apart.
template <std::size_t Rank>
DSTL_FN constexpr per_axis<Rank> row_major_strides(const per_axis<Rank>& extents,
                                                   index element_size, index pitch) {
  per_axis<Rank> strides;
  strides[Rank - 1] = element_size;
  for (std::size_t done = 1; done < Rank; ++done) {
    const std::size_t axis = Rank - done;
    strides[axis - 1] = axis == Rank - 1 ? pitch : strides[axis] * extents[axis];
  }
  return strides;
}

template <class T>
DSTL_FN T* add_bytes(T* address, index bytes) {
  using byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<T*>(reinterpret_cast<byte*>(address) + bytes);
}

/// The upper half of the 128-bit product.
DSTL_FN inline std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b) >> 64U);
#endif
}

struct division {
  index quotient;
  index remainder;
};

/// Divides by multiplying: a GPU has no instruction for 64-bit division.
class divisor {
 public:
  divisor() = default;
  DSTL_FN explicit divisor(index value)
      : value_(value), inverse_(UINT64_MAX / static_cast<std::uint64_t>(larger(value, 1))) {}

  [[nodiscard]] DSTL_FN index value() const { return value_; }

  /// `n` must not be negative. The estimate is then the quotient or one less.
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

/// Turns a position in row-major order into a byte offset.
template <std::size_t Rank>
struct mapping {
  divisor extents[Rank];
  per_axis<Rank> strides;

  mapping() = default;
  DSTL_FN mapping(const per_axis<Rank>& sizes, const per_axis<Rank>& byte_strides)
      : strides(byte_strides) {
    for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] = divisor(sizes[axis]);
  }

  [[nodiscard]] DSTL_FN per_axis<Rank> sizes() const {
    per_axis<Rank> all;
    for (std::size_t axis = 0; axis < Rank; ++axis) all[axis] = extents[axis].value();
    return all;
  }

  /// The offset of `position` among the first `axes` axes alone.
  [[nodiscard]] DSTL_FN index offset(index position, std::size_t axes = Rank) const {
    index bytes = 0;
    for (std::size_t done = 1; done < axes; ++done) {
      const std::size_t axis = axes - done;
      const division parts = extents[axis].divide(position);
      bytes += parts.remainder * strides[axis];
      position = parts.quotient;
    }
    return bytes + position * strides[0];
  }
};

}  // namespace detail
}  // namespace dstl
