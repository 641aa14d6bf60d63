// What `dstl::transpose`, `dstl::permute` and `dstl::unpermute` do with a sparse matrix.
#pragma once

#include <dstl/sparse/sparse_matrix.hpp>

namespace dstl::detail {

template <class Device, sparse In, sparse Out>
void transpose_entries(Device /*device*/, const In& in, Out& out) {
  out = Out(in.number_columns(), in.number_rows(), in.column_indices(),
            sparse_access::row_of_each_entry<Device>(in), in.values());
}

/// Entry `(r, c)` moves to `(p[r], p[c])`, or from there if not `forward`.
template <class Device, sparse Matrix, class P>
void permute_entries(Device /*device*/, Matrix& m, const P& given, bool forward) {
  require_same_shape(m.extents(), {length_of(given), length_of(given)});
  using indices = vector_like<typename Matrix::allocator_type, typename Matrix::index_type>;
  indices p(m.number_rows(), no_init);
  dstl::invert_permutation(given, p);  // This checks it, too.
  if (forward) p.assign_range(given);
  indices rows = sparse_access::row_of_each_entry<Device>(m);
  indices columns = m.column_indices();
  dstl::gather(rows, p, rows, no_check);
  dstl::gather(columns, p, columns, no_check);
  m = Matrix(m.number_rows(), m.number_columns(), rows, columns, m.values());
}

}  // namespace dstl::detail
