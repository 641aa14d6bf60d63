// Implements `dstl::transpose`, `dstl::permute` and `dstl::unpermute` for sparse matrices.
#pragma once

#include <dstl/container/to_host.hpp>
#include <dstl/sparse/placement.hpp>

namespace dstl::detail {

template <executor Where, class Device, sparse In, sparse Out>
void transpose_entries(Where where, [[maybe_unused]] Device device, const In& in, Out& out) {
  begin_sparse_call(where);
  if constexpr (works_on_copies<Where, In, Out>) {
    on_host<Out> result;
    transpose_entries(automatic_t{}, device, on_host<In>(in), result);
    out = Out(result);
  } else {
    out = Out(in.number_columns(), in.number_rows(), in.column_indices(),
              sparse_access::row_of_each_entry<Device>(in), in.values());
  }
}

/// Moves the entry at `(r, c)` to `(p[r], p[c])`, where `p` is the permutation `given`. If
/// `forward` is false, entries move in the opposite direction.
template <executor Where, class Device, sparse Matrix, class P>
void permute_entries(Where where, [[maybe_unused]] Device device, Matrix& m, const P& given,
                     bool forward) {
  begin_sparse_call(where);
  if constexpr (works_on_copies<Where, Matrix>) {
    on_host<Matrix> result(m);
    permute_entries(automatic_t{}, device, result, dstl::to_host(given), forward);
    m = Matrix(result);
  } else {
    require_same_shape(m.extents(), {length_of(given), length_of(given)});
    using indices = vector_like<typename Matrix::allocator_type, typename Matrix::index_type>;
    indices p(m.number_rows(), no_init);
    dstl::invert_permutation(given, p);  // This also checks that `given` is a permutation.
    if (forward) p.assign_range(given);
    indices rows = sparse_access::row_of_each_entry<Device>(m);
    indices columns = m.column_indices();
    dstl::gather(rows, p, rows, no_check);
    dstl::gather(columns, p, columns, no_check);
    m = Matrix(m.number_rows(), m.number_columns(), rows, columns, m.values());
  }
}

}  // namespace dstl::detail
