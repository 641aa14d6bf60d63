// Maps numbers to unsigned words, called codes, that have the same order. Every sort and every
// NaN-aware comparison uses this mapping, so they all agree on where a NaN or a zero belongs.
#pragma once

#include <climits>

#include <dstl/utility/storage.hpp>

namespace dstl::detail {

/// A number type of at most 8 bytes.
template <class T>
concept radix_sortable = number<T> && sizeof(T) <= 8;

/// Converts between the bits of a number and its code. The signedness and the sort direction are
/// stored in `flips` rather than in the type, so that one kernel serves all four combinations.
template <class Word, bool IsFloat>
struct number_code {
  static constexpr Word top_bit = Word{1} << (sizeof(Word) * CHAR_BIT - 1);

  Word flips;

  /// Returns the code for `bits`. A float is stored as a sign and a magnitude, so all the bits of a
  /// negative float are inverted.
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

/// Returns the encoding that puts `T`s in ascending order, or in descending order if `Ascending` is
/// false.
template <radix_sortable T, bool Ascending = true>
DSTL_FN constexpr number_code<word_of<T>, floating<T>> code_for() {
  using word = word_of<T>;
  constexpr word top_bit = number_code<word, false>::top_bit;
  if (floating<T>) return {Ascending ? word{0} : top_bit};
  return {static_cast<word>((std::is_signed_v<T> ? top_bit : 0) ^ (Ascending ? 0 : ~word{0}))};
}

/// Returns an integer that orders in the same way as `value`. -0.0 and +0.0 have the same result.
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
