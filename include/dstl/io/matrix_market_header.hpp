// Parses the header of a Matrix Market file: the banner and the size line.
#pragma once

#include <utility>

#include <dstl/io/matrix_market_lines.hpp>
#include <dstl/utility/integer.hpp>

namespace dstl::detail {

enum class market_field : unsigned char { real, integer, complex, pattern };
enum class market_symmetry : unsigned char { general, symmetric, skew, hermitian };

/// The comment that dstl writes in a file to promise that the last line ends with a newline.
/// Without this promise, a file truncated inside its last number cannot be distinguished from a
/// complete file.
inline constexpr std::string_view market_promise =
    "% Written by dstl: every line ends with a newline.";

struct market_header {
  bool is_array = false;
  market_field field = market_field::real;
  market_symmetry symmetry = market_symmetry::general;
  index height = 0;
  index width = 0;
  index entries = 0;  ///< Stays 0 in the array format, whose header has no entry count.

  void read_banner(market_lines& line, bool takes_complex) {
    line.one_of("the %%MatrixMarket banner", {"%%matrixmarket", "%matrixmarket"});
    line.one_of("the word 'matrix'", {"matrix"});
    is_array = line.one_of("a format (coordinate or array)", {"coordinate", "array"}) == 1;
    constexpr market_field fields[] = {market_field::real,    market_field::real,
                                       market_field::integer, market_field::integer,
                                       market_field::complex, market_field::pattern};
    field = fields[line.one_of(
        "a field (real, integer, unsigned-integer, complex or pattern)",
        {"real", "double", "integer", "unsigned-integer", "complex", "pattern"})];
    symmetry = static_cast<market_symmetry>(
        line.one_of("a symmetry (general, symmetric, skew-symmetric or hermitian)",
                    {"general", "symmetric", "skew-symmetric", "hermitian"}));
    if (is_array && field == market_field::pattern) line.fail("an array cannot be a pattern");
    if (field == market_field::pattern && symmetry != market_symmetry::general &&
        symmetry != market_symmetry::symmetric)
      line.fail("a pattern has no values, so it can only be general or symmetric");
    if (field == market_field::complex && !takes_complex)
      line.fail("its values are complex, and the matrix's are not");
  }

  void read_sizes(market_lines& line, index largest) {
    const auto read_count = [&](const char* what) {
      const auto count = line.number<index>(what);
      if (count < 0) line.fail(std::string(what) + " cannot be negative");
      if (count > largest) line.fail(std::to_string(count) + " overflows the index type");
      return count;
    };
    height = read_count("a number of rows");
    width = read_count("a number of columns");
    if (!is_array) entries = read_count("a number of entries");
    line.require_end();
    if (symmetry != market_symmetry::general && height != width)
      line.fail("a matrix with symmetry must be square");
  }

  /// Returns the first row of `column` that the array format stores. That format lists values
  /// column by column, and stores only the lower triangle of a matrix with symmetry.
  [[nodiscard]] index top_of(index column) const {
    if (symmetry == market_symmetry::general) return 0;
    return column + (symmetry == market_symmetry::skew ? 1 : 0);
  }
};

}  // namespace dstl::detail
