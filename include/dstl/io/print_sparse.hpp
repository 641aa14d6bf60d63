// `operator<<` for sparse matrices.
#pragma once

#include <dstl/io/print.hpp>
#include <dstl/sparse/sparse_matrix.hpp>

namespace dstl::detail {

/// Prints the shape and the entries, as in `2x3 {(0, 1): 4, (1, 2): 5}`. The middle entries of a
/// large matrix are omitted.
template <class Char, class Traits, sparse Matrix>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const Matrix& m) {
  const auto n = static_cast<index>(m.number_entries());
  const auto row_entry = [&](index i) {
    return static_cast<index>(static_cast<typename Matrix::index_type>(m.row_array()[i]));
  };
  const auto row_holding = [&](index i) {
    return *std::partition_point(positions(), positions() + m.extents()[0],
                                 [&](index r) { return row_entry(r + 1) <= i; });
  };
  out << describe(m.extents()).c_str() << " {";
  detail::print_separated(out, n, m.number_entries() > most_printed_in_full, ", ", [&](index i) {
    const index row = Matrix::format == sparse_format::coo ? row_entry(i) : row_holding(i);
    out << '(' << row << ", " << m.column_indices()[i] << "): ";
    print_element(out, static_cast<typename Matrix::value_type>(m.values()[i]));
  });
  return out << '}';
}

}  // namespace dstl::detail
