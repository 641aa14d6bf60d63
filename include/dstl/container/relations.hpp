// The six comparison operators for any two containers or slices of the same rank. They launch
// kernels.
#pragma once

#include <dstl/algorithm/compare.hpp>
#include <dstl/container/slice.hpp>

namespace dstl::detail {

template <class A, class B>
concept same_rank = shaped<A> && shaped<B> && A::rank == B::rank;

/// Compares the extents lexicographically. The result is negative if `a` comes first, positive if
/// `b` does, and zero if the shapes are equal.
DSTL_EITHER_SIDE
template <class A, class B>
DSTL_FN index compare_shapes(const A& a, const B& b) {
  for (std::size_t axis = 0; axis < A::rank; ++axis) {
    if (a.extent(axis) != b.extent(axis)) return a.extents()[axis] - b.extents()[axis];
  }
  return 0;
}

inline namespace DSTL_PER_COMPILER {

/// Returns whether the shapes and all the elements are equal.
template <class A, same_rank<A> B>
DSTL_FN bool operator==(const A& a, const B& b) {
  return compare_shapes(a, b) == 0 && dstl::equal(a, b);
}

/// Compares the elements lexicographically in row-major order, and breaks a tie by shape.
template <class A, same_rank<A> B>
DSTL_FN bool operator<(const A& a, const B& b) {
  return dstl::lexicographical_compare(a, b) ||
         (compare_shapes(a, b) < 0 && !dstl::lexicographical_compare(b, a));
}
template <class A, same_rank<A> B>
DSTL_FN bool operator>(const A& a, const B& b) {
  return b < a;
}
template <class A, same_rank<A> B>
DSTL_FN bool operator<=(const A& a, const B& b) {
  return !(b < a);
}
template <class A, same_rank<A> B>
DSTL_FN bool operator>=(const A& a, const B& b) {
  return !(a < b);
}

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail
