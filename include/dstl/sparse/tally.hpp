// Detects overflow when entries with the same row and column are summed.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>

#include <dstl/utility/functional.hpp>

namespace dstl::detail {

template <class T>
concept complex_number = std::is_class_v<T> && requires(const T& z) { z.imag(); };

/// A running sum that records whether it has overflowed.
template <class T>
struct tally {
  T sum;
  /// For integers, the number of times the sum has wrapped upwards minus the number of times it has
  /// wrapped downwards. The count is therefore zero whenever the true sum fits, whatever the order
  /// of the terms. For other types, the number of times that two finite terms had a sum that was
  /// not finite.
  index overflows = 0;

  DSTL_FN friend tally operator+(const tally& a, const tally& b) {
    const index before = a.overflows + b.overflows;
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      using bits = std::make_unsigned_t<T>;
      const auto wrapped = static_cast<T>(static_cast<bits>(a.sum) + static_cast<bits>(b.sum));
      const bool should_rise = b.sum > 0;
      const bool has_risen = wrapped > a.sum;
      return {wrapped, before + index{should_rise} - index{has_risen}};
    } else {
      const auto total = convert<T>(plus<>{}(a.sum, b.sum));
      return {total, before + index{is_finite(a.sum) && is_finite(b.sum) && !is_finite(total)}};
    }
  }

 private:
  DSTL_FN static bool is_finite([[maybe_unused]] const T& x) {
    if constexpr (floating<T> || complex_number<T>) {
      const auto zero_or_nan = minus<>{}(x, x);
      return equal_to<>{}(zero_or_nan, zero_or_nan);
    } else {
      return true;
    }
  }
};

/// Thrown when the entries with the same row and column add up to more than their type can hold.
class sum_overflow : public std::overflow_error {
 public:
  sum_overflow(index row, index column)
      : std::overflow_error("dstl: " + describe(row, column)), row_(row), column_(column) {}

  /// Returns the message with the row and column numbered from 1, as in a Matrix Market file.
  [[nodiscard]] std::string as_in_a_file() const { return describe(row_ + 1, column_ + 1); }

 private:
  static std::string describe(index row, index column) {
    return "the sum of the entries in row " + std::to_string(row) + ", column " +
           std::to_string(column) + " overflows the matrix's value type; use a wider one";
  }

  index row_;
  index column_;
};

}  // namespace dstl::detail
