// Binary searches by one thread.
#pragma once

#include <type_traits>

#include <dstl/runtime/config.hpp>

namespace dstl::detail {

/// The first position of `[low, high)` at which `is_before` fails.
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
  return bisect(0, n, [&](index i) { return less(in[i], value); });
}

template <class In, class T, class Less>
DSTL_FN index upper_position(index n, const In& in, const T& value, Less& less) {
  return bisect(0, n, [&](index i) { return !less(value, in[i]); });
}

/// A position in each of two sorted ranges.
struct cut {
  index a;
  index b;
};

/// Two sorted ranges, to be merged or compared.
template <class A, class B, class Less>
struct sorted_pair {
  A a;
  index a_size;
  B b;
  index b_size;
  mutable Less less;

  [[nodiscard]] DSTL_FN index size() const { return a_size + b_size; }

  /// Whether a stable merge that has come to `at` takes from `a` next.
  [[nodiscard]] DSTL_FN bool takes_from_a(cut at) const {
    return at.b == b_size || (at.a < a_size && !less(b[at.b], a[at.a]));
  }

  /// Where a stable merge stands after `count` elements.
  [[nodiscard]] DSTL_FN cut after(index count) const {
    const index from_a = bisect(larger(count - b_size, 0), smaller(count, a_size),
                                [&](index i) { return !less(b[count - 1 - i], a[i]); });
    return {from_a, count - from_a};
  }
};

template <class A, class B, class Less>
DSTL_FN sorted_pair<A, B, Less> both_sorted(const A& a, index a_size, const B& b, index b_size,
                                            const Less& less) {
  return {a, a_size, b, b_size, less};
}

}  // namespace dstl::detail
