// The two kinds of key in the GPU's sort: numbers, and anything else under a comparison.
#pragma once

#include <dstl/simt/pack.hpp>
#include <dstl/utility/order.hpp>

namespace dstl::detail {

/// An element's bytes, aligned for the widest loads that its size allows.
template <class T>
using aligned_bytes =
    plain_bytes<sizeof(T), std::min<std::size_t>(pack_bytes, sizeof(T) & -sizeof(T))>;

/// Describes the keys of a sort. `key` is the type in which an element is stored.
template <class Keys>
concept sort_keys = requires(const Keys& keys, const typename Keys::key& key) {
  // These convert an element to and from the code that kernels compare.
  { keys.encode(key) } -> std::same_as<typename Keys::key>;
  { keys.decode(key) } -> std::same_as<typename Keys::key>;
  // This compares two codes.
  { keys.less(key, key) } -> std::same_as<bool>;
  // Whether equal keys must keep their order.
  { Keys::is_stable } -> std::convertible_to<bool>;
};

/// Numbers, whose codes are unsigned words in ascending order.
template <class Word, bool IsFloat, bool Stable>
struct number_keys : number_code<Word, IsFloat> {
  using key = Word;
  using real = std::conditional_t<sizeof(Word) == sizeof(double), double, float>;
  using number_code<Word, IsFloat>::top_bit;
  static constexpr bool is_stable = Stable;
  /// Whether `value_of` works. Such numbers are spread more evenly by value than by their bits.
  static constexpr bool is_real = IsFloat && sizeof(Word) == sizeof(real);

  /// As the code, but the same for all that are equal: a stable sort may not part the two zeros.
  __device__ static key rank(key code) {
    return IsFloat && Stable && code == top_bit - 1 ? top_bit : code;
  }
  __device__ static bool less(key a, key b) { return rank(a) < rank(b); }

  /// Of an element, negated if the sort descends. A NaN that goes last becomes infinity.
  [[nodiscard]] __device__ real value_of(key element) const {
    using signed_key = std::make_signed_t<key>;
    constexpr auto infinity =
        static_cast<signed_key>(sizeof(real) == 4 ? 0x7f800000 : 0x7ff0000000000000);
    const auto given = static_cast<signed_key>(element ^ this->flips);
    return same_bits<real>(given < infinity ? given : infinity);
  }
};

/// Anything else, by the user's comparison.
template <class T, class Less>
struct compared_keys {
  using key = aligned_bytes<T>;
  static constexpr bool is_stable = true;

  mutable Less order;

  __device__ static key encode(const key& bytes) { return bytes; }
  __device__ static key decode(const key& bytes) { return bytes; }
  [[nodiscard]] __device__ bool less(const key& a, const key& b) const {
    slot<T> first;
    slot<T> second;
    memcpy(static_cast<void*>(&first), &a, sizeof a);
    memcpy(static_cast<void*>(&second), &b, sizeof b);
    return static_cast<bool>(order(first.value, second.value));
  }
};

template <class Keys>
concept numeric_keys = std::is_unsigned_v<typename Keys::key>;

/// With `ShowsOrder`, equal keys can be told apart, by their values or by a zero's sign.
template <class T, bool ShowsOrder, class Less>
compared_keys<T, Less> keys_of(const Less& less) {
  return {less};
}
template <class T, bool ShowsOrder, bool Ascending>
auto keys_of(const numeric_order<Ascending>& /*order*/) {
  return number_keys<word_of<T>, floating<T>, ShowsOrder>{code_for<T, Ascending>()};
}

}  // namespace dstl::detail
