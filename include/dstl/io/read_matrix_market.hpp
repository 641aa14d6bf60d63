// Reads dense and sparse matrices from Matrix Market files.
#pragma once

#include <atomic>
#include <cerrno>
#include <fstream>
#include <map>
#include <string>
#include <system_error>
#include <tuple>
#include <vector>

#include <dstl/io/matrix_market_piece.hpp>
#include <dstl/runtime/threads.hpp>
#include <dstl/sparse/sparse_matrix.hpp>

namespace dstl {
namespace detail {

/// A string or a `std::filesystem::path`. The path type is not named here, because its header is
/// slow to compile. A path needs its own test, because on Windows it does not convert to
/// `std::string`.
template <class P>
concept file_path = std::is_constructible_v<std::string, const P&> ||
                    requires(const P& path) { std::string(path.string()); };

template <file_path P>
std::string name_of_file(const P& path) {
  if constexpr (std::is_constructible_v<std::string, const P&>) {
    return static_cast<std::string>(path);
  } else {
    return path.string();
  }
}

/// A sparse matrix, or a container with two axes.
template <class M>
concept market_matrix = sparse<M> || (two_axes<M> && requires { typename M::allocator_type; });

template <class Matrix>
struct index_type_of : std::type_identity<index> {};
template <sparse Matrix>
struct index_type_of<Matrix> : std::type_identity<typename Matrix::index_type> {};

/// Recognises an archive or an unsupported encoding from a file's first bytes. Returns a
/// description of it for an error message, or null.
inline const char* wrapping_of(std::string_view text) {
  struct sign {
    std::size_t offset;
    std::string_view bytes;
    const char* name;
  };
  for (const auto& [offset, bytes, name] :
       {sign{257, "ustar", "a tar archive"}, sign{0, "PK\3\4", "a zip archive"},
        sign{0, "\xFF\xFE", "UTF-16 text"}, sign{0, "\xFE\xFF", "UTF-16 text"}}) {
    if (text.substr(std::min(offset, text.size())).starts_with(bytes)) return name;
  }
  return nullptr;
}

inline namespace DSTL_PER_ZLIB {

/// Reads one Matrix Market file. Memory is allocated as entries arrive, so a false entry count in
/// the header cannot cause a huge allocation. Several threads parse pieces of the file, but one
/// thread collects their entries in order, so the error that is reported is the first in the file.
template <class Matrix>
class market_reader {
  using T = typename Matrix::value_type;
  using Index = typename index_type_of<Matrix>::type;
  using piece = market_piece<T, Index>;
  using symmetry = market_symmetry;
  static constexpr auto largest = static_cast<index>(
      std::min<std::uintmax_t>(std::numeric_limits<Index>::max(), largest_index));

 public:
  /// Reads and checks the whole file. `source` is the prefix for every error message.
  market_reader(std::istream& in, std::string source) : stream_(in), source_(std::move(source)) {
    try {
      piece first;
      read_header(first.text);
      first.parse(header_);
      take(first);
      read_in_parallel();
    } catch (const market_fault& fault) {
      fail(lines_before_ + fault.line, fault.cause);
    }
    if (!is_complete())
      fail_at_end("it ends after " + std::to_string(taken_) +
                  " entries, and the header says there are more");
    refuse_mirrored_pairs();
    if (stream_.failure() != nullptr || (promises_newline_ && stream_.ends_in_mid_line()))
      fail_at_end("it is cut short: dstl wrote it with a last newline; if it is whole, add one");
  }

  [[nodiscard]] Matrix build() && {
    try {
      if constexpr (sparse<Matrix>) {
        return sparse_access::from_entries<Matrix>(header_.height, header_.width,
                                                   std::move(entries_));
      } else {
        return build_dense();
      }
    } catch (const sum_overflow& overflow) {
      fail_at_end(overflow.as_in_a_file());
    }
  }

 private:
  [[nodiscard]] host_matrix<T> build_dense() const {
    host_matrix<T> m(static_cast<std::size_t>(header_.height),
                     static_cast<std::size_t>(header_.width));
    const auto& [rows, columns, values] = entries_;
    std::map<std::pair<index, index>, index> overflows;
    for (std::size_t i = 0; i < values.size(); ++i) {
      T& element = m(rows[i], columns[i]);
      tally<T> total{values[i]};
      if (!header_.is_array) total = total + tally<T>{element};
      element = total.sum;
      if (total.overflows != 0) overflows[{rows[i], columns[i]}] += total.overflows;
    }
    for (const auto& [place, count] : overflows) {
      if (count != 0) throw sum_overflow(place.first, place.second);
    }
    return m;
  }

  [[noreturn]] void fail(std::size_t line, const std::string& cause) const {
    throw matrix_market_error(source_, std::max<std::size_t>(line, 1), cause);
  }
  [[noreturn]] void fail_at_end(const std::string& cause) const {
    fail(lines_before_, stream_.failure() != nullptr ? stream_.failure() : cause);
  }

  /// Reads the header, and leaves in `text` the rest of the piece in which the header ends.
  void read_header(std::string& text) {
    market_lines lines({});
    const auto find_line = [&](const char* otherwise) {
      while (!lines.next(true)) {
        lines_before_ += lines.line();
        if (!stream_.read_into(text)) fail_at_end(otherwise);
        lines = market_lines(text);
      }
    };
    find_line("it is empty");
    if (const char* wrapping = wrapping_of(text); wrapping && !lines.rest().starts_with('%'))
      lines.fail(std::string("it is ") + wrapping + "; give the .mtx file itself, as plain text");
    header_.read_banner(lines, complex_number<T>);
    do {
      find_line("it ends before the line of sizes");
      if (lines.rest().starts_with(market_promise)) promises_newline_ = true;
    } while (lines.rest().starts_with('%'));
    header_.read_sizes(lines, largest);
    lines_before_ += lines.line();
    text.erase(0, text.size() - lines.bytes_left());
    array_row_ = header_.top_of(0);
  }

  /// Reads the rest of the file in batches of pieces. While the helper threads parse one batch,
  /// this thread collects the entries of the previous batch and reads the next.
  void read_in_parallel() {
    constexpr std::size_t pieces_per_thread = 8;
    const auto helpers = static_cast<std::size_t>(helper_count());
    std::vector<piece> current((helpers + 1) * pieces_per_thread);
    std::vector<piece> other(current.size());
    const auto fill = [&](std::vector<piece>& batch) {
      std::size_t filled = 0;
      while (filled < batch.size() && stream_.read_into(batch[filled].text)) ++filled;
      return filled;
    };
    for (std::size_t count = fill(current), parsed = 0; count + parsed > 0; current.swap(other)) {
      std::atomic<std::size_t> next = 0;
      auto parse = [&, count] {
        for (std::size_t i = next++; i < count; i = next++) current[i].parse(header_);
      };
      helper_thread threads[most_helpers];
      for (std::size_t i = 0; i < std::min(helpers, count); ++i) threads[i].start(parse);
      for (std::size_t i = 0; i < parsed; ++i) take(other[i]);
      parsed = std::exchange(count, fill(other));
      parse();
    }
  }

  [[nodiscard]] bool is_complete() const {
    if (!header_.is_array) return taken_ == header_.entries;
    return array_column_ == header_.width || array_row_ >= header_.height;
  }

  /// Checks and stores a parsed piece's entries, and rethrows any error from parsing it.
  void take(const piece& parsed) {
    make_room(std::ssize(parsed.entries) * (header_.symmetry == symmetry::general ? 1 : 2));
    for (const auto& [row, column, value, line] : parsed.entries) {
      require_more(lines_before_ + line);
      ++taken_;
      if (header_.is_array) {
        take_from_array(value, lines_before_ + line);
      } else if (header_.symmetry == symmetry::general) {
        store(row, column, value, lines_before_ + line);
      } else {
        take_at(row, column, value, lines_before_ + line);
      }
    }
    resize(stored_);
    if (parsed.failure) {
      require_more(lines_before_ + parsed.line_count);
      std::rethrow_exception(parsed.failure);
    }
    lines_before_ += parsed.line_count;
  }

  /// Throws if the file has already supplied all the entries that its header declares.
  void require_more(std::size_t line) const {
    if (!is_complete()) return;
    refuse_mirrored_pairs();
    fail(line, "there are more entries than the header says");
  }

  static bool is_nonzero(const T& value) { return widened(value) != widened_t<T>(); }

  void take_from_array(const T& value, std::size_t line) {
    if (!sparse<Matrix> || is_nonzero(value)) take_at(array_row_, array_column_, value, line);
    if (++array_row_ == header_.height) array_row_ = header_.top_of(++array_column_);
  }

  /// Stores an entry, and also its mirror image if the matrix has symmetry.
  void take_at(index row, index column, const T& value, std::size_t line) {
    if (header_.symmetry == symmetry::skew && row == column && is_nonzero(value))
      fail(line, "a skew-symmetric matrix has zeros on its diagonal");
    if constexpr (complex_number<T>) {
      if (header_.symmetry == symmetry::hermitian && row == column && value.imag() != 0)
        fail(line, "a Hermitian matrix has real numbers on its diagonal");
    }
    store(row, column, value, line);
    if (header_.symmetry == symmetry::general || row == column) return;
    store(column, row, mirrored(value, line), line);
    (row > column ? has_lower_ : has_upper_) = true;
    if (!header_.is_array) mirrored_lines_.push_back(line);
  }

  /// Throws if a file with symmetry lists both an entry and its mirror image. Each entry already
  /// implies its image, so listing both would double the values.
  void refuse_mirrored_pairs() const {
    if (!has_lower_ || !has_upper_) return;
    // For each entry off the diagonal: its position mirrored into the lower triangle, its line
    // number, and whether the file listed it in the lower triangle.
    std::vector<std::tuple<std::pair<Index, Index>, std::size_t, bool>> listed;
    listed.reserve(mirrored_lines_.size());
    for (std::size_t i = 0; stored_ > static_cast<index>(i); ++i) {
      if (entries_.rows[i] == entries_.columns[i]) continue;
      listed.emplace_back(std::pair(std::max(entries_.rows[i], entries_.columns[i]),
                                    std::min(entries_.rows[i], entries_.columns[i])),
                          mirrored_lines_[listed.size()], entries_.rows[i] > entries_.columns[i]);
      ++i;  // Skip the mirror image that the reader added.
    }
    std::sort(listed.begin(), listed.end());
    std::size_t first_line = SIZE_MAX;
    std::size_t image_line = 0;
    for (std::size_t i = 1; listed.size() > i; ++i) {
      const auto& [place, line, is_lower] = listed[i];
      const auto& [place_before, line_before, was_lower] = listed[i - 1];
      if (place != place_before || is_lower == was_lower || line > first_line) continue;
      first_line = line;
      image_line = line_before;
    }
    if (image_line == 0) return;
    fail(first_line,
         "this entry mirrors the one on line " + std::to_string(image_line) +
             "; with symmetry, list only one of the two, or else make the banner say 'general'");
  }

  [[nodiscard]] T mirrored(const T& value, std::size_t line) const {
    if constexpr (complex_number<T>) {
      if (header_.symmetry == symmetry::hermitian) return {value.real(), -value.imag()};
    }
    if (header_.symmetry != symmetry::skew) return value;
    if constexpr (std::is_integral_v<T>) {
      if (std::is_signed_v<T> ? value == std::numeric_limits<T>::min() : value != 0)
        fail(line, "this value's negative is not one of the matrix's integers");
    }
    return convert<T>(-widened(value));
  }

  /// Makes room for `more` entries. Once a sixteenth of the header's count has been read, the count
  /// is trusted and room is reserved for all of it, which avoids most reallocation.
  void make_room(index more) {
    const index promised = header_.symmetry == symmetry::general
                               ? header_.entries
                               : smaller(header_.entries, largest / 2) * 2;
    // A false count can then reserve room for only this many entries for each one that was read.
    constexpr index trusted_per_entry_read = 16;
    if (taken_ >= header_.entries / trusted_per_entry_read && promised > stored_ + more)
      resize(promised);
    resize(stored_ + more);
  }
  void resize(index n) {
    entries_.rows.resize(static_cast<std::size_t>(n), no_init);
    entries_.columns.resize(static_cast<std::size_t>(n), no_init);
    entries_.values.resize(static_cast<std::size_t>(n), no_init);
  }

  void store(index row, index column, const T& value, std::size_t line) {
    if (stored_ == largest) fail(line, "the number of entries overflows the index type");
    entries_.rows.data()[stored_] = static_cast<Index>(row);
    entries_.columns.data()[stored_] = static_cast<Index>(column);
    entries_.values.data()[stored_++] = value;
  }

  market_stream stream_;
  std::string source_;
  market_header header_;
  std::size_t lines_before_ = 0;  ///< The number of lines before the current piece.
  index taken_ = 0;
  index array_row_ = 0;
  index array_column_ = 0;
  entry_arrays<T, Index, std::allocator<T>> entries_;
  index stored_ = 0;
  std::vector<std::size_t> mirrored_lines_;  ///< The line number of each entry that was mirrored.
  bool has_lower_ = false;
  bool has_upper_ = false;
  bool promises_newline_ = false;
};

}  // namespace DSTL_PER_ZLIB
}  // namespace detail

inline namespace DSTL_PER_ZLIB {

/// Reads a Matrix Market file into a dense, COO or CSR matrix, in host or device memory. The file
/// may have any format, field and symmetry, and may be gzipped. Repeated entries are summed. Throws
/// `matrix_market_error` if the file is invalid.
///
/// @snippet doc/types.cu matrix_market
template <detail::market_matrix Matrix, class Stream>
  requires std::derived_from<std::remove_cvref_t<Stream>, std::istream>
Matrix read_matrix_market(Stream&& in) {
  return detail::market_reader<Matrix>(in, "Matrix Market ").build();
}

/// Reads a matrix from the file at `path`. Throws `std::system_error` if the file cannot be opened.
template <detail::market_matrix Matrix>
Matrix read_matrix_market(const detail::file_path auto& path) {
  const auto name = detail::name_of_file(path);
  std::ifstream file(name, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "dstl: cannot open " + name);
  return detail::market_reader<Matrix>(file, name + ", ").build();
}

}  // namespace DSTL_PER_ZLIB
}  // namespace dstl
