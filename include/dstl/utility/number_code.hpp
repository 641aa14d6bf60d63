// The one mapping from numbers to unsigned words that are in the same order. Every sort and every
// NaN-aware comparison uses it, so they all agree on where a NaN or a zero belongs.
#pragma once

#include <climits>

#include <dstl/utility/storage.hpp>

namespace dstl::detail {

/// A number that fits in a word.
template <class T>
concept radix_sortable = number<T> && sizeof(T) <= 8;

/// Converts between the bits of a number and its code. The signedness and the direction are in
/// `flips` and not in the type, so that one kernel serves all four combinations.
template <class Word, bool IsFloat>
struct number_code {
  static constexpr Word top_bit = Word{1} << (sizeof(Word) * CHAR_BIT - 1);

  Word flips;

  /// A float is a sign and a magnitude, so a negative one has all its bits inverted.
  [[nodiscard]] DSTL_FN Word encode(Word bits) const {
    bits ^= flips;
    return IsFloat ? bits ^ (sign_everywhere(bits) | top_bit) : bits;
  }
  [[nodiscard]] DSTL_FN Word decode(Word code) const {
    return (IsFloat ? code ^ (sign_everywhere(~code) | top_bit) : code) ^ flips;
  }

  /// Returns all ones if the top bit is set, and otherwise zero.
  DSTL_FN static Word sign_everywhere(Word bits) {
    return static_cast<std::make_signed_t<Word>>(bits) >> (sizeof(Word) * CHAR_BIT - 1);
  }
};

/// Returns the code under which `T`s ascend, or without `Ascending`, descend.
template <radix_sortable T, bool Ascending = true>
DSTL_FN constexpr number_code<word_of<T>, floating<T>> code_for() {
  using word = word_of<T>;
  constexpr word top_bit = number_code<word, false>::top_bit;
  if (floating<T>) return {Ascending ? word{0} : top_bit};
  return {static_cast<word>((std::is_signed_v<T> ? top_bit : 0) ^ (Ascending ? 0 : ~word{0}))};
}

/// Returns an integer that is in the same order as `value`, and is the same for both zeros.
template <radix_sortable T>
DSTL_FN auto rank_of_number(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    constexpr auto code = code_for<T>();
    const auto bits = same_bits<word_of<T>>(value);
    // Adding one to every negative number's code makes -0.0 equal to +0.0.
    return static_cast<word_of<T>>(code.encode(bits) - code.sign_everywhere(bits));
  }
}

}  // namespace dstl::detail
