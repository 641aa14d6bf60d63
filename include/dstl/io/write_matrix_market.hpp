#pragma once

#include <charconv>
#include <ostream>

#include <dstl/io/read_matrix_market.hpp>
#include <dstl/io/replace_file.hpp>

namespace dstl {
namespace detail {

/// Writes a line of numbers, each in the fewest digits that read back exactly.
template <class Put, class... Numbers>
void write_market_line(const Put& put, const Numbers&... numbers) {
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
      append(widened(number));
    }
  };
  (append_parts(numbers), ...);
  end[-1] = '\n';
  put(std::string_view(line, end));
}

template <class Matrix>
auto host_copy_of(const Matrix& m) {
  if constexpr (sparse<Matrix>) {
    return host_coo_matrix<typename Matrix::value_type, typename Matrix::index_type>(m);
  } else {
    return host_matrix<typename Matrix::value_type>(m);
  }
}

/// Passes the file's text to `put`, a piece at a time.
template <class Put, class Matrix>
void write_market(const Put& put, const Matrix& m) {
  using value = typename Matrix::value_type;
  put("%%MatrixMarket matrix ");
  put(sparse<Matrix> ? "coordinate " : "array ");
  put(complex_number<value> ? "complex" : (std::is_integral_v<value> ? "integer" : "real"));
  put(" general\n");
  put(market_promise);
  put("\n");
  if constexpr (sparse<Matrix>) {
    write_market_line(put, m.number_rows(), m.number_columns(), m.number_entries());
    for (std::size_t i = 0; i < m.number_entries(); ++i)
      write_market_line(put, m.row_indices()[i] + 1, m.column_indices()[i] + 1, m.values()[i]);
  } else {
    write_market_line(put, m.number_rows(), m.number_columns());
    for (const value& element : m.transposed()) write_market_line(put, element);
  }
}

inline auto put_in(std::ostream& out) {
  return [&out](std::string_view text) {
    out.write(text.data(), static_cast<std::streamsize>(text.size()));
  };
}

}  // namespace detail

inline namespace DSTL_PER_ZLIB {

/// Writes a sparse matrix in coordinate format, and a dense one or a slice as an array. Every
/// number reads back exactly. A failed write throws `std::system_error`.
///
/// @snippet doc/types.cu matrix_market
template <class Matrix>
  requires detail::sparse<Matrix> || detail::two_axes<Matrix>
void write_matrix_market(std::ostream& out, const Matrix& m) {
  detail::write_market(detail::put_in(out), detail::host_copy_of(m));
  if (!out.flush()) throw std::ios_base::failure("dstl: cannot write a matrix to this stream");
}

/// The same to a path, with gzip if it ends in `.gz`. A failure leaves an old file whole.
template <class Matrix>
  requires detail::sparse<Matrix> || detail::two_axes<Matrix>
void write_matrix_market(const detail::file_path auto& path, const Matrix& m) {
  const auto name = detail::name_of_file(path);
  const auto copy = detail::host_copy_of(m);
  const auto write = [&](const auto& put) { detail::write_market(put, copy); };
  detail::replace_file(name, [&](const std::string& destination) {
    if (name.ends_with(".gz")) return detail::write_gzip(destination, write);
    std::ofstream file(destination, std::ios::binary);
    if (!file) return false;
    write(detail::put_in(file));
    file.close();
    return !file.fail();
  });
}

}  // namespace DSTL_PER_ZLIB
}  // namespace dstl
