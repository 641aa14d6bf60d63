// A floating-point sum that keeps track of its own rounding error.
#pragma once

#include <cmath>

#include <dstl/utility/compiler.hpp>

namespace dstl::detail {

/// A sum of `double`s that carries about twice their precision. The order of the additions then
/// does not show in the result once it is rounded to `double`.
class compensated_sum {
 public:
  compensated_sum() = default;
  DSTL_FN compensated_sum(double value) : high_(value), low_(0) {}

  DSTL_FN explicit operator double() const { return low_ == 0 ? high_ : high_ + low_; }

  /// Adds two sums. Knuth's two-sum algorithm recovers the exact rounding error of adding the high
  /// parts.
  DSTL_FN friend compensated_sum operator+(compensated_sum a, compensated_sum b) {
    compensated_sum sum(a.high_ + b.high_);
    const double from_b = sum.high_ - a.high_;
    const double dropped = (a.high_ - (sum.high_ - from_b)) + (b.high_ - from_b);
    if (std::isfinite(dropped)) sum.low_ = a.low_ + b.low_ + dropped;
    return sum;
  }

 private:
  double high_;
  double low_;
};

}  // namespace dstl::detail
