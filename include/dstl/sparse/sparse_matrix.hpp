// The sparse matrix containers `coo_matrix` and `csr_matrix`.
#pragma once

#include <dstl/container/shape.hpp>
#include <dstl/container/transpose.hpp>
#include <dstl/segmented/segments.hpp>
#include <dstl/sparse/entries.hpp>
#include <dstl/sparse/sparse_view.hpp>

namespace dstl {

/// The type of `keep_zeros`.
struct keep_zeros_t {
  explicit keep_zeros_t() = default;
};
/// Pass this as the last argument to make a sparse result store the entries whose value is zero.
inline constexpr keep_zeros_t keep_zeros{};

namespace detail {

/// A sparse matrix.
template <class M>
concept sparse = requires { std::remove_cvref_t<M>::format; };

/// The implementation of `coo_matrix` and `csr_matrix`. Entries are sorted by row and then column,
/// and no two have the same position. Members with a `Device` template parameter launch kernels if
/// the matrix is on the device.
template <sparse_format Format, class T, class Index, class Allocator>
class sparse_matrix {
  static_assert(std::integral<Index> && sizeof(Index) >= 4,
                "dstl: a sparse index is a 32- or 64-bit integer");
  static constexpr space memory = space_from<Allocator>;
  static constexpr bool is_csr = Format == sparse_format::csr;
  using index_slice = basic_slice<const Index, 1, dense, memory>;
  using indices = vector_like<Allocator, Index>;

 public:
  using value_type = T;
  using index_type = Index;
  using allocator_type = Allocator;
  using arrays = entry_arrays<T, Index, Allocator>;
  using kernel_argument = basic_sparse_view<Format, T, Index, view_space<memory>>;
  using const_kernel_argument = basic_sparse_view<Format, const T, Index, view_space<memory>>;
  static constexpr sparse_format format = Format;

  sparse_matrix() : sparse_matrix(0, 0) {}
  /// Constructs a matrix of the given shape with no entries.
  sparse_matrix(std::size_t rows, std::size_t columns) : extents_(checked_extents(rows, columns)) {
    if (is_csr) entries_.rows.resize(rows + 1);
  }

  /// Constructs a matrix from entries in any order, in host or device memory. Entries with the same
  /// row and column are summed. Throws `std::overflow_error` if a sum overflows.
  template <integer_range Rows = std::initializer_list<Index>,
            integer_range Columns = std::initializer_list<Index>,
            range_of<T> Values = std::initializer_list<T>, class Device = device_executor>
  sparse_matrix(std::size_t rows, std::size_t columns, const Rows& row_indices,
                const Columns& column_indices, const Values& values)
      : extents_(checked_extents(rows, columns)) {
    require_same_shape<1>(length_of(row_indices), length_of(values));
    require_same_shape<1>(length_of(column_indices), length_of(values));
    require_fits<Index>(static_cast<std::size_t>(length_of(values)));
    algorithm<check_axis>{}(row_indices, extents_[0], 0);
    algorithm<check_axis>{}(column_indices, extents_[1], 1);
    entries_ = {row_indices, column_indices, values};
    sort_and_sum(executor_for<Allocator, Device>(), entries_);
    from_row_indices<Device>();
  }

  /// Builds a matrix from CSR arrays. The entries within a row need not be sorted.
  template <integer_range Offsets = std::initializer_list<Index>,
            integer_range Columns = std::initializer_list<Index>,
            range_of<T> Values = std::initializer_list<T>, class Device = device_executor>
  static sparse_matrix from_csr(std::size_t rows, std::size_t columns, const Offsets& row_offsets,
                                const Columns& column_indices, const Values& values) {
    const index n = length_of(values);
    require_same_shape<1>(length_of(row_offsets),
                          checked_extents(rows, columns)[0] + std::size_t{1});
    require_fits<Index>(static_cast<std::size_t>(n));
    algorithm<check_offsets>{}(row_offsets, n);
    const indices offsets(row_offsets);
    if (offsets.front() != Index{0} || offsets.back() != static_cast<Index>(n)) {
      fail<std::invalid_argument>("dstl: row offsets must run from 0 to the %lld entries", n);
    }
    return {rows, columns, rows_from_offsets(executor_for<Allocator, Device>(), n, offsets),
            column_indices, values};
  }

  /// Converts from a sparse matrix with another format, memory, value type or index type.
  template <sparse_format From, class U, class OtherIndex, class OtherAllocator,
            class Device = device_executor>
  sparse_matrix(const sparse_matrix<From, U, OtherIndex, OtherAllocator>& other)
      : extents_(checked_extents(other.number_rows(), other.number_columns())) {
    require_fits<Index>(other.number_entries());
    entries_ = {other.row_array(), other.column_indices(), other.values()};
    if constexpr (From != Format && is_csr) {
      from_row_indices<Device>();
    } else if constexpr (From != Format) {
      entries_.rows =
          rows_from_offsets(executor_for<Allocator, Device>(), entries_.size(), entries_.rows);
    }
  }

  /// Constructs a matrix from the non-zero elements of a dense matrix or slice. With `keep_zeros`,
  /// every element is stored.
  template <two_axes Dense, std::same_as<keep_zeros_t>... Tag, class Device = device_executor>
  sparse_matrix(const Dense& m, Tag... /*tag*/)
      : extents_(checked_extents(m.number_rows(), m.number_columns())) {
    const auto executor = executor_for<Allocator, Device>();
    if constexpr (space_of<typename Dense::iterator> == memory) {
      entries_ = entries_of_dense<T, Index, Allocator>(executor, m, sizeof...(Tag) > 0);
    } else {
      entries_ = entries_of_dense<T, Index, Allocator>(executor, matrix<T, Allocator>(m),
                                                       sizeof...(Tag) > 0);
    }
    from_row_indices<Device>();
  }

  sparse_matrix(const sparse_matrix&) = default;
  /// Leaves `other` as a 0x0 matrix, whose array of row offsets is empty.
  sparse_matrix(sparse_matrix&& other) noexcept
      : extents_(std::exchange(other.extents_, {})), entries_(std::move(other.entries_)) {}
  sparse_matrix& operator=(const sparse_matrix& other) {
    if (this != &other) *this = sparse_matrix(other);
    return *this;
  }
  sparse_matrix& operator=(sparse_matrix&& other) noexcept {
    std::swap(extents_, other.extents_);
    std::swap(entries_, other.entries_);
    return *this;
  }
  ~sparse_matrix() = default;

  /// Converts to a dense matrix, in host or device memory.
  template <class U, class OtherAllocator, class Device = device_executor>
  operator tensor<U, 2, OtherAllocator>() const {
    const auto executor = executor_for<Allocator, Device>();
    const indices rows = row_of_each_entry<Device>();
    matrix<T, Allocator> m(number_rows(), number_columns());
    const auto places =
        combined<index>(rows.data(), entries_.columns.data(), dense_position<Index>{extents_[1]});
    copy_apart(executor, entries_.size(), entries_.values.data(),
               permutation_iterator(detail::unwrap(m.begin()), places));
    finish_on(executor);
    return m;
  }

  /// Returns the numbers of rows and columns.
  [[nodiscard]] per_axis<2> extents() const { return extents_; }
  /// Returns the number of rows, including rows with no entries.
  [[nodiscard]] std::size_t number_rows() const { return static_cast<std::size_t>(extents_[0]); }
  /// Returns the number of columns, including columns with no entries.
  [[nodiscard]] std::size_t number_columns() const { return static_cast<std::size_t>(extents_[1]); }
  /// Returns the number of stored entries, including any stored zeros.
  [[nodiscard]] std::size_t number_entries() const { return entries_.values.size(); }
  /// Returns the row offsets of a CSR matrix, or the row indices of a COO matrix.
  [[nodiscard]] index_slice row_array() const { return entries_.rows; }
  /// Returns the offset of each row's first entry, followed by the number of entries. Only CSR has
  /// this function.
  [[nodiscard]] index_slice row_offsets() const
    requires is_csr
  {
    return entries_.rows;
  }
  /// Returns the row index of each entry. Only COO has this function.
  [[nodiscard]] index_slice row_indices() const
    requires(!is_csr)
  {
    return entries_.rows;
  }
  /// Returns the column index of each entry. Entries are sorted by row and then column, and no two
  /// have the same position.
  [[nodiscard]] index_slice column_indices() const { return entries_.columns; }
  /// Returns the value of each entry. The values are the only one of the three arrays that can be
  /// modified.
  [[nodiscard]] basic_slice<T, 1, dense, memory> values() { return entries_.values; }
  [[nodiscard]] basic_slice<const T, 1, dense, memory> values() const { return entries_.values; }
  /// Returns the rows as segments of (column, value) tuples, which `dstl::segmented` accepts. Only
  /// CSR has this function.
  [[nodiscard]] auto rows()
    requires is_csr
  {
    return detail::rows_of_csr(*this);
  }
  [[nodiscard]] auto rows() const
    requires is_csr
  {
    return detail::rows_of_csr(*this);
  }
  /// Returns a view of the matrix, to pass to a kernel or capture in a lambda.
  [[nodiscard]] kernel_argument view() { return *this; }
  [[nodiscard]] const_kernel_argument view() const { return *this; }

 private:
  friend struct sparse_access;

  static per_axis<2> checked_extents(std::size_t rows, std::size_t columns) {
    require_fits<std::conditional_t<sizeof(Index) == sizeof(index), index, Index>>(
        std::max(rows, columns));
    return {rows, columns};
  }

  /// Finishes construction from sorted row indices: converts them to offsets if the format is CSR,
  /// and waits.
  template <class Device>
  void from_row_indices() {
    const auto executor = executor_for<Allocator, Device>();
    if constexpr (is_csr) entries_.rows = offsets_from_rows(executor, extents_[0], entries_.rows);
    finish_on(executor);
  }

  template <class Device>
  [[nodiscard]] indices row_of_each_entry() const {
    if constexpr (is_csr) {
      return rows_from_offsets(executor_for<Allocator, Device>(), entries_.size(), entries_.rows);
    } else {
      return entries_.rows;
    }
  }

  per_axis<2> extents_;
  arrays entries_;
};

/// Gives the library's algorithms write access to a matrix's private arrays.
struct sparse_access {
  static auto& entries(auto& m) { return m.entries_; }
  static auto& extents(auto& m) { return m.extents_; }
  /// Builds a matrix by taking over the arrays `given`, which may be in any order and any memory.
  /// The indices are not checked, and must be in range.
  template <class Matrix, class Arrays, class Device = device_executor>
  static Matrix from_entries(index rows, index columns, Arrays given) {
    Matrix m;
    m.extents_ = {rows, columns};
    m.entries_ = {std::move(given.rows), std::move(given.columns), std::move(given.values)};
    sort_and_sum(executor_for<typename Matrix::allocator_type, Device>(), m.entries_);
    m.template from_row_indices<Device>();
    return m;
  }
  template <class Device>
  static auto row_of_each_entry(const auto& m) {
    return m.template row_of_each_entry<Device>();
  }
};

}  // namespace detail

/// A sparse matrix in coordinate (COO) format, which stores a row index, a column index and a value
/// for each entry.
///
/// @snippet doc/types.cu arithmetic
template <class T, class Index = int, class Allocator = device_allocator<T>>
using coo_matrix = detail::sparse_matrix<detail::sparse_format::coo, T, Index, Allocator>;

/// A sparse matrix in compressed sparse row (CSR) format. Row `r` consists of the entries in
/// `[row_offsets()[r], row_offsets()[r + 1])`.
///
/// @snippet doc/types.cu arithmetic
template <class T, class Index = int, class Allocator = device_allocator<T>>
using csr_matrix = detail::sparse_matrix<detail::sparse_format::csr, T, Index, Allocator>;

/// A `coo_matrix` in host memory.
template <class T, class Index = int>
using host_coo_matrix = coo_matrix<T, Index, std::allocator<T>>;
/// A `csr_matrix` in host memory.
template <class T, class Index = int>
using host_csr_matrix = csr_matrix<T, Index, std::allocator<T>>;

}  // namespace dstl
