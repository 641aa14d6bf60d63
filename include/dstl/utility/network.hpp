// Sorting networks for the elements that one thread holds. Every index is a compile-time constant,
// so the elements can stay in registers.
#pragma once

#include <dstl/utility/order.hpp>

namespace dstl::detail {

/// A key policy that sorts numbers as unsigned words, so that each comparison takes one
/// instruction.
template <class T, bool Ascending>
struct word_keys {
  /// Narrow integers are widened, because registers have 32 bits.
  using wide = std::conditional_t<(sizeof(T) < sizeof(int)), int, T>;
  using key = word_of<wide>;

  DSTL_FN static key padding() { return ~key{0}; }
  DSTL_FN static key encode(wide element, int /*position*/ = 0) {
    return code_for<wide, Ascending>().encode(same_bits<key>(element));
  }
  DSTL_FN static T decode(key code) {
    return static_cast<T>(same_bits<wide>(code_for<wide, Ascending>().decode(code)));
  }
  DSTL_FN static key pick(bool lesser, key a, key b) { return (b < a) == lesser ? b : a; }
  DSTL_FN static void order(key& a, key& b) {
    const key lesser = b < a ? b : a;
    b = a < b ? b : a;
    a = lesser;
  }
};

/// Whether `T`s can be sorted with `word_keys`. A stable sort of floating-point numbers cannot,
/// because it would move -0.0 ahead of an earlier +0.0.
template <class T, bool Stable, class Less>
concept sorts_as_words =
    (std::is_same_v<Less, numeric_order<true>> || std::is_same_v<Less, numeric_order<false>>) &&
    (std::is_integral_v<T> || (std::is_floating_point_v<T> && !Stable));

template <class T, class Less>
using words_for = word_keys<T, std::is_same_v<Less, numeric_order<true>>>;

/// The pairs of positions that a network compares, in order. An unstable sort uses Batcher's
/// odd-even merge sort. A stable sort compares only adjacent positions.
template <int N, bool Stable>
struct network_plan {
  int size = 0;
  int low[N * N]{};
  int high[N * N]{};

  constexpr network_plan() {
    for (int round = 0; Stable && round < N; ++round) {
      for (int i = round % 2; i + 1 < N; i += 2) add(i, i + 1);
    }
    for (int run = 1; !Stable && run < N; run *= 2) {
      for (int distance = run; distance > 0; distance /= 2) {
        for (int i = distance % run; i + distance < N; ++i) {
          const bool is_low = (i - distance % run) / distance % 2 == 0;
          if (is_low && i / (2 * run) == (i + distance) / (2 * run)) add(i, i + distance);
        }
      }
    }
  }
  constexpr void add(int a, int b) {
    low[size] = a;
    high[size++] = b;
  }
};

template <int N, bool Stable,
          class Steps = std::make_integer_sequence<int, network_plan<N, Stable>().size>>
/// A sorting network for `N` elements, unrolled at compile time.
struct network;
template <int N, bool Stable, int... Steps>
struct network<N, Stable, std::integer_sequence<int, Steps...>> {
  static constexpr network_plan<N, Stable> plan{};

  /// Calls `order(low, high)` for each pair of positions. To sort only the first `n` elements,
  /// `order` can skip the pairs with `high >= n`.
  DSTL_EITHER_SIDE
  template <class Order>
  DSTL_FN static void run([[maybe_unused]] Order order) {
    (order(std::integral_constant<int, plan.low[Steps]>::value,
           std::integral_constant<int, plan.high[Steps]>::value),
     ...);
  }
};

template <class T>
DSTL_FN void swap_if(bool swaps, T& a, T& b) {
  const T first = a;
  assign(a, swaps ? b : a);
  assign(b, swaps ? first : b);
}

}  // namespace dstl::detail
