// Iterators with no memory behind them. They run wherever the rest of a call does.
#pragma once

#include <concepts>

#include <dstl/iterator/facade.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl {
namespace detail {

/// A count or position of any integer type. One that an `index` cannot hold stays out of range.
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

/// An unsigned type of at least 64 bits, in which sums of these integers wrap and do not overflow.
template <std::integral... Ts>
using wide_unsigned = std::make_unsigned_t<std::common_type_t<index, Ts...>>;

/// A parameter that takes a count or position of any type, as `saturated` does.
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

/// Gives `start`, `start + 1`, and so on.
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
  position value_ = 0;  // It is wider than a narrow `T`, so an end past its range is still an end.
};

/// Gives the same value for ever.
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
  DSTL_FN void advance(detail::index n) { position_ += n; }
  [[nodiscard]] DSTL_FN detail::index distance_from(const constant_iterator& other) const {
    return position_ - other.position_;
  }

 private:
  detail::slot<T> value_;
  detail::index position_ = 0;
};

namespace detail {

/// The element of an output that takes each value in its own type, and so cannot be staged.
struct any_value {
  any_value(const any_value&) = delete;
};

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

/// Drops whatever is written to it. Its distance from where it started counts the writes.
///
/// @snippet doc/types.cu zip_iterator
class discard_iterator : public detail::iterator_facade<discard_iterator, detail::discarded,
                                                        detail::discarded, detail::space::none> {
 public:
  discard_iterator() = default;
  DSTL_FN explicit discard_iterator(std::ptrdiff_t position) : position_(position) {}

  DSTL_FN detail::discarded operator*() const { return {}; }
  DSTL_FN void advance(detail::index n) { position_ += n; }
  [[nodiscard]] DSTL_FN detail::index distance_from(discard_iterator other) const {
    return position_ - other.position_;
  }

 private:
  detail::index position_ = 0;
};

/// `counting_iterator(start)`, under Thrust's name.
template <std::integral T>
DSTL_FN counting_iterator<T> make_counting_iterator(T start) {
  return counting_iterator<T>(start);
}

/// `constant_iterator(value)`, under Thrust's name.
template <storable T>
DSTL_FN constant_iterator<T> make_constant_iterator(const T& value) {
  return constant_iterator<T>(value);
}

/// `discard_iterator()`, under Thrust's name.
DSTL_FN inline discard_iterator make_discard_iterator() { return {}; }

}  // namespace dstl
