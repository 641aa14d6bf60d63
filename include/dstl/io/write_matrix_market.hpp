#pragma once

#include <charconv>
#include <ostream>

#include <dstl/io/read_matrix_market.hpp>

namespace dstl {
namespace detail {

/// Writes a line of numbers, each in the fewest digits that read back exactly.
template <class... Numbers>
void write_market_line(std::ostream& out, const Numbers&... numbers) {
  char line[256];
  char* end = line;
  const auto append = [&](auto number) {
    end = std::to_chars(end, end + 48, number).ptr;
    *end++ = ' ';
  };
  const auto append_parts = [&]<class T>(const T& number) {
    if constexpr (complex_number<T>) {
      append(number.real());
      append(number.imag());
    } else {
      append(number);
    }
  };
  (append_parts(numbers), ...);
  end[-1] = '\n';
  out.write(line, end - line);
}

template <class Matrix>
auto host_copy_of(const Matrix& m) {
  if constexpr (sparse<Matrix>) {
    return host_coo_matrix<typename Matrix::value_type, typename Matrix::index_type>(m);
  } else {
    return host_matrix<typename Matrix::value_type>(m);
  }
}

template <class Matrix>
void write_market(std::ostream& out, const Matrix& m) {
  using value = typename Matrix::value_type;
  const std::string banner = std::string("%%MatrixMarket matrix ") +
                             (sparse<Matrix> ? "coordinate " : "array ") +
                             (complex_number<value>       ? "complex"
                              : std::is_integral_v<value> ? "integer"
                                                          : "real") +
                             " general\n";
  out.write(banner.data(), std::ssize(banner));
  if constexpr (sparse<Matrix>) {
    write_market_line(out, m.number_rows(), m.number_columns(), m.number_entries());
    for (std::size_t i = 0; i < m.number_entries(); ++i)
      write_market_line(out, m.row_indices()[i] + 1, m.column_indices()[i] + 1, m.values()[i]);
  } else {
    write_market_line(out, m.number_rows(), m.number_columns());
    for (const value& element : m.transposed()) write_market_line(out, element);
  }
  out.flush();
}

}  // namespace detail

/// Writes a sparse matrix in coordinate format, and a dense one or a slice as an array. Every
/// number reads back exactly. A failed write throws `std::system_error`.
///
/// @snippet doc/types.cu matrix_market
template <class Matrix>
  requires detail::sparse<Matrix> || detail::two_axes<Matrix>
void write_matrix_market(std::ostream& out, const Matrix& m) {
  detail::write_market(out, detail::host_copy_of(m));
  if (!out) throw std::ios_base::failure("dstl: cannot write a matrix to this stream");
}

template <class Matrix>
  requires detail::sparse<Matrix> || detail::two_axes<Matrix>
void write_matrix_market(const detail::file_path auto& path, const Matrix& m) {
  const auto name = detail::name_of_file(path);
  // The copy comes first, so that its failure leaves an old file whole.
  const auto copy = detail::host_copy_of(m);
  std::ofstream file(name, std::ios::binary);
  if (file) detail::write_market(file, copy);
  if (!file) throw std::system_error(errno, std::generic_category(), "dstl: cannot write " + name);
}

}  // namespace dstl
