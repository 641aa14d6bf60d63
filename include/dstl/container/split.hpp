// Cutting device text into `string_view`s.
#pragma once

#include <dstl/container/ragged_vector.hpp>
#include <dstl/container/string_view.hpp>
#include <dstl/iterator/sink.hpp>
#include <dstl/primitive/compact.hpp>

namespace dstl {

/// The type of `keep_empty`.
struct keep_empty_t {
  explicit keep_empty_t() = default;
};
/// Last in a call of `split`, keeps the pieces that have no text.
inline constexpr keep_empty_t keep_empty{};

namespace detail {

/// Keeps the positions, from 0 to the text's size, at which a piece starts; or at which one ends.
struct piece_edges {
  string_view text;
  std::uint64_t separators[4]{};
  bool keeps_empty = false;
  bool finds_ends = false;

  template <class In>
  DSTL_FN bool operator()(const In& /*positions*/, index i) const {
    return is_separator(finds_ends ? i : i - 1) &&
           (keeps_empty || !is_separator(finds_ends ? i - 1 : i));
  }

 private:
  [[nodiscard]] DSTL_FN bool is_separator(index i) const {
    if (i < 0 || i == static_cast<index>(text.size())) return true;
    const auto byte = static_cast<unsigned char>(text.data()[i]);
    // An index that is not a constant would move the table out of the registers.
    const std::uint64_t bits = byte < 128 ? (byte < 64 ? separators[0] : separators[1])
                                          : (byte < 192 ? separators[2] : separators[3]);
    return (bits >> byte % 64 & 1U) != 0;
  }
};

struct write_edge {
  string_view text;
  string_view* pieces;
  bool is_end;

  DSTL_FN void operator()(index piece, index position) const {
    const iterator_of<string_view> edge = text.begin() + position;
    const auto start = is_end ? pieces[piece].begin() : edge;
    assign(pieces[piece], string_view(start, static_cast<std::size_t>(edge - start)));
  }
};

struct text_of_row {
  template <class Row>
  DSTL_FN string_view operator()(const Row& row) const {
    return row;
  }
};

inline namespace DSTL_PER_COMPILER {

struct split_function {
  template <std::same_as<keep_empty_t>... Tag, class Device = device_executor>
  vector<string_view> operator()(string_view text, std::string_view separators,
                                 Tag... /*tag*/) const {
    require_kernels<Device>();
    piece_edges edges{text, {}, sizeof...(Tag) > 0};
    for (const unsigned char byte : separators)
      edges.separators[byte / 64] |= std::uint64_t{1} << byte % 64;

    const Device device;
    const index n = std::ssize(text) + 1;
    vector<string_view> pieces(static_cast<std::size_t>(count_kept(device, n, positions(), edges)),
                               no_init);
    for (const bool is_end : {false, true}) {
      edges.finds_ends = is_end;
      compact(device, n, positions(), sink_of<index>(write_edge{text, pieces.data(), is_end}),
              edges);
    }
    wait(device.stream);
    return pieces;
  }
  template <std::same_as<keep_empty_t>... Tag>
  vector<string_view> operator()(string_view text, char separator, Tag... tag) const {
    return (*this)(text, std::string_view(&separator, 1), tag...);
  }
};

struct strings_function {
  template <class Allocator>
    requires is_device_allocator_v<Allocator>
  vector<string_view> operator()(const ragged_vector<char, Allocator>& rows) const {
    vector<string_view> views(rows.size(), no_init);
    dstl::transform(rows, views, text_of_row{});
    return views;
  }
  template <class Allocator>
  void operator()(const ragged_vector<char, Allocator>&& temporary) const = delete;
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `split(text, separators[, keep_empty]) -> vector<string_view>`
///
/// The pieces of device text between any of the bytes in `separators`, in order. They refer to the
/// text. Empty ones are left out unless `keep_empty` follows, when `n` separators give `n + 1`
/// pieces. It reads the text three times.
///
/// @snippet doc/containers.cu word_count
inline constexpr detail::split_function split{};

/// `strings(rows) -> vector<string_view>`
///
/// A view of each row of a `ragged_vector<char>`. They last until it grows or ends.
///
/// @snippet doc/containers.cu ragged
inline constexpr detail::strings_function strings{};

}  // namespace dstl
