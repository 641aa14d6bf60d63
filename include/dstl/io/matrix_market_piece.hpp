// Cuts a Matrix Market file into pieces of whole lines, each of which any thread can parse.
#pragma once

#include <exception>
#include <istream>
#include <vector>

#include <dstl/io/matrix_market_header.hpp>

namespace dstl::detail {

template <class T>
concept complex_number = std::is_class_v<T> && requires(const T& z) { z.imag(); };

class market_stream {
 public:
  /// Small enough that a piece and its entries stay in a core's cache.
  static constexpr std::size_t piece_bytes = std::size_t{1} << 18U;

  explicit market_stream(std::istream& in) : in_(in) {}

  [[nodiscard]] bool has_failed() const { return in_.bad(); }

  /// Gives false when there is no more text.
  bool read_into(std::string& text) {
    text = carried_;
    std::size_t cut = std::string::npos;
    while (cut == std::string::npos && in_) {
      const std::size_t start = text.size();
      text.resize(start + piece_bytes);
      in_.read(&text[start], piece_bytes);
      text.resize(start + static_cast<std::size_t>(in_.gcount()));
      // A CR at the very end may be half of a CRLF.
      std::string_view fresh = std::string_view(text).substr(start);
      if (fresh.ends_with('\r')) fresh.remove_suffix(1);
      const std::size_t last = fresh.find_last_of("\n\r");
      if (last != std::string::npos) cut = start + last + 1;
    }
    if (!in_) cut = in_.bad() ? text.find_last_of("\n\r") + 1 : text.size();
    carried_.assign(text, cut);
    text.resize(cut);
    if (std::exchange(is_at_start_, false) && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return !text.empty();
  }

 private:
  std::istream& in_;
  std::string carried_;  ///< The start of a line that the last piece left out.
  bool is_at_start_ = true;
};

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
    if (field == market_field::pattern) return T(1);
    if constexpr (complex_number<T>) {
      using part = typename T::value_type;
      const auto real = line.number<part>("a value");
      return {real, field == market_field::complex ? line.number<part>("an imaginary part") : 0};
    } else {
      return line.number<T>(std::is_integral_v<T> ? "an integer" : "a value");
    }
  }
};

}  // namespace dstl::detail
