// `transpose`: transposes a dense or sparse matrix, in place or into another matrix.
#pragma once

#include <dstl/algorithm/copy.hpp>
#include <dstl/container/assign.hpp>
#include <dstl/container/container.hpp>
#include <dstl/container/shape.hpp>
#include <dstl/container/slice.hpp>

namespace dstl {
namespace detail {

/// A container, a slice or a view with two axes.
template <class R>
concept two_axes = shaped<R> && std::remove_cvref_t<R>::rank == 2;

/// Swaps element `i` of a square matrix with its mirror image, if `i` is above the diagonal.
template <class I>
struct swap_across_diagonal {
  I data;
  index side;

  DSTL_FN void operator()(index i) const {
    const index row = i / side;
    const index column = i - row * side;
    if (row < column) swap_elements(data + i, data + (column * side + row));
  }
};

struct transpose_square_definition : extension<signature<takes::in_place, takes::count>> {
  DSTL_BODY static void run(auto executor, sequence auto& square, index side) {
    detail::for_each_index(executor, square.size(),
                           swap_across_diagonal<decltype(square.begin())>{square.begin(), side});
  }
};

inline namespace DSTL_PER_COMPILER {

struct transpose_function {
  template <two_axes In, two_axes Out>
  DSTL_FN void operator()(const In& in, Out&& out) const {
    into(automatic_t{}, in, out);
  }
  template <executor Where, two_axes In, two_axes Out>
  DSTL_FN void operator()(Where where, In&& in, Out&& out) const {
    into(where, in, out);
  }
  template <two_axes M>
  DSTL_FN void operator()(M&& m) const {
    in_place(automatic_t{}, m);
  }
  template <executor Where, two_axes M>
  DSTL_FN void operator()(Where where, M&& m) const {
    in_place(where, m);
  }

  template <has_entries In, has_entries Out>
  DSTL_FN void operator()(const In& in, Out& out) const {
    (*this)(automatic_t{}, in, out);
  }
  DSTL_EITHER_SIDE
  template <executor Where, has_entries In, has_entries Out>
  DSTL_FN void operator()(Where where, const In& in, Out& out) const {
    require_host_code();
    transpose_entries(where, device_executor{}, in, out);
  }
  template <has_entries M>
  DSTL_FN void operator()(M& m) const {
    (*this)(automatic_t{}, m, m);
  }
  template <executor Where, has_entries M>
  DSTL_FN void operator()(Where where, M& m) const {
    (*this)(where, m, m);
  }

 private:
  DSTL_EITHER_SIDE
  template <class Where, class In, class Out>
  DSTL_FN static void into(Where where, const In& in, Out& out) {
    require_same_shape(in.transposed().extents(), out.extents());
    if constexpr (is_kernel_call<Where, const In, Out>) {
      if (static_cast<const void*>(in.data()) == out.data() && in.size() > 1)
        fail<std::invalid_argument>("dstl: inside a kernel, only transpose(m) works in place");
    }
    dstl::assign(where, out, in.transposed());
  }

  DSTL_EITHER_SIDE
  template <class Where, class M>
  DSTL_FN static void in_place(Where where, M& m) {
    if constexpr (requires { m.reshape(0, 0); }) {
      require_host_code();
      through_copy(where, m);
    } else if constexpr (space_of<iterator_of<M>> == space::device) {
      into(where, m, m);
    } else {
      require_same_shape(m.transposed().extents(), m.extents());
      algorithm<transpose_square_definition>{}(where, m, m.number_rows());
    }
  }

  /// Transposes a container that may not be square, by reshaping it and filling it from a temporary
  /// copy.
  template <class Where, class M>
  static void through_copy(Where where, M& m) {
    const on_stream& queue = detail::queue_of(where);
    if (recording::current != nullptr)
      refuse_to_record("because it changes the matrix's shape. Transpose into a second matrix");
    const auto source = queue.allocator.use();
    const auto n = std::ssize(m);
    const auto copy =
        scratch_in<typename M::value_type, space_of<typename M::iterator>>(n, queue.stream);
    dstl::copy(where, m.transposed(), copy.begin());
    m.reshape(m.number_columns(), m.number_rows(), no_init);
    dstl::copy_n(where, copy.begin(), n, m);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `transpose([executor,] in, out)` and
/// `transpose([executor,] m)`
///
/// Writes `in(r, c)` to `out(c, r)` in one pass. `out` must already have the transposed shape.
///
/// The second form transposes a matrix, or a square slice or view, in place. For device memory, a
/// call from the host makes one temporary copy of the matrix, and a call in a kernel makes none.
/// From host code, both forms also accept sparse matrices.
///
/// @snippet doc/types.cu transpose
DSTL_CONSTANT detail::transpose_function transpose{};

}  // namespace dstl
