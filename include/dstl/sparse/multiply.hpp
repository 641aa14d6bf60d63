// Sparse matrix-vector multiplication, implemented as a segmented sum of each row's products.
#pragma once

#include <dstl/segmented/reduce.hpp>
#include <dstl/sparse/sparse_matrix.hpp>

namespace dstl {
namespace detail {

/// Returns one entry's value times the element of `x` in that entry's column.
template <class Total, class Values, class Columns, class X>
struct product_at : library_function {
  Values values;
  Columns columns;
  X x;

  DSTL_FN Total operator()(index entry) const {
    return convert<Total>(values[entry]) * convert<Total>(x[static_cast<index>(columns[entry])]);
  }
};

/// The type in which products are computed and summed. If all the types are numbers, it is their
/// common type after widening. Otherwise it is the result type `Y`.
template <class Y, class... Factors>
using total_of_products = std::conditional_t<(number<Y> && ... && number<Factors>),
                                             std::common_type<widened_t<Y>, widened_t<Factors>...>,
                                             std::type_identity<Y>>::type;

/// The body of `multiply`. `rows` holds the row offsets of a CSR matrix, or the row indices of a
/// COO matrix.
template <sparse_format Format>
struct multiply_definition : extension<signature<takes::input, takes::input_along, takes::input,
                                                 takes::input, takes::in_place>> {
  DSTL_BODY static void run(auto executor, sequence auto& values, sequence auto& columns,
                            sequence auto& rows, sequence auto& x, sequence auto& y) {
    using result = element_of<decltype(y)>;
    using total = total_of_products<result, element_of<decltype(values)>, element_of<decltype(x)>>;
    const index n = values.size();
    if constexpr (!allocating<decltype(executor)> && requires { x.begin() == y.begin(); }) {
      if (y.size() > 1 && x.begin() == y.begin())
        fail<std::invalid_argument>("dstl: inside a kernel, this output cannot overlap an input");
    }
    const auto products = detail::tabulated(
        product_at<total, decltype(values.begin()), decltype(columns.open(n)), decltype(x.begin())>{
            {}, values.begin(), columns.open(n), x.begin()});
    if constexpr (Format == sparse_format::csr) {
      add_rows<total>(executor, n, products, rows.begin(), y);
    } else {
      const auto offsets =
          detail::tabulated(count_below<false, element_of<decltype(rows)>>{rows.begin(), n});
      if constexpr (allocating<decltype(executor)>) {
        add_rows<total>(executor, n, products,
                        detail::scratch_copy(executor, y.size() + 1, offsets).data(), y);
      } else {
        add_rows<total>(executor, n, products, offsets, y);
      }
    }
  }

 private:
  DSTL_EITHER_SIDE
  template <class Total, class Products, class Offsets, class Y>
  DSTL_FN static void add_rows(auto executor, index n, Products products, Offsets offsets, Y& y) {
    auto sum = detail::reduction_of<Products>(Total{}, plus<>{}, identity{});
    reduce_segments(executor, y.size(), ragged_iterator<Products, Offsets>(products, n, offsets),
                    reduce_each<decltype(y.begin()), Total, decltype(sum)>{y.begin(), sum});
  }
};

inline namespace DSTL_PER_COMPILER {

struct multiply_function {
  DSTL_EITHER_SIDE
  template <executor Where, has_entries Matrix, any_range X, any_range Y>
  DSTL_FN void operator()(Where where, const Matrix& a, X&& x, Y&& y) const {
    const auto height = static_cast<index>(a.number_rows());
    const auto width = static_cast<index>(a.number_columns());
    if (length_of(x) != width)
      fail<std::invalid_argument>("dstl: a %lldx%lld matrix cannot multiply %lld elements", height,
                                  width, length_of(x));
    if (length_of(y) != height)
      fail<std::invalid_argument>("dstl: a %lldx%lld matrix cannot give %lld elements", height,
                                  width, length_of(y));
    if constexpr (requires { a.row_offsets(); }) {
      algorithm<multiply_definition<sparse_format::csr>>{}(where, a.values(), a.column_indices(),
                                                           a.row_offsets(), std::forward<X>(x),
                                                           std::forward<Y>(y));
    } else {
      algorithm<multiply_definition<sparse_format::coo>>{}(where, a.values(), a.column_indices(),
                                                           a.row_indices(), std::forward<X>(x),
                                                           std::forward<Y>(y));
    }
  }
  DSTL_EITHER_SIDE
  template <has_entries Matrix, any_range X, any_range Y>
  DSTL_FN void operator()(const Matrix& a, X&& x, Y&& y) const {
    (*this)(automatic_t{}, a, x, y);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `multiply([executor,] a, x, y)`
///
/// Computes the matrix-vector product `y = a x`, where `a` is a CSR or COO matrix or a view of one.
/// Long rows are split among warps. Repeating a call on the same GPU produces a bit-identical
/// result.
///
/// `y` may be the same range as `x`, except inside a kernel. Throws `std::invalid_argument` if the
/// length of `x` or `y` does not match the matrix.
///
/// @snippet doc/ranges.cu multiply
DSTL_CONSTANT detail::multiply_function multiply{};

}  // namespace dstl
