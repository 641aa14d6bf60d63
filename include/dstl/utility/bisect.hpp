// Binary searches that run in a single thread.
#pragma once

#include <type_traits>

#include <dstl/utility/integer.hpp>

namespace dstl::detail {

/// Returns the first position in `[low, high)` for which `is_before` is false, or `high` if there
/// is none.
DSTL_EITHER_SIDE
template <class Position, class IsBefore>
DSTL_FN Position bisect(std::type_identity_t<Position> low, Position high, IsBefore is_before) {
  while (low < high) {
    const Position middle = low + (high - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

template <class In, class T, class Less>
DSTL_FN index lower_position(index n, const In& in, const T& value, Less& less) {
  return detail::bisect(0, n, [&](index i) { return static_cast<bool>(less(in[i], value)); });
}

template <class In, class T, class Less>
DSTL_FN index upper_position(index n, const In& in, const T& value, Less& less) {
  return detail::bisect(0, n, [&](index i) { return !less(value, in[i]); });
}

/// Returns the same as `bisect` over `[0, n)`, but is faster when the answer is small or is `n`.
DSTL_EITHER_SIDE
template <class Position, class IsBefore>
DSTL_FN Position gallop(Position n, IsBefore is_before) {
  if (n == 0 || !is_before(0)) return 0;
  if (is_before(n - 1)) return n;
  Position low = 1;
  Position high = 1;
  while (high < n - 1 && is_before(high)) {
    low = high + 1;
    high = static_cast<Position>(smaller(4 * index{high}, n - 1));
  }
  return detail::bisect(low, high, is_before);
}

}  // namespace dstl::detail
