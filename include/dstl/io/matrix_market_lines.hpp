// The lines, words and numbers of a Matrix Market file.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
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

  /// The line's number, from 1.
  [[nodiscard]] std::size_t line() const noexcept { return line_; }

 private:
  std::size_t line_;
};

namespace detail {

/// A number in decimal notation, exactly: `digits` times ten to the `exponent`.
struct decimal {
  std::string digits;  ///< With no zero at either end, so empty for zero.
  std::int64_t exponent = 0;
  bool is_negative;

  /// `text` is a finite number that `std::from_chars` takes as a `double`, of any magnitude.
  explicit decimal(std::string_view text) : is_negative(text.starts_with('-')) {
    if (const auto mark = text.find_first_of("eE"); mark != std::string_view::npos) {
      const char* first = &text[mark + (text[mark + 1] == '+' ? 2 : 1)];
      int power = *first == '-' ? INT32_MIN : INT32_MAX;  // It stays if the text's overflows.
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

  /// A whole number in plain digits. Zeros beyond any integer type's range are left off.
  [[nodiscard]] std::string integer_text() const {
    if (digits.empty()) return "0";
    const auto zeros = static_cast<std::size_t>(std::min<std::int64_t>(exponent, 40));
    return std::string(is_negative ? 1 : 0, '-').append(digits).append(zeros, '0');
  }
};

/// A fault in some text, whose lines count from 1.
struct market_fault {
  std::size_t line;
  std::string cause;
};

/// Walks some whole lines of a file. What it cannot read throws a `market_fault`.
class market_lines {
 public:
  explicit market_lines(std::string_view text) : text_(text) {}

  /// The lines that it has come to, the current one included.
  [[nodiscard]] std::size_t line() const { return number_; }
  /// The bytes after the current line.
  [[nodiscard]] std::size_t bytes_left() const {
    return text_.size() + (unread_.empty() ? 0 : text_.data() - unread_.data());
  }

  [[noreturn, gnu::noinline]] void fail(const std::string& cause) const {
    throw market_fault{number_, cause};
  }

  /// Moves to the next line that is not blank, nor a comment unless those are wanted.
  bool next(bool wants_comments = false) {
    while (read_line()) {
      ++number_;
      skip_blanks();
      if (!rest_.empty() && (wants_comments || rest_.front() != '%')) return true;
    }
    return false;
  }

  /// What is left of the current line.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view word(const char* what) {
    if (rest_.empty()) fail(std::string(what) + " is missing");
    const std::string_view found =
        rest_.substr(0, std::find_if(rest_.begin(), rest_.end(), is_blank) - rest_.begin());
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
    const auto* match = std::find_if(choices.begin(), choices.end(), [&](std::string_view choice) {
      return std::equal(found.begin(), found.end(), choice.begin(), choice.end(), same_letter);
    });
    if (match == choices.end()) fail(quoted(found) + " is not " + what);
    return static_cast<int>(match - choices.begin());
  }

  /// An integer may be in any notation, such as `3.0` or `1e+16`, and is read exactly.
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
      // A number too close to zero for `T` is zero, as it is after any other conversion.
      const decimal exact(text);
      if (exact.is_below_one()) return exact.is_negative ? -std::abs(value) : value;
    }
    fail(quoted(found) + " is out of range for " + what + " of this type");
  }

  /// As `std::from_chars`, but the number must be all of `text`.
  template <class T>
  static std::errc parse(std::string_view text, T& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return end == text.data() + text.size() ? error : std::errc::invalid_argument;
  }

  /// A line ends with LF, CRLF or CR.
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
  std::string_view unread_;  ///< Up to the next LF.
  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace detail
}  // namespace dstl
