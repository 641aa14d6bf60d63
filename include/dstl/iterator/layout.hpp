// Memory layouts: how the positions of a multidimensional range map to byte offsets.
//
// Loops over axes count upwards. nvcc does not unroll a loop that counts down, and the shape then
// ends up in local memory instead of registers.
#pragma once

#include <concepts>
#include <type_traits>

#include <dstl/utility/integer.hpp>

namespace dstl {

/// A layout that allows any stride on any axis, including negative and column-major strides.
struct strided {};
/// A layout whose elements are adjacent along the last axis. Rows may be padded.
struct pitched : strided {};
/// A row-major layout with no gaps.
struct dense : pitched {};

/// One of `dense`, `pitched` and `strided`. Each layout converts to those later in that list.
template <class L>
concept layout = std::same_as<L, dense> || std::same_as<L, pitched> || std::same_as<L, strided>;

/// Holds one number for each axis, such as extents, a position, or strides in bytes. It can be
/// written as a braced list, as in `{2, 3}`.
template <std::size_t Rank>
struct per_axis {
  /// The numbers, from the first axis to the last.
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
  // Unsigned, because huge extents may overflow the product before a later extent makes it zero.
  std::size_t result = 1;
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

/// Returns the byte strides of a row-major array whose rows start `pitch` bytes apart.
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

/// Converts a position in row-major order to a byte offset.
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

  /// Returns the byte offset of `position`, treating the range as if it had only its first `axes`
  /// axes.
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
