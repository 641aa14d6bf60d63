// Iterators that have no memory behind them, and so can be used with host or device ranges.
#pragma once

#include <concepts>

#include <dstl/iterator/facade.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl {
namespace detail {

/// Converts a count or position of any integer type to `index`. A value that does not fit is
/// clamped, so that it still fails a range check instead of wrapping around.
template <std::integral T>
DSTL_FN constexpr index saturated(T value) {
  if constexpr (std::numeric_limits<T>::digits > std::numeric_limits<index>::digits) {
    if (value > static_cast<T>(largest_index)) return largest_index;
    if constexpr (std::is_signed_v<T>) {
      if (value < -largest_index) return -largest_index;
    }
  }
  return static_cast<index>(value);
}

/// An unsigned type of at least 64 bits, in which sums of `Ts` wrap around instead of overflowing.
template <std::integral... Ts>
using wide_unsigned = std::make_unsigned_t<std::common_type_t<index, Ts...>>;

/// A parameter type that accepts a count or position of any type. Integers are clamped by
/// `saturated`.
struct any_index {
  index value = 0;

  DSTL_EITHER_SIDE
  template <std::convertible_to<index> T>
  DSTL_FN constexpr any_index(const T& given) {
    if constexpr (std::integral<T>) {
      value = saturated(given);
    } else {
      value = static_cast<index>(given);
    }
  }
};

}  // namespace detail

/// An iterator over the sequence `start`, `start + 1`, and so on.
///
/// @snippet doc/types.cu iterators
template <std::integral T = std::ptrdiff_t>
class counting_iterator
    : public detail::iterator_facade<counting_iterator<T>, T, T, detail::space::none> {
 public:
  counting_iterator() = default;
  DSTL_FN explicit counting_iterator(T start) : value_(static_cast<position>(start)) {}

  DSTL_FN T operator*() const { return static_cast<T>(value_); }
  DSTL_FN void advance(detail::index n) { value_ += static_cast<position>(n); }
  [[nodiscard]] DSTL_FN detail::index distance_from(counting_iterator other) const {
    return static_cast<detail::index>(value_ - other.value_);
  }

 private:
  using position = detail::wide_unsigned<T>;
  // The counter has at least 64 bits, so an end iterator beyond the range of a narrow `T` does not
  // wrap around.
  position value_ = 0;
};

/// An iterator that returns the same value at every position.
///
/// @snippet doc/types.cu iterators
template <storable T>
class constant_iterator
    : public detail::iterator_facade<constant_iterator<T>, T, T, detail::space::none> {
 public:
  constant_iterator() = default;
  DSTL_FN explicit constant_iterator(const T& value, std::ptrdiff_t position = 0)
      : value_(value), position_(position) {}

  DSTL_FN T operator*() const { return value_.value; }
  DSTL_FN static auto& cursor(auto& it) { return it.position_; }

 private:
  detail::slot<T> value_;
  detail::index position_ = 0;
};

namespace detail {

/// The value type of an output that accepts each value in that value's own type. It cannot be
/// copied, so such an output cannot be staged in a temporary buffer.
struct any_value {
  any_value(const any_value&) = delete;
};

/// The element of a `discard_iterator`, which accepts any value and ignores it.
struct discarded {
  discarded() = default;
  template <class T>
  DSTL_FN explicit discarded(const T& /*value*/) {}
  template <class T>
  DSTL_FN const discarded& operator=(const T& /*value*/) const {
    return *this;
  }
};

}  // namespace detail

/// An output iterator that ignores everything written to it. The distance that it has advanced is
/// the number of writes.
///
/// @snippet doc/types.cu zip_iterator
class discard_iterator : public detail::iterator_facade<discard_iterator, detail::discarded,
                                                        detail::discarded, detail::space::none> {
 public:
  discard_iterator() = default;
  DSTL_FN explicit discard_iterator(std::ptrdiff_t position) : position_(position) {}

  DSTL_FN detail::discarded operator*() const { return {}; }
  DSTL_FN static auto& cursor(auto& it) { return it.position_; }

 private:
  [[maybe_unused]] detail::index position_ = 0;
};

/// Returns `counting_iterator(start)`. The name matches Thrust's.
template <std::integral T>
DSTL_FN counting_iterator<T> make_counting_iterator(T start) {
  return counting_iterator<T>(start);
}

/// Returns `constant_iterator(value)`. The name matches Thrust's.
template <storable T>
DSTL_FN constant_iterator<T> make_constant_iterator(const T& value) {
  return constant_iterator<T>(value);
}

/// Returns `discard_iterator()`. The name matches Thrust's.
DSTL_FN inline discard_iterator make_discard_iterator() { return {}; }

}  // namespace dstl
