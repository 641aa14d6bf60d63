// Non-owning views of sparse matrices, for use in kernels.
#pragma once

#include <dstl/container/ragged_iterator.hpp>
#include <dstl/container/slice.hpp>
#include <dstl/iterator/views.hpp>

namespace dstl {
namespace detail {

enum class sparse_format : bool { coo, csr };

/// Returns the rows of a CSR matrix or view, as segments of (column, value) tuples.
DSTL_EITHER_SIDE
template <class Matrix>
DSTL_FN auto rows_of_csr(Matrix& m) {
  const zip_iterator entries(m.column_indices().begin(), m.values().begin());
  return detail::counted(
      ragged_iterator(entries, static_cast<index>(m.number_entries()), m.row_offsets().begin()),
      static_cast<index>(m.number_rows()));
}

/// The implementation of `csr_view` and `coo_view`: a matrix's shape and a slice of each of its
/// three arrays.
template <sparse_format Format, class T, class Index, space Space>
class basic_sparse_view {
 public:
  using value_type = std::remove_const_t<T>;
  using index_type = Index;
  using index_slice = basic_slice<const Index, 1, dense, Space>;
  using value_slice = basic_slice<T, 1, dense, Space>;

  basic_sparse_view() = default;
  DSTL_FN basic_sparse_view(const per_axis<2>& extents, index_slice rows, index_slice columns,
                            value_slice values)
      : extents_(extents), rows_(rows), columns_(columns), values_(values) {}
  /// Views the whole of `m`, which must outlive the view.
  template <class Matrix>
    requires(Matrix::format == Format) &&
            std::is_convertible_v<decltype(std::declval<Matrix&>().values()), value_slice>
  basic_sparse_view(Matrix& m)
      : basic_sparse_view(m.extents(), m.row_array(), m.column_indices(), m.values()) {}

  /// Returns the number of rows, including rows with no entries.
  [[nodiscard]] DSTL_FN std::size_t number_rows() const {
    return static_cast<std::size_t>(extents_[0]);
  }
  /// Returns the number of columns, including columns with no entries.
  [[nodiscard]] DSTL_FN std::size_t number_columns() const {
    return static_cast<std::size_t>(extents_[1]);
  }
  /// Returns the number of stored entries, including any stored zeros.
  [[nodiscard]] DSTL_FN std::size_t number_entries() const { return values_.size(); }
  /// Returns the offset of each row's first entry, followed by the number of entries. Only CSR has
  /// this function.
  [[nodiscard]] DSTL_FN index_slice row_offsets() const
    requires(Format == sparse_format::csr)
  {
    return rows_;
  }
  /// Returns the row index of each entry. Only COO has this function.
  [[nodiscard]] DSTL_FN index_slice row_indices() const
    requires(Format == sparse_format::coo)
  {
    return rows_;
  }
  /// Returns the column index of each entry.
  [[nodiscard]] DSTL_FN index_slice column_indices() const { return columns_; }
  /// Returns the value of each entry.
  [[nodiscard]] DSTL_FN value_slice values() const { return values_; }
  /// Returns the rows as segments of (column, value) tuples. Only CSR has this function.
  [[nodiscard]] DSTL_FN auto rows() const
    requires(Format == sparse_format::csr)
  {
    return detail::rows_of_csr(*this);
  }

 private:
  per_axis<2> extents_;
  index_slice rows_;
  index_slice columns_;
  value_slice values_;
};

}  // namespace detail

/// A view of a `csr_matrix`, to pass to a kernel. The kernel may change the values, but not the row
/// offsets or column indices.
template <class T, class Index = int>
using csr_view =
    detail::basic_sparse_view<detail::sparse_format::csr, T, Index, detail::space::view>;
/// A view of a `coo_matrix`, to pass to a kernel.
template <class T, class Index = int>
using coo_view =
    detail::basic_sparse_view<detail::sparse_format::coo, T, Index, detail::space::view>;

}  // namespace dstl
