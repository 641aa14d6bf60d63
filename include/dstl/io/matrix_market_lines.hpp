// Splits the text of a Matrix Market file into lines, words and numbers.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace dstl {

/// Thrown when a Matrix Market file cannot be read. `what()` states the line number and the cause.
class matrix_market_error : public std::runtime_error {
 public:
  matrix_market_error(const std::string& source, std::size_t line, const std::string& cause)
      : std::runtime_error("dstl: " + source + "line " + std::to_string(line) + ": " + cause),
        line_(line) {}

  /// Returns the number of the line with the error, counting from 1.
  [[nodiscard]] std::size_t line() const noexcept { return line_; }

 private:
  std::size_t line_;
};

namespace detail {

/// An exact decimal number, whose magnitude is `digits` times ten to the power `exponent`.
struct decimal {
  std::string digits;  ///< Has no leading or trailing zeros, so it is empty for the number 0.
  std::int64_t exponent = 0;
  bool is_negative;

  /// Parses `text`, which must be a finite number in the syntax that `std::from_chars` accepts for
  /// a `double`. The number may be outside the range of `double`.
  explicit decimal(std::string_view text) : is_negative(text.starts_with('-')) {
    if (const auto mark = text.find_first_of("eE"); mark != std::string_view::npos) {
      const char* first = &text[mark + (text[mark + 1] == '+' ? 2 : 1)];
      // Start with the extreme value, which `from_chars` leaves in place if the exponent overflows.
      int power = *first == '-' ? INT32_MIN : INT32_MAX;
      std::from_chars(first, text.data() + text.size(), power);
      exponent = power;
      text = text.substr(0, mark);
    }
    digits = text.substr(is_negative ? 1 : 0);
    if (const auto point = digits.find('.'); point != std::string::npos) {
      digits.erase(point, 1);
      exponent -= static_cast<std::int64_t>(digits.size() - point);
    }
    digits.erase(0, digits.find_first_not_of('0'));
    for (; digits.ends_with('0'); ++exponent) digits.pop_back();
    if (digits.empty()) exponent = 0;
  }

  [[nodiscard]] bool is_whole() const { return exponent >= 0; }
  [[nodiscard]] bool is_below_one() const { return -exponent >= std::ssize(digits); }

  /// Returns a whole number as plain digits. At most 40 zeros are appended, which is already beyond
  /// the range of every integer type.
  [[nodiscard]] std::string integer_text() const {
    if (digits.empty()) return "0";
    const auto zeros = static_cast<std::size_t>(std::min<std::int64_t>(exponent, 40));
    return std::string(is_negative ? 1 : 0, '-').append(digits).append(zeros, '0');
  }
};

/// A parse error within one piece of text. `line` counts from 1 at the start of that piece.
struct market_fault {
  std::size_t line;
  std::string cause;
};

/// Reads words and numbers from text that consists of whole lines. Throws `market_fault` if the
/// text is invalid.
class market_lines {
 public:
  explicit market_lines(std::string_view text) : text_(text) {}

  /// Returns the number of lines reached so far, including the current line.
  [[nodiscard]] std::size_t line() const { return number_; }
  /// Returns the number of bytes after the current line.
  [[nodiscard]] std::size_t bytes_left() const {
    return text_.size() + (unread_.empty() ? 0 : text_.data() - unread_.data());
  }

  [[noreturn, gnu::noinline]] void fail(const std::string& cause) const {
    throw market_fault{number_, cause};
  }

  /// Moves to the next line that is not blank, skipping comments unless `wants_comments` is true.
  /// Returns false at the end of the text.
  bool next(bool wants_comments = false) {
    while (read_line()) {
      ++number_;
      skip_blanks();
      if (!rest_.empty() && (wants_comments || rest_.front() != '%')) return true;
    }
    return false;
  }

  /// Returns the unread part of the current line.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Reads the next word. `what` describes the expected word in an error message.
  std::string_view word(const char* what) {
    if (rest_.empty()) fail(std::string(what) + " is missing");
    const std::string_view found =
        rest_.substr(0, std::find_if(rest_.begin(), rest_.end(), is_blank) - rest_.begin());
    rest_.remove_prefix(found.size());
    skip_blanks();
    return found;
  }

  /// Reads the next word, and returns its index in `choices`, ignoring letter case.
  int one_of(const char* what, std::initializer_list<std::string_view> choices) {
    const std::string_view found = word(what);
    const auto same_letter = [](char given, char lower) {
      return (given >= 'A' && given <= 'Z' ? given - 'A' + 'a' : given) == lower;
    };
    const auto* match = std::find_if(choices.begin(), choices.end(), [&](std::string_view choice) {
      return std::equal(found.begin(), found.end(), choice.begin(), choice.end(), same_letter);
    });
    if (match == choices.end()) fail(quoted(found) + " is not " + what);
    return static_cast<int>(match - choices.begin());
  }

  /// Reads the next word as a number. An integer may be written in any notation, such as `3.0` or
  /// `1e+16`, and is read exactly.
  template <class T>
  T number(const char* what) {
    T value{};
    const char* first = rest_.data();
    const char* last = first + rest_.size();
    const auto [end, error] = std::from_chars(first, last, value);
    if (error != std::errc{} || (end != last && !is_blank(*end))) return unusual_number<T>(what);
    rest_ = {end, last};
    skip_blanks();
    return value;
  }

  void require_end() const {
    if (!rest_.empty() && rest_.front() != '%') fail("the line goes on with " + quoted(rest_));
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }

  /// The slow path of `number`, for a word that `std::from_chars` rejects, such as one with a plus
  /// sign or an integer with an exponent.
  template <class T>
  [[gnu::noinline]] T unusual_number(const char* what) {
    const std::string_view found = word(what);
    const std::string_view text =
        found.substr(found.starts_with('+') && !found.starts_with("+-") ? 1 : 0);
    T value{};
    const std::errc error = parse(text, value);
    if (error == std::errc{}) return value;
    if constexpr (std::is_integral_v<T>) {
      double rounded = 0;
      const std::errc as_real = parse(text, rounded);
      if (as_real == std::errc::invalid_argument ||
          (as_real == std::errc{} && !std::isfinite(rounded)))
        fail(quoted(found) + " is not " + what);
      const decimal exact(text);
      if (!exact.is_whole()) fail(quoted(found) + " is not " + what + ": it has a fraction");
      if (parse(exact.integer_text(), value) == std::errc{}) return value;
    } else {
      if (error == std::errc::invalid_argument) fail(quoted(found) + " is not " + what);
      // A number too small for `T` underflows to zero, as it would in any other conversion.
      const decimal exact(text);
      if (exact.is_below_one()) return exact.is_negative ? -std::abs(value) : value;
    }
    fail(quoted(found) + " is out of range for " + what + " of this type");
  }

  /// Works like `std::from_chars`, but fails unless the number takes up all of `text`.
  template <class T>
  static std::errc parse(std::string_view text, T& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return end == text.data() + text.size() ? error : std::errc::invalid_argument;
  }

  /// Moves to the next line, or returns false if there is none. A line ends with LF, CRLF or CR.
  bool read_line() {
    if (unread_.empty()) {
      if (text_.empty()) return false;
      unread_ = text_.substr(0, text_.find('\n'));
      text_.remove_prefix(std::min(unread_.size() + 1, text_.size()));
    }
    rest_ = unread_.substr(0, unread_.find('\r'));
    unread_.remove_prefix(std::min(rest_.size() + 1, unread_.size()));
    return true;
  }

  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
  }

  static std::string quoted(std::string_view text) {
    std::string shown(text.substr(0, 40));
    std::replace_if(shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return '\'' + shown +
           (text.starts_with(shown) ? "'" : "' (with ? for bytes outside printable ASCII)");
  }

  std::string_view text_;
  std::string_view unread_;  ///< The text after the current line, up to the next LF.
  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace detail
}  // namespace dstl
