// `split` and `strings`: make `string_view`s of the pieces of device text.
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
/// Pass `keep_empty` as the last argument of `split` to keep the empty pieces.
inline constexpr keep_empty_t keep_empty{};

namespace detail {

/// A selector that keeps the positions at which a piece starts or, if `finds_ends`, at which a
/// piece ends. Positions run from 0 to the text's size inclusive.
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
    // Use constant indices, because a variable index would move the table from registers to local
    // memory.
    const std::uint64_t bits = byte < 128 ? (byte < 64 ? separators[0] : separators[1])
                                          : (byte < 192 ? separators[2] : separators[3]);
    return (bits >> byte % 64 & 1U) != 0;
  }
};

/// Stores the start of a piece in the first pass, and completes the piece with its end in the
/// second.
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
/// Splits device text at every byte that occurs in `separators`, and returns the pieces in order.
/// The pieces refer to the original text. Empty pieces are left out unless `keep_empty` is passed,
/// in which case `n` separators produce `n + 1` pieces. The text is read three times.
///
/// @snippet doc/containers.cu word_count
inline constexpr detail::split_function split{};

/// `strings(rows) -> vector<string_view>`
///
/// Returns a `string_view` of each row of a `ragged_vector<char>`. The views are valid until the
/// container grows or is destroyed.
///
/// @snippet doc/containers.cu ragged
inline constexpr detail::strings_function strings{};

}  // namespace dstl
