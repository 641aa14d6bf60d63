// Splits a Matrix Market file into pieces of whole lines, so that threads can parse the pieces
// independently.
#pragma once

#include <exception>
#include <istream>
#include <optional>
#include <vector>

#include <dstl/io/gzip.hpp>
#include <dstl/io/matrix_market_header.hpp>
#include <dstl/sparse/tally.hpp>

namespace dstl::detail {

inline namespace DSTL_PER_ZLIB {

/// Reads a plain or gzipped stream one piece at a time.
class market_stream {
 public:
  /// Pieces are small enough that one piece and its parsed entries fit in a core's cache.
  static constexpr std::size_t piece_bytes = std::size_t{1} << 18U;

  explicit market_stream(std::istream& in) : in_(in) {
    constexpr int gzip_first_byte = 0x1f;
    if (in.peek() == gzip_first_byte) gzip_.emplace(in);
  }

  /// Returns the reason that reading stopped early, or null if it did not.
  [[nodiscard]] const char* failure() const {
    if (in_.bad()) return "it cannot be read";
    return gzip_ ? gzip_->failure() : nullptr;
  }
  /// Returns true if the input ended with a line of data that has no newline.
  [[nodiscard]] bool ends_in_mid_line() const { return ends_in_mid_line_; }

  /// Replaces `text` with the next piece. Returns false if there is no more input.
  bool read_into(std::string& text) {
    text = carried_;
    std::size_t cut = std::string::npos;
    while (cut == std::string::npos && has_more_) {
      const std::size_t start = text.size();
      text.resize(start + piece_bytes);
      text.resize(start + read_bytes(&text[start]));
      has_more_ = text.size() == start + piece_bytes;
      // Do not cut after a CR at the very end, because it may be the first half of a CRLF.
      std::string_view fresh = std::string_view(text).substr(start);
      if (fresh.ends_with('\r')) fresh.remove_suffix(1);
      const std::size_t last = fresh.find_last_of("\n\r");
      if (last != std::string::npos) cut = start + last + 1;
    }
    if (!has_more_) {
      cut = text.find_last_of("\n\r") + 1;
      if (market_lines(std::string_view(text).substr(cut)).next()) ends_in_mid_line_ = true;
      if (failure() == nullptr) cut = text.size();
    }
    carried_.assign(text, cut);
    text.resize(cut);
    if (std::exchange(is_at_start_, false) && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return !text.empty();
  }

 private:
  std::size_t read_bytes(char* to) {
    if (gzip_) return gzip_->read(to, piece_bytes);
    return static_cast<std::size_t>(in_.read(to, piece_bytes).gcount());
  }

  std::istream& in_;
  std::optional<gzip_reader> gzip_;
  std::string carried_;  ///< The incomplete line left over from the previous piece.
  bool is_at_start_ = true;
  bool has_more_ = true;
  bool ends_in_mid_line_ = false;
};

}  // namespace DSTL_PER_ZLIB

/// One piece of a file's text, and the entries parsed from it.
template <class T, class Index>
struct market_piece {
  /// One parsed entry. In the array format, `row` and `column` are 0, because the position depends
  /// on the earlier pieces.
  struct entry {
    Index row;
    Index column;
    T value;
    std::size_t line;
  };

  std::string text;
  std::vector<entry> entries;
  std::size_t line_count = 0;
  /// The exception that stopped `parse` after the last of `entries`, if any. The reader rethrows it
  /// later, when it knows how many lines come before this piece.
  std::exception_ptr failure;

  /// Parses `text` into `entries`. `flatten` inlines `std::from_chars`, so that the compiler can
  /// drop the code for bases other than 10.
  [[gnu::flatten]] void parse(const market_header& header) noexcept {
    entries.clear();
    failure = nullptr;
    market_lines lines(text);
    try {
      while (lines.next()) {
        const Index row = header.is_array ? 0 : read_index(lines, "a row", header.height);
        const Index column = header.is_array ? 0 : read_index(lines, "a column", header.width);
        const T value = read_value(lines, header.field);
        lines.require_end();
        entries.push_back({row, column, value, lines.line()});
      }
    } catch (...) {
      failure = std::current_exception();
    }
    line_count = lines.line();
  }

 private:
  static Index read_index(market_lines& line, const char* what, index extent) {
    const auto given = line.number<index>(what);
    if (given < 1 || given > extent)
      line.fail(std::to_string(given) + " is out of range for " + what + ", 1 to " +
                std::to_string(extent));
    return static_cast<Index>(given - 1);
  }

  static T read_value(market_lines& line, market_field field) {
    if (field == market_field::pattern) return convert<T>(1);
    if constexpr (complex_number<T>) {
      using part = typename T::value_type;
      const auto real = line.number<part>("a value");
      return {real, field == market_field::complex ? line.number<part>("an imaginary part") : 0};
    } else if constexpr (half_precision<T>) {
      const auto given = line.number<double>("a value");
      const T value = convert<T>(given);
      if (std::isfinite(given) && !std::isfinite(widened(value)))
        line.fail("this value is out of range for a 16-bit float");
      return value;
    } else {
      return line.number<T>(std::is_integral_v<T> ? "an integer" : "a value");
    }
  }
};

}  // namespace dstl::detail
