// Sorting networks for the elements that one thread holds. Every position is a constant, so the
// elements can stay in registers.
#pragma once

#include <dstl/utility/order.hpp>

namespace dstl::detail {

/// Sorts numbers as unsigned words, with one instruction for each comparison.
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

/// As words, -0.0 would pass an earlier +0.0, so a stable sort cannot take floating point that way.
template <class T, bool Stable, class Less>
concept sorts_as_words =
    (std::is_same_v<Less, numeric_order<true>> || std::is_same_v<Less, numeric_order<false>>) &&
    (std::is_integral_v<T> || (std::is_floating_point_v<T> && !Stable));

template <class T, class Less>
using words_for = word_keys<T, std::is_same_v<Less, numeric_order<true>>>;

/// The pairs of positions to compare, in order: Batcher's odd-even merges, or for a stable sort
/// only neighbours.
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
struct network;
template <int N, bool Stable, int... Steps>
struct network<N, Stable, std::integer_sequence<int, Steps...>> {
  static constexpr network_plan<N, Stable> plan{};

  /// Calls `order(low, high)` for each pair. Leaving out those with `high >= n` sorts the first
  /// `n`.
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
