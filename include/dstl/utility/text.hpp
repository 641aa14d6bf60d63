// Reads and compares text eight bytes at a time.
#pragma once

#include <string_view>

#include <dstl/utility/integer.hpp>

namespace dstl {

class string_view;

namespace detail {

/// Text that the running code can read directly: host memory on the host, and device memory in a
/// kernel.
struct local_text {
  const char* data;
  std::size_t size;

  /// Returns the `Count` bytes from position `at` as a number, with the first byte highest. Bytes
  /// past the end are not read, and count as zeros.
  template <unsigned Count = 8>
  [[nodiscard]] DSTL_FN std::uint64_t bytes_at(std::size_t at) const {
    const std::size_t left = size - at;
#ifdef __CUDA_ARCH__
    // Three aligned words hold the bytes, and one instruction both shifts and reverses four of
    // them.
    const auto past = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(data + at) % 4);
    if (left + past >= 12) {
      const auto* words = reinterpret_cast<const unsigned*>(data + at - past);
      const unsigned choice = 0x0123 + 0x1111 * past;
      return (std::uint64_t{__byte_perm(words[0], words[1], choice)} << 32U |
              __byte_perm(words[1], words[2], choice)) >>
             8 * (8 - Count);
    }
#endif
    std::uint64_t bytes = 0;
    DSTL_UNROLL
    for (unsigned i = 0; i != Count; ++i)
      bytes = bytes << 8U | (left > i ? static_cast<unsigned char>(data[at + i]) : 0U);
    return bytes;
  }

  /// Compares the eight bytes from position `at`, which must be inside both texts.
  [[nodiscard]] DSTL_FN int compare_at(local_text other, std::size_t at) const {
    const std::uint64_t own = bytes_at(at);
    const std::uint64_t theirs = other.bytes_at(at);
    return own == theirs ? 0 : (theirs > own ? -1 : 1);
  }
  [[nodiscard]] DSTL_FN int compare_sizes(local_text other) const {
    return size == other.size ? 0 : (other.size > size ? -1 : 1);
  }
  [[nodiscard]] DSTL_FN int compare(local_text other) const {
    for (std::size_t at = 0; size > at && other.size > at; at += 8) {
      if (const int side = compare_at(other, at); side != 0) return side;
    }
    return compare_sizes(other);
  }

  [[nodiscard]] DSTL_FN std::size_t find(local_text part, std::size_t from) const {
    for (; from <= size && part.size <= size - from; ++from) {
      if (part.size > 0 && data[from] != *part.data) continue;
      if (local_text{data + from, part.size}.compare(part) == 0) return from;
    }
    return std::string_view::npos;
  }
};

}  // namespace detail
}  // namespace dstl
