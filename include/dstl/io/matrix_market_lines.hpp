// The lines, words and numbers of a Matrix Market file.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <istream>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>

namespace dstl {

/// A Matrix Market file that cannot be read. `what()` gives the line and the cause.
class matrix_market_error : public std::runtime_error {
 public:
  matrix_market_error(const std::string& source, std::size_t line, const std::string& cause)
      : std::runtime_error("dstl: " + source + "line " + std::to_string(line) + ": " + cause),
        line_(line) {}

  [[nodiscard]] std::size_t line() const noexcept { return line_; }

 private:
  std::size_t line_;
};

namespace detail {

class market_lines {
 public:
  /// `source` starts each error message.
  market_lines(std::istream& in, std::string source) : in_(in), source_(std::move(source)) {}

  [[noreturn]] void fail(const std::string& cause) const {
    throw matrix_market_error(source_, std::max<std::size_t>(number_, 1), cause);
  }

  /// Moves to the next line that is not blank, nor a comment unless those are wanted.
  bool next(bool wants_comments = false) {
    while (read_line()) {
      if (++number_ == 1 && rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
      skip_blanks();
      if (!rest_.empty() && (wants_comments || rest_.front() != '%')) return true;
    }
    if (in_.bad()) fail("it cannot be read");
    return false;
  }

  std::string_view word(const char* what) {
    if (rest_.empty()) fail(std::string(what) + " is missing");
    const std::string_view found = rest_.substr(0, rest_.find_first_of(blanks));
    rest_.remove_prefix(found.size());
    skip_blanks();
    return found;
  }

  /// The position of the next word, in any letter case, among `choices`.
  int one_of(const char* what, std::initializer_list<std::string_view> choices) {
    const std::string_view found = word(what);
    const auto same_letter = [](char given, char lower) {
      return (given >= 'A' && given <= 'Z' ? given - 'A' + 'a' : given) == lower;
    };
    const auto* match = std::ranges::find_if(choices, [&](std::string_view choice) {
      return std::ranges::equal(found, choice, same_letter);
    });
    if (match == choices.end()) fail(quoted(found) + " is not " + what);
    return static_cast<int>(match - choices.begin());
  }

  template <class T>
  T number(const char* what) {
    const std::string_view found = word(what);
    const char* first = found.data() + (found.starts_with('+') && !found.starts_with("+-") ? 1 : 0);
    const char* last = found.data() + found.size();
    T value{};
    const auto [end, error] = std::from_chars(first, last, value);
    if (end != last || error == std::errc::invalid_argument)
      fail(quoted(found) + " is not " + what);
    if constexpr (std::is_floating_point_v<T>) {
      // A number too close to zero for `T` is zero, as it is after any other conversion.
      long double wide = 1;
      if (error != std::errc{}) std::from_chars(first, last, wide);
      if (std::abs(wide) < 1) return static_cast<T>(wide);
    }
    if (error != std::errc{})
      fail(quoted(found) + " is out of range for " + what + " of this type");
    return value;
  }

  void require_end() const {
    if (!rest_.empty() && rest_.front() != '%') fail("the line goes on with " + quoted(rest_));
  }

 private:
  static constexpr std::string_view blanks = " \t\v\f";

  /// A line ends with LF, CRLF or CR.
  bool read_line() {
    if (unread_.empty()) {
      if (!std::getline(in_, text_)) return false;
      unread_ = text_;
    }
    rest_ = unread_.substr(0, unread_.find('\r'));
    unread_.remove_prefix(std::min(rest_.size() + 1, unread_.size()));
    return true;
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
  }

  static std::string quoted(std::string_view text) {
    std::string shown(text.substr(0, 40));
    std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
    return '\'' + shown +
           (text.starts_with(shown) ? "'" : "' (with ? for bytes outside printable ASCII)");
  }

  std::istream& in_;
  std::string source_;
  std::string text_;
  std::string_view unread_;
  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace detail
}  // namespace dstl
