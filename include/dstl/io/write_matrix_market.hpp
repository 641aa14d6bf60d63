// Writes dense and sparse matrices in Matrix Market format.
#pragma once

#include <charconv>
#include <ostream>

#include <dstl/io/read_matrix_market.hpp>
#include <dstl/io/replace_file.hpp>

namespace dstl {
namespace detail {

/// Writes one line of numbers, using for each the fewest digits that read back as the same value.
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

/// Formats a host matrix as a Matrix Market file, and passes the text to `put` piece by piece.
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

/// Returns a `put` function that writes text to `out`.
inline auto put_in(std::ostream& out) {
  return [&out](std::string_view text) {
    out.write(text.data(), static_cast<std::streamsize>(text.size()));
  };
}

}  // namespace detail

inline namespace DSTL_PER_ZLIB {

/// Writes a matrix to a stream as a Matrix Market file. A sparse matrix uses the coordinate format,
/// and a dense matrix or slice uses the array format. Every number reads back as exactly the same
/// value. Throws `std::system_error` if writing fails.
///
/// @snippet doc/types.cu matrix_market
template <class Matrix>
  requires detail::sparse<Matrix> || detail::two_axes<Matrix>
void write_matrix_market(std::ostream& out, const Matrix& m) {
  detail::write_market(detail::put_in(out), detail::host_copy_of(m));
  if (!out.flush()) throw std::ios_base::failure("dstl: cannot write a matrix to this stream");
}

/// Writes a matrix to the file at `path`, compressed with gzip if the name ends in `.gz`. If
/// writing fails, an existing file is left intact.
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
