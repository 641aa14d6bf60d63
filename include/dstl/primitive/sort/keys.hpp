// Describes the two kinds of key in the GPU's sort: numbers in their natural order, and anything
// else under the user's comparison.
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
  // `encode` converts an element to the code that kernels compare, and `decode` converts it back.
  { keys.encode(key) } -> std::same_as<typename Keys::key>;
  { keys.decode(key) } -> std::same_as<typename Keys::key>;
  // Compares two codes.
  { keys.less(key, key) } -> std::same_as<bool>;
  // Whether equal keys must keep their order.
  { Keys::is_stable } -> std::convertible_to<bool>;
};

/// The `sort_keys` for numbers. Their codes are unsigned integers that sort in ascending order.
template <class Word, bool IsFloat, bool Stable>
struct number_keys : number_code<Word, IsFloat> {
  using key = Word;
  using real = std::conditional_t<sizeof(Word) == sizeof(double), double, float>;
  using number_code<Word, IsFloat>::top_bit;
  static constexpr bool is_stable = Stable;
  /// Whether `value_of` can be used. Such numbers are usually spread more evenly by value than by
  /// their bit patterns.
  static constexpr bool is_real = IsFloat && sizeof(Word) == sizeof(real);

  /// Returns the integer by which a code is ordered. That is the code itself, except that a stable
  /// sort gives -0.0 and +0.0 the same rank, because they are equal and must keep their order.
  __device__ static key rank(key code) {
    return IsFloat && Stable && code == top_bit - 1 ? top_bit : code;
  }
  __device__ static bool less(key a, key b) { return rank(a) < rank(b); }

  /// Returns an element's value, negated if the sort is descending. A NaN that sorts last becomes
  /// infinity.
  [[nodiscard]] __device__ real value_of(key element) const {
    using signed_key = std::make_signed_t<key>;
    constexpr auto infinity =
        static_cast<signed_key>(sizeof(real) == 4 ? 0x7f800000 : 0x7ff0000000000000);
    const auto given = static_cast<signed_key>(element ^ this->flips);
    return same_bits<real>(given < infinity ? given : infinity);
  }
};

/// The `sort_keys` for any other type or order, which call the user's comparison.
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

/// Returns the `sort_keys` for elements of type `T`. `ShowsOrder` means that the order of equal
/// keys is visible, through their values or the sign of a zero, so the sort must be stable.
template <class T, bool ShowsOrder, class Less>
compared_keys<T, Less> keys_of(const Less& less) {
  return {less};
}
template <class T, bool ShowsOrder, bool Ascending>
auto keys_of(const numeric_order<Ascending>& /*order*/) {
  return number_keys<word_of<T>, floating<T>, ShowsOrder>{code_for<T, Ascending>()};
}

}  // namespace dstl::detail
