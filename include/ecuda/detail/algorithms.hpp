// ecuda's algorithms, implemented with dstl's.
#pragma once

#include <dstl/algorithm.hpp>
#include <dstl/numeric.hpp>
#include <dstl/select.hpp>
#include <ecuda/detail/containers.hpp>

namespace ecuda {

// NOLINTBEGIN(misc-unused-using-decls)
using dstl::accumulate;
using dstl::copy;
using dstl::count;
using dstl::count_if;
using dstl::equal;
using dstl::fill;
using dstl::find;
using dstl::for_each;
using dstl::lexicographical_compare;
using dstl::max;
using dstl::max_element;
using dstl::min;
using dstl::min_element;
using dstl::minmax_element;
using dstl::mismatch;
using dstl::reverse;
using dstl::transform;
// NOLINTEND(misc-unused-using-decls)

namespace detail {

/// Runs an algorithm in the calling thread, which means on the CPU when it is called from host
/// code. ecuda programs pass these algorithms plain lambdas, which cannot run on the GPU.
template <class Definition>
struct in_calling_thread {
  DSTL_EITHER_SIDE
  template <class I, class Predicate>
  DSTL_FN auto operator()(I first, I last, Predicate matches) const {
    if constexpr (dstl::is_device_iterator_v<I>) {
      return dstl::detail::algorithm<Definition>{}(dstl::serial, first, last, matches);
    } else {
      return dstl::detail::algorithm<Definition>{}(first, last, matches);
    }
  }
};

/// Swaps two objects with their `swap` member if they have one, and otherwise by assignment, which
/// also works for proxy references.
struct swap_function {
  DSTL_EITHER_SIDE
  template <class A, class B>
  DSTL_FN void operator()(A&& a, B&& b) const {
    if constexpr (requires { a.swap(b); }) {
      a.swap(b);
    } else {
      const auto first = dstl::detail::without_proxy(a);
      static_cast<A&&>(a) = b;
      static_cast<B&&>(b) = first;
    }
  }
};

}  // namespace detail

DSTL_CONSTANT detail::in_calling_thread<dstl::detail::find_if_definition> find_if{};
DSTL_CONSTANT detail::in_calling_thread<dstl::detail::find_if_not_definition> find_if_not{};
DSTL_CONSTANT detail::in_calling_thread<dstl::detail::all_of_definition> all_of{};
DSTL_CONSTANT detail::in_calling_thread<dstl::detail::any_of_definition> any_of{};
DSTL_CONSTANT detail::in_calling_thread<dstl::detail::none_of_definition> none_of{};
DSTL_CONSTANT detail::swap_function swap{};

template <class T, class Allocator>
void matrix_transpose(matrix<T, Allocator>& m) {
  dstl::transpose(m);
}

/// Copies the block of `source` that starts at `(row, column)` to the top left corner of `target`.
/// The block is clipped to fit both matrices.
template <class T, class A, class B>
void matrix_copy(matrix<T, A>& target, const matrix<T, B>& source, std::size_t row = 0,
                 std::size_t column = 0) {
  if (row >= source.number_rows() || column >= source.number_columns()) return;
  const dstl::per_axis<2> extents(
      std::min(target.number_rows(), source.number_rows() - row),
      std::min(target.number_columns(), source.number_columns() - column));
  dstl::copy(source.sub_block({row, column}, extents), target.sub_block({0, 0}, extents));
}

/// Swaps a block of `a` with a block of `b`, each of `rows` by `columns` elements. Throws
/// `std::out_of_range` if a block extends beyond its matrix.
template <class T, class A, class B>
void matrix_swap(matrix<T, A>& a, matrix<T, B>& b, std::size_t rows, std::size_t columns,
                 std::size_t a_row = 0, std::size_t a_column = 0, std::size_t b_row = 0,
                 std::size_t b_column = 0) {
  dstl::swap_ranges(a.sub_block({a_row, a_column}, {rows, columns}),
                    b.sub_block({b_row, b_column}, {rows, columns}));
}

}  // namespace ecuda
