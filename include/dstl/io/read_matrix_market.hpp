#pragma once

#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>
#include <vector>

#include <dstl/io/matrix_market_lines.hpp>
#include <dstl/sparse/sparse_matrix.hpp>

namespace dstl {
namespace detail {

template <class T>
concept complex_number = std::is_class_v<T> && requires(const T& z) { z.imag(); };

/// Text or a `std::filesystem::path`, whose header is slow to compile.
template <class P>
concept file_path = std::is_constructible_v<std::string, const P&>;

template <class M>
concept market_matrix = sparse<M> || (two_axes<M> && requires { typename M::allocator_type; });

template <class Matrix>
struct index_type_of : std::type_identity<index> {};
template <sparse Matrix>
struct index_type_of<Matrix> : std::type_identity<typename Matrix::index_type> {};

/// Reads every entry before anything is sized by the header, so a false count costs no memory.
template <class Matrix>
class market_reader {
  using T = typename Matrix::value_type;
  using Index = typename index_type_of<Matrix>::type;
  enum class field : unsigned char { real, integer, complex, pattern };
  enum class symmetry : unsigned char { general, symmetric, skew, hermitian };

 public:
  market_reader(std::istream& in, std::string source) : lines_(in, std::move(source)) {
    read_banner();
    read_sizes();
    if (is_array_) {
      read_array();
    } else {
      for (index entry = 0; entry < promised_; ++entry) read_coordinate(entry);
    }
    if (lines_.next()) lines_.fail("there are more entries than the header says");
  }

  [[nodiscard]] Matrix build() const {
    if constexpr (sparse<Matrix>) {
      return Matrix(static_cast<std::size_t>(height_), static_cast<std::size_t>(width_), rows_,
                    columns_, values_);
    } else {
      host_matrix<T> m(static_cast<std::size_t>(height_), static_cast<std::size_t>(width_));
      for (std::size_t i = 0; i < values_.size(); ++i) {
        T& element = m(rows_[i], columns_[i]);
        element = is_array_ ? values_[i] : static_cast<T>(element + values_[i]);
      }
      return m;
    }
  }

 private:
  void read_banner() {
    if (!lines_.next(true)) lines_.fail("it is empty");
    lines_.one_of("the %%MatrixMarket banner", {"%%matrixmarket", "%matrixmarket"});
    lines_.one_of("the word 'matrix'", {"matrix"});
    is_array_ = lines_.one_of("a format (coordinate or array)", {"coordinate", "array"}) == 1;
    field_ = static_cast<field>(lines_.one_of("a field (real, integer, complex or pattern)",
                                              {"real", "integer", "complex", "pattern", "double"}) %
                                4);
    symmetry_ = static_cast<symmetry>(
        lines_.one_of("a symmetry (general, symmetric, skew-symmetric or hermitian)",
                      {"general", "symmetric", "skew-symmetric", "hermitian"}));
    if (is_array_ && field_ == field::pattern) lines_.fail("an array cannot be a pattern");
    if (field_ == field::complex && !complex_number<T>)
      lines_.fail("its values are complex, and the matrix's are not");
  }

  void read_sizes() {
    if (!lines_.next()) lines_.fail("it ends before the line of sizes");
    height_ = read_count("a number of rows");
    width_ = read_count("a number of columns");
    if (!is_array_) promised_ = read_count("a number of entries");
    lines_.require_end();
    if (symmetry_ != symmetry::general && height_ != width_)
      lines_.fail("a matrix with symmetry must be square");
  }

  index read_count(const char* what) {
    const auto count = lines_.number<index>(what);
    if (count < 0) lines_.fail(std::string(what) + " cannot be negative");
    if (std::cmp_greater(count, std::numeric_limits<Index>::max()))
      lines_.fail(std::to_string(count) + " overflows the index type");
    return count;
  }

  index read_index(const char* what, index extent) {
    const auto given = lines_.number<index>(what);
    if (given < 1 || given > extent)
      lines_.fail(std::to_string(given) + " is out of range for " + what + ", 1 to " +
                  std::to_string(extent));
    return given - 1;
  }

  void next_entry(index read) {
    if (!lines_.next())
      lines_.fail("it ends after " + std::to_string(read) +
                  " entries, and the header says there are more");
  }

  void read_coordinate(index entry) {
    next_entry(entry);
    const index row = read_index("a row", height_);
    read_value_at(row, read_index("a column", width_));
  }

  /// Down the columns; with symmetry, only the lower triangle.
  void read_array() {
    index entry = 0;
    for (index column = 0; column < width_ && height_ > 0; ++column) {
      const index top =
          symmetry_ == symmetry::general ? 0 : column + (symmetry_ == symmetry::skew ? 1 : 0);
      for (index row = top; row < height_; ++row) {
        next_entry(entry++);
        read_value_at(row, column);
      }
    }
  }

  void read_value_at(index row, index column) {
    const T value = read_value();
    lines_.require_end();
    if (symmetry_ == symmetry::skew && row == column && value != T())
      lines_.fail("a skew-symmetric matrix has zeros on its diagonal");
    if (sparse<Matrix> && is_array_ && value == T()) return;  // An array lists its zeros too.
    add(row, column, value);
    if (symmetry_ != symmetry::general && row != column) add(column, row, mirrored(value));
  }

  T read_value() {
    if (field_ == field::pattern) return T(1);
    if constexpr (complex_number<T>) {
      const auto real = lines_.number<typename T::value_type>("a value");
      return {real, field_ == field::complex
                        ? lines_.number<typename T::value_type>("an imaginary part")
                        : 0};
    } else if constexpr (std::is_integral_v<T>) {
      if (field_ == field::integer) return lines_.number<T>("an integer");
      const auto real = lines_.number<long double>("a value");
      if (real != std::trunc(real) || real < std::numeric_limits<T>::min() ||
          real > std::numeric_limits<T>::max())
        lines_.fail("this value is not one of the matrix's integers");
      return static_cast<T>(real);
    } else {
      return lines_.number<T>("a value");
    }
  }

  [[nodiscard]] T mirrored(const T& value) const {
    if constexpr (complex_number<T>) {
      if (symmetry_ == symmetry::hermitian) return {value.real(), -value.imag()};
    }
    if (symmetry_ != symmetry::skew) return value;
    if constexpr (std::is_integral_v<T>) {
      if (std::is_signed_v<T> ? value == std::numeric_limits<T>::min() : value != 0)
        lines_.fail("this value's negative is not one of the matrix's integers");
    }
    return static_cast<T>(-value);
  }

  void add(index row, index column, const T& value) {
    if (std::cmp_equal(values_.size(), std::numeric_limits<Index>::max()))
      lines_.fail("the number of entries overflows the index type");
    rows_.push_back(static_cast<Index>(row));
    columns_.push_back(static_cast<Index>(column));
    values_.push_back(value);
  }

  market_lines lines_;
  bool is_array_ = false;
  field field_ = field::real;
  symmetry symmetry_ = symmetry::general;
  index height_ = 0;
  index width_ = 0;
  index promised_ = 0;
  std::vector<Index> rows_;
  std::vector<Index> columns_;
  std::vector<T> values_;
};

}  // namespace detail

/// Reads a dense, COO or CSR matrix, in any memory, from a Matrix Market file of any format, field
/// and symmetry. Repeated entries are summed. A bad file throws `matrix_market_error`.
template <detail::market_matrix Matrix, class Stream>
  requires std::derived_from<std::remove_cvref_t<Stream>, std::istream>
Matrix read_matrix_market(Stream&& in) {
  return detail::market_reader<Matrix>(in, "Matrix Market ").build();
}

/// The same from a path. One that cannot be opened throws `std::system_error`.
template <detail::market_matrix Matrix>
Matrix read_matrix_market(const detail::file_path auto& path) {
  const auto name = static_cast<std::string>(path);
  std::ifstream file(name, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "dstl: cannot open " + name);
  return detail::market_reader<Matrix>(file, name + ", ").build();
}

}  // namespace dstl
