// The accessors of a sparse matrix, over arrays that something else owns.
#pragma once

#include <dstl/container/slice.hpp>

namespace dstl {
namespace detail {

enum class sparse_format : bool { coo, csr };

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
  /// All of a matrix, which must outlive it.
  template <class Matrix>
    requires(Matrix::format == Format) &&
            std::is_convertible_v<decltype(std::declval<Matrix&>().values()), value_slice>
  basic_sparse_view(Matrix& m)
      : basic_sparse_view(m.extents(), m.row_array(), m.column_indices(), m.values()) {}

  /// Empty ones count too.
  [[nodiscard]] DSTL_FN std::size_t number_rows() const {
    return static_cast<std::size_t>(extents_[0]);
  }
  /// Empty ones count too.
  [[nodiscard]] DSTL_FN std::size_t number_columns() const {
    return static_cast<std::size_t>(extents_[1]);
  }
  /// The number that are stored, zeros among them.
  [[nodiscard]] DSTL_FN std::size_t number_entries() const { return values_.size(); }
  /// In CSR, where each row's entries start, and then where the last's end.
  [[nodiscard]] DSTL_FN index_slice row_offsets() const
    requires(Format == sparse_format::csr)
  {
    return rows_;
  }
  /// In COO, each entry's row.
  [[nodiscard]] DSTL_FN index_slice row_indices() const
    requires(Format == sparse_format::coo)
  {
    return rows_;
  }
  /// Each entry's column.
  [[nodiscard]] DSTL_FN index_slice column_indices() const { return columns_; }
  /// Each entry's value.
  [[nodiscard]] DSTL_FN value_slice values() const { return values_; }

 private:
  per_axis<2> extents_;
  index_slice rows_;
  index_slice columns_;
  value_slice values_;
};

}  // namespace detail

/// What a kernel takes for a `csr_matrix`. It may change the values, and not the structure.
template <class T, class Index = int>
using csr_view =
    detail::basic_sparse_view<detail::sparse_format::csr, T, Index, detail::space::view>;
/// What a kernel takes for a `coo_matrix`.
template <class T, class Index = int>
using coo_view =
    detail::basic_sparse_view<detail::sparse_format::coo, T, Index, detail::space::view>;

}  // namespace dstl
