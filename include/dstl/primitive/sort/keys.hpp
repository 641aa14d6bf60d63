// What the GPU's sort knows of its keys. Each kind has
//
//   key                          how an element is stored
//   encode(key), decode(key)     to and from the form that kernels compare
//   less(key, key)               on that form
//   is_stable                    whether equal keys must keep their order
#pragma once

#include <climits>

#include <dstl/simt/pack.hpp>
#include <dstl/utility/order.hpp>

namespace dstl::detail {

/// An element's bytes, aligned for the widest loads that its size allows.
template <class T>
using aligned_bytes =
    plain_bytes<sizeof(T), std::min<std::size_t>(pack_bytes, sizeof(T) & -sizeof(T))>;

/// Numbers, as unsigned words in rising order. One kernel serves both signs and both directions.
template <class Word, bool IsFloat, bool Stable>
struct number_keys {
  using key = Word;
  using real = std::conditional_t<sizeof(Word) == sizeof(double), double, float>;
  static constexpr bool is_stable = Stable;
  /// Whether `value_of` works. Such numbers are spread more evenly by value than by their bits.
  static constexpr bool is_real = IsFloat && sizeof(Word) == sizeof(real);
  static constexpr Word top_bit = Word{1} << (sizeof(Word) * CHAR_BIT - 1);

  Word flips;

  [[nodiscard]] __device__ key encode(key bits) const {
    bits ^= flips;
    return IsFloat ? bits ^ (sign_everywhere(bits) | top_bit) : bits;
  }
  [[nodiscard]] __device__ key decode(key code) const {
    return (IsFloat ? code ^ (sign_everywhere(~code) | top_bit) : code) ^ flips;
  }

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
    const auto given = static_cast<signed_key>(element ^ flips);
    return same_bits<real>(given < infinity ? given : infinity);
  }

 private:
  __device__ static key sign_everywhere(key bits) {
    return static_cast<std::make_signed_t<key>>(bits) >> (sizeof(Word) * CHAR_BIT - 1);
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
  using bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, word<sizeof(T)>>;
  using keys = number_keys<bits, !std::is_integral_v<T>, ShowsOrder>;
  if constexpr (std::is_integral_v<T>) {
    return keys{
        static_cast<bits>((std::is_signed_v<T> ? keys::top_bit : 0) ^ (Ascending ? 0 : ~bits{0}))};
  } else {
    return keys{Ascending ? bits{0} : keys::top_bit};
  }
}

}  // namespace dstl::detail
