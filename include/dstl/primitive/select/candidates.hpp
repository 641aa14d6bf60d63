// How a selection represents and compares the elements that it may keep.
#pragma once

#include <dstl/simt/sorting_network.hpp>
#include <dstl/utility/order.hpp>

namespace dstl::detail {

/// Makes and compares candidates. A candidate holds an element and its position, which breaks ties.
template <class T, class Less>
struct candidate_keys : ranked_keys<T, Less> {
  using typename ranked_keys<T, Less>::key;

  __device__ explicit candidate_keys(const Less& given) : ranked_keys<T, Less>{given} {}
  __device__ static int position_in(const key& from) { return from.position; }
  __device__ bool operator()(const key& a, const key& b) { return this->are_in_order(a, b); }
  [[nodiscard]] __device__ candidate_keys comparison() const { return *this; }
};

/// A short number and its position fit in one word.
template <class T, bool Ascending>
  requires(sizeof(T) <= 4)
struct candidate_keys<T, numeric_order<Ascending>> : positioned_words<Ascending> {
  __device__ explicit candidate_keys(numeric_order<Ascending> /*given*/) {}
  __device__ static numeric_order<true> comparison() { return {}; }
};

/// Returns whether `a` certainly precedes `b`. For numbers, it is one instruction that leaves NaNs
/// undecided.
template <class T, class Less>
__device__ bool surely_precedes(Less& less, T& a, T& b) {
  if constexpr (std::is_same_v<Less, numeric_order<true>>) {
    return dstl::less<>{}(a, b);
  } else if constexpr (std::is_same_v<Less, numeric_order<false>>) {
    return dstl::less<>{}(b, a);
  } else {
    return static_cast<bool>(less(a, b));
  }
}

/// Whether the candidates are single words.
template <class T, class Less>
concept selects_words = std::is_integral_v<typename candidate_keys<T, Less>::key>;

}  // namespace dstl::detail
