// Cuts a Matrix Market file into pieces of whole lines, each of which any thread can parse.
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

class market_stream {
 public:
  /// Small enough that a piece and its entries stay in a core's cache.
  static constexpr std::size_t piece_bytes = std::size_t{1} << 18U;

  explicit market_stream(std::istream& in) : in_(in) {
    constexpr int gzip_first_byte = 0x1f;
    if (in.peek() == gzip_first_byte) gzip_.emplace(in);
  }

  /// Why the text stopped early, or null.
  [[nodiscard]] const char* failure() const {
    if (in_.bad()) return "it cannot be read";
    return gzip_ ? gzip_->failure() : nullptr;
  }
  /// Whether the text has ended in a line of numbers with no newline.
  [[nodiscard]] bool ends_in_mid_line() const { return ends_in_mid_line_; }

  /// Gives false when there is no more text.
  bool read_into(std::string& text) {
    text = carried_;
    std::size_t cut = std::string::npos;
    while (cut == std::string::npos && has_more_) {
      const std::size_t start = text.size();
      text.resize(start + piece_bytes);
      text.resize(start + read_bytes(&text[start]));
      has_more_ = text.size() == start + piece_bytes;
      // A CR at the very end may be half of a CRLF.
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
  std::string carried_;  ///< The start of a line that the last piece left out.
  bool is_at_start_ = true;
  bool has_more_ = true;
  bool ends_in_mid_line_ = false;
};

}  // namespace DSTL_PER_ZLIB

template <class T, class Index>
struct market_piece {
  /// An array's entries have no row or column yet.
  struct entry {
    Index row;
    Index column;
    T value;
    std::size_t line;
  };

  std::string text;
  std::vector<entry> entries;
  std::size_t line_count = 0;
  /// What stopped `parse` after `entries`, for the thread that knows the lines before this piece.
  std::exception_ptr failure;

  /// Inlined, `std::from_chars` need not allow for every base.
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
