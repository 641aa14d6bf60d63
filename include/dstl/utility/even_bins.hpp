// Finds which of several equal-width bins a number falls in. The samples and the bounds may have
// any numeric types.
#pragma once

#include <cmath>

#include <dstl/utility/bisect.hpp>
#include <dstl/utility/functional.hpp>
#include <dstl/utility/storage.hpp>

namespace dstl::detail {

/// Converts a sample or a bound to a standard type. Integers and enums become 64-bit integers,
/// `float` and 16-bit floats become `float`, and anything else becomes `double`.
template <class T>
DSTL_FN auto as_number(T value) {
  if constexpr (std::is_enum_v<T>) {
    return detail::as_number(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<
        std::conditional_t<std::is_signed_v<T> || sizeof(T) < 8, std::int64_t, std::uint64_t>>(
        value);
  } else if constexpr (half_precision<T> || std::is_same_v<T, float>) {
    return detail::widened(value);
  } else {
    return static_cast<double>(value);
  }
}

/// Returns whether `a < b` mathematically, even if the types differ. Both arguments must be results
/// of `as_number`.
template <class A, class B>
DSTL_FN bool is_less_by_value(A a, B b) {
  if constexpr (std::is_same_v<A, B> ||
                (std::is_floating_point_v<A> && std::is_floating_point_v<B>)) {
    return a < b;
  } else if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
    return std::is_signed_v<A> ? static_cast<std::int64_t>(a) < 0 ||
                                     static_cast<std::uint64_t>(a) < static_cast<std::uint64_t>(b)
                               : static_cast<std::int64_t>(b) > 0 &&
                                     static_cast<std::uint64_t>(a) < static_cast<std::uint64_t>(b);
  } else {
    // If both round to the same `double`, that `double` is a whole number. It either fits the
    // integer type or is one past the type's maximum.
    const auto rounded = static_cast<double>(a);
    if (rounded != static_cast<double>(b)) return rounded < static_cast<double>(b);
    using whole = std::conditional_t<std::is_integral_v<A>, A, B>;
    if (rounded >= (std::is_signed_v<whole> ? 0x1p63 : 0x1p64)) return std::is_integral_v<A>;
    return static_cast<whole>(a) < static_cast<whole>(b);
  }
}

/// The difference `to - from` between two integers, where `to` is not the smaller. The difference
/// needs 65 bits if only one of the two is signed.
struct span_of_integers {
  std::uint64_t low;
  bool carry;

  template <class From, class To>
  DSTL_FN span_of_integers(From from, To to)
      : low(static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from)),
        carry(std::is_signed_v<From> && std::is_unsigned_v<To> &&
              static_cast<std::int64_t>(from) < 0 &&
              static_cast<std::uint64_t>(to) >= static_cast<std::uint64_t>(from)) {}

  /// Multiplies the difference by `n`, and returns the high and low 64 bits of the product.
  [[nodiscard]] DSTL_FN pair<std::uint64_t, std::uint64_t> times(index n) const {
    const auto factor = static_cast<std::uint64_t>(n);
    return {multiply_high(low, factor) + (carry ? factor : 0), low * factor};
  }
};

/// Maps an integer to one of `bins` equal bins over `[lower, upper)`, or to -1 if it is out of
/// range.
template <class Lower, class Upper>
class integer_bins : public library_function {
 public:
  DSTL_FN integer_bins(Lower lower, Upper upper, index bins)
      : lower_(lower), upper_(upper), bins_(bins) {
    const span_of_integers width(lower, upper);
    const auto [high, low] = width.times(larger(bins, 1));
    if (high == 0 && low <= largest_index) width_ = divisor(static_cast<index>(width.low));
    const auto count = static_cast<std::uint64_t>(bins);
    if (width.carry || width.low > std::uint64_t{1} << 32U || count >= width.low) return;
    const std::uint64_t rest = (count << 32U) % width.low;
    share_ = ((count << 32U) / width.low << 32U) + (rest << 32U) / width.low + 1;
  }

  template <class Element>
  DSTL_FN index operator()(const Element& element) const {
    const auto x = detail::as_number(element);
    const bool is_under = is_less_by_value(x, lower_);
    const bool is_within = is_less_by_value(x, upper_) & !is_under;
    const span_of_integers offset(lower_, x);
    const auto bin =
        static_cast<std::uint32_t>(multiply_high(static_cast<std::uint32_t>(offset.low), share_));
    if (share_ != 0 || !is_within) return is_within ? index{bin} : -1;
    if (width_.value() > 0) return width_.divide(static_cast<index>(offset.low) * bins_).quotient;
    const span_of_integers width(lower_, upper_);
    const auto scaled = offset.times(bins_);
    return detail::bisect(0, bins_, [&](index bin) { return width.times(bin + 1) <= scaled; });
  }

 private:
  Lower lower_;
  Upper upper_;
  index bins_;
  /// The width of the whole range, or 0 if its product with `bins_` needs more than 63 bits.
  divisor width_;
  /// `2^64 * bins / width`, rounded up. Multiplying a 32-bit offset by it yields the exact bin. It
  /// is 0 if that shortcut does not apply.
  std::uint64_t share_ = 0;
};

/// The counterpart of `integer_bins` for when a sample or a bound is floating point. A cheap
/// estimate in type `Real` decides most samples. Only samples near the edge of a bin need a
/// division of `double`s.
template <class Real, class Lower, class Upper>
class real_bins : public library_function {
 public:
  DSTL_FN real_bins(Lower lower, Upper upper, index bins)
      : lower_(lower),
        upper_(upper),
        bins_(bins),
        // Scaling by a power of two is exact, and keeps the width times the bin count finite.
        scale_(static_cast<double>(upper) > 0x1p900 || static_cast<double>(lower) < -0x1p900
                   ? 0x1p-100
                   : 1),
        width_(static_cast<double>(upper) * scale_ - static_cast<double>(lower) * scale_) {
    const auto from = static_cast<double>(lower);
    if (width_ < 0x1p-60 || width_ > 0x1p60 || scale_ < 1 || bins > INT32_MAX) return;
    const double density = static_cast<double>(bins) / width_;
    // The estimate's error is at most eight roundings of the largest number involved.
    const double rounding = sizeof(Real) == sizeof(float) ? 0x1p-21 : 0x1p-50;
    const double error = (static_cast<double>(bins) + fabs(from) * density) * rounding;
    if (error > 0.25) return;
    origin_ = static_cast<Real>(from);
    density_ = static_cast<Real>(density);
    clear_ = static_cast<Real>(0.5 - error - rounding);
  }

  template <class Element>
  DSTL_FN index operator()(const Element& element) const {
    const auto x = detail::as_number(element);
    const Real estimate = (static_cast<Real>(x) - origin_) * density_ - Real{0.5};
    // Adding `whole_numbers` leaves no bits for a fraction, so it rounds to an integer. This is
    // much cheaper than a conversion.
    const Real rounded = estimate + whole_numbers;
    const word bin = same_bits<word>(rounded) - same_bits<word>(Real{whole_numbers});
    if ((std::fabs(estimate - (rounded - whole_numbers)) < clear_) &
        (bin < static_cast<word>(bins_)))
      return static_cast<index>(bin);
    if (is_less_by_value(x, lower_) || !is_less_by_value(x, upper_)) return -1;
    const double offset = static_cast<double>(x) * scale_ - static_cast<double>(lower_) * scale_;
    return offset > 0 ? smaller(static_cast<index>(offset * static_cast<double>(bins_) / width_),
                                bins_ - 1)
                      : 0;
  }

 private:
  using word = word_of<Real>;
  static constexpr Real whole_numbers = sizeof(Real) == sizeof(float) ? 0x1.8p23 : 0x1.8p52;

  Lower lower_;
  Upper upper_;
  index bins_;
  double scale_;
  double width_;
  Real origin_ = 0;
  Real density_ = 0;
  Real clear_ = 0;  ///< An estimate closer than this to the middle of a bin is certainly right.
};

/// Returns the function object that maps a `Sample` to its bin: an `integer_bins` or a `real_bins`.
template <class Sample, class Lower, class Upper>
DSTL_FN auto even_bins(Lower lower, Upper upper, index bins) {
  using number = decltype(detail::as_number(detail::declval<Sample>()));
  if constexpr (std::is_integral_v<number> && std::is_integral_v<Lower> &&
                std::is_integral_v<Upper>) {
    return integer_bins<Lower, Upper>(lower, upper, bins);
  } else {
    return real_bins<std::conditional_t<std::is_same_v<number, float>, float, double>, Lower,
                     Upper>(lower, upper, bins);
  }
}

}  // namespace dstl::detail
