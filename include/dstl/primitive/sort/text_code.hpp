// Gives each string a 64-bit code, such that a lesser code means a lesser string.
//
// The first bytes would make a poor code, because real strings share prefixes. So the code places a
// string among a sorted sample, called the splitters, and then continues from where the string
// differs from the nearer of its two neighbours there. From the highest bits down, it holds:
//
//   12 bits   the number of splitters that are not greater than the string
//    9 bits   which neighbour shares more bytes with the string, and how many
//   40 bits   the next five bytes
//    3 bits   the number of bytes that follow the shared ones, or 6 if there are more than five
#pragma once

#include <dstl/simt/intrinsics.hpp>
#include <dstl/utility/bisect.hpp>
#include <dstl/utility/device_size.hpp>
#include <dstl/utility/text.hpp>

namespace dstl::detail {

template <class Text>
DSTL_FN local_text text_in(const Text& text) {
  return {text.data(), text.size()};
}

/// Strings compare as their sequences of digits do. A digit holds seven bytes, and then a byte with
/// the number of them that exist, or 8 if more follow.
struct text_digits {
  static constexpr unsigned bytes = 7;
  /// Only this many digits of a splitter are kept, so that a count of shared bytes fits the code.
  static constexpr int most = 36;

  DSTL_FN static std::uint64_t of(local_text text, int depth) {
    const std::size_t at = std::size_t{bytes} * depth;
    if (at >= text.size) return 0;
    return text.bytes_at<bytes>(at) << 8U | smaller(static_cast<index>(text.size - at), bytes + 1);
  }
  DSTL_FN static int length(std::uint64_t digit) { return static_cast<int>(digit & 0xffU); }

  /// Returns the number of bytes with which two different digits both start.
  __device__ static int shared(std::uint64_t a, std::uint64_t b) {
    return ::min(__clzll(static_cast<long long>(a ^ b)) / 8, ::min(length(a), length(b)));
  }
};

/// The digits of some strings, with a row for each depth. For `code_of`, they must be sorted.
struct text_splitters {
  static constexpr int most = 4095;
  std::uint64_t* digits;
  device_size count;

  [[nodiscard]] DSTL_FN std::uint64_t* row(int depth) const { return digits + depth * count.most; }

  /// Compares two of the strings, and breaks a tie by their positions.
  [[nodiscard]] DSTL_FN bool comes_before(index a, index b) const {
    for (int depth = 0; depth < text_digits::most; ++depth) {
      const std::uint64_t own = row(depth)[a];
      if (own != row(depth)[b]) return row(depth)[b] > own;
      if (text_digits::length(own) <= digit_bytes) break;
    }
    return a < b;
  }

  /// Returns whether all strings that have this code are equal.
  DSTL_FN static bool is_complete(std::uint64_t code) { return code % 8 <= kept_bytes; }

  [[nodiscard]] __device__ std::uint64_t code_of(local_text text) const {
    // The splitters in `[low, high)` have the same digits as the text so far.
    int low = 0;
    auto high = static_cast<int>(count.settled());
    for (int depth = 0; depth < text_digits::most; ++depth) {
      const std::uint64_t own = text_digits::of(text, depth);
      const std::uint64_t* theirs = row(depth);
      const int at = theirs[low] == own
                         ? low
                         : detail::bisect(low, high, [&](int i) { return theirs[i] < own; });
      if (at == high || theirs[at] != own) {
        const int below = at > low ? text_digits::shared(own, theirs[at - 1]) : -1;
        const int above = at < high ? text_digits::shared(own, theirs[at]) : -1;
        const int shared = depth * digit_bytes + ::max(below, above);
        return code(at, below >= above ? deepest - shared : deepest + 1 + shared, text, shared);
      }
      low = at;
      if (theirs[high - 1] != own)
        high = detail::bisect(low, high, [&](int i) { return theirs[i] == own; });
      if (text_digits::length(own) <= digit_bytes) return code(high, 0, text, text.size);
    }
    return code(high, 0, text, deepest);
  }

 private:
  static constexpr int digit_bytes = text_digits::bytes;
  static constexpr int deepest = text_digits::most * digit_bytes;
  static constexpr unsigned kept_bytes = 5;

  __device__ static std::uint64_t code(std::uint64_t bin, unsigned nearness, local_text text,
                                       std::size_t shared) {
    return bin << 52U | std::uint64_t{nearness} << 43U | text.bytes_at<kept_bytes>(shared) << 3U |
           smaller(static_cast<index>(text.size - shared), kept_bytes + 1);
  }
};

}  // namespace dstl::detail
