// `split`, `lines` and `strings`: make `string_view`s of the pieces of device text.
#pragma once

#include <dstl/container/ragged_vector.hpp>
#include <dstl/container/split_at_sequence.hpp>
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

/// A sequence of bytes at which `split` cuts a text, as a whole.
///
/// @snippet doc/more_containers.cu lines
class separator {
 public:
  /// Copies host text. Throws `std::invalid_argument` if it is empty.
  explicit separator(std::string_view bytes) : bytes_(bytes) {
    if (bytes.empty()) throw std::invalid_argument("dstl: a separator cannot be empty");
  }
  /// Returns the sequence.
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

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

/// Works like `piece_edges`, for lines.
struct line_edges {
  string_view text;
  bool finds_ends = false;

  template <class In>
  DSTL_FN bool operator()(const In& /*positions*/, index i) const {
    const bool is_past_end = i == static_cast<index>(text.size());
    if (!finds_ends) return !is_past_end && (i == 0 || holds(i - 1, '\n'));
    if (is_past_end) return i > 0 && !holds(i - 1, '\n');
    return holds(i, '\n') ? !holds(i - 1, '\r') : holds(i, '\r') && holds(i + 1, '\n');
  }

 private:
  [[nodiscard]] DSTL_FN bool holds(index i, char letter) const {
    return i >= 0 && static_cast<index>(text.size()) > i && text.data()[i] == letter;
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

/// Returns the pieces of `edges.text` whose starts and ends `edges` selects.
template <class Device, class Edges>
vector<string_view> pieces_at(Edges edges) {
  require_kernels<Device>();
  const Device device;
  const index n = std::ssize(edges.text) + 1;
  vector<string_view> pieces(static_cast<std::size_t>(count_kept(device, n, positions(), edges)),
                             no_init);
  for (const bool is_end : {false, true}) {
    edges.finds_ends = is_end;
    compact(device, n, positions(), sink_of<index>(write_edge{edges.text, pieces.data(), is_end}),
            edges);
  }
  wait(device.stream);
  return pieces;
}

struct split_function {
  template <std::same_as<keep_empty_t>... Tag, class Device = device_executor>
  vector<string_view> operator()(string_view text, std::string_view separators,
                                 Tag... /*tag*/) const {
    piece_edges edges{text, {}, sizeof...(Tag) > 0};
    for (const unsigned char byte : separators)
      edges.separators[byte / 64] |= std::uint64_t{1} << byte % 64;
    return pieces_at<Device>(edges);
  }
  template <std::same_as<keep_empty_t>... Tag>
  vector<string_view> operator()(string_view text, char byte, Tag... tag) const {
    return (*this)(text, std::string_view(&byte, 1), tag...);
  }
  template <std::same_as<keep_empty_t>... Tag, class Device = device_executor>
  vector<string_view> operator()(string_view text, const separator& whole, Tag... /*tag*/) const {
    require_kernels<Device>();
    const Device device;
    const index length = std::ssize(whole.bytes());
    const auto sought = scratch<char>(device, length);
    copy_and_wait(sought.data(), whole.bytes().data(), length);

    const starts_occurrence occurs{text, {sought.data(), sought.size()}};
    const index n = larger(std::ssize(text) - length + 1, 0);
    const auto starts = scratch<index>(device, count_kept(device, n, positions(), occurs));
    const index found = compact(device, n, positions(), starts.data(), occurs);
    const index count = drop_overlaps(device, starts.data(), found, length);

    const auto all = tabulated(piece_between{text, {starts.data(), count, length}});
    const keep_if<is_wanted_piece> wanted{{sizeof...(Tag) > 0}};
    vector<string_view> pieces(static_cast<std::size_t>(count_kept(device, count + 1, all, wanted)),
                               no_init);
    compact(device, count + 1, all, pieces.data(), wanted);
    wait(device.stream);
    return pieces;
  }
};

struct lines_function {
  template <class Device = device_executor>
  vector<string_view> operator()(string_view text) const {
    return pieces_at<Device>(line_edges{text});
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
/// To split at a whole sequence of bytes, pass a `dstl::separator` as `separators`. If its
/// occurrences overlap, they are taken from the left, as repeated calls of `find` would take them.
///
/// @snippet doc/containers.cu word_count
inline constexpr detail::split_function split{};

/// `lines(text) -> vector<string_view>`
///
/// Returns the lines of device text, without their endings. A line ends with LF or CRLF, and the
/// last line needs no ending. Blank lines are kept. The lines refer to the original text, which is
/// read three times.
///
/// @snippet doc/more_containers.cu lines
inline constexpr detail::lines_function lines{};

/// `strings(rows) -> vector<string_view>`
///
/// Returns a `string_view` of each row of a `ragged_vector<char>`. The views are valid until the
/// container grows or is destroyed.
///
/// @snippet doc/containers.cu ragged
inline constexpr detail::strings_function strings{};

}  // namespace dstl
