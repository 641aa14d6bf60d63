// Compares the shapes of ranges, and reports a mismatch.
#pragma once

#include <stdexcept>
#include <string>

#include <dstl/iterator/layout.hpp>
#include <dstl/iterator/range.hpp>
#include <dstl/runtime/error.hpp>

namespace dstl::detail {

template <class R>
concept has_extents = requires(const R& range) { range.extents()[0]; };

/// A container, a slice, a view or a selection.
template <class R>
concept ranked_range = any_range<const R> && has_extents<R> && R::rank > 0;

/// Returns a range's extents. A range with no `extents()` member has a single axis.
DSTL_EITHER_SIDE
template <any_range R>
DSTL_FN auto extents_of(const R& range) {
  if constexpr (has_extents<R>) {
    return range.extents();
  } else {
    return per_axis<1>(detail::length(begin_of(range), end_of(range)));
  }
}

/// Formats a shape for an error message, as in "2x3".
template <std::size_t Rank>
std::string describe(const per_axis<Rank>& extents) {
  std::string text = std::to_string(extents[0]);
  for (std::size_t axis = 1; axis < Rank; ++axis) text += 'x' + std::to_string(extents[axis]);
  return text;
}

template <std::size_t A, std::size_t B>
[[noreturn]] DSTL_FN void shapes_differ(const per_axis<A>& a, const per_axis<B>& b) {
  DSTL_IF_IN_KERNEL(fail<std::invalid_argument>(
                        "dstl: the shapes of ranges of %lld and %lld elements do not match",
                        product(a), product(b));)
  DSTL_ELSE_ON_HOST(throw std::invalid_argument("dstl: the shapes " + describe(a) + " and " +
                                                describe(b) + " do not match");)
}

template <std::size_t Rank>
DSTL_FN void require_same_shape(const per_axis<Rank>& a, const per_axis<Rank>& b) {
  if (a != b) shapes_differ(a, b);
}

/// Works like `require_same_shape`, but ignores axes of length 1.
template <std::size_t A, std::size_t B>
DSTL_FN void require_like_shape(const per_axis<A>& a, const per_axis<B>& b) {
  for (std::size_t i = 0, j = 0;; ++i, ++j) {
    while (i < A && a[i] == 1) ++i;
    while (j < B && b[j] == 1) ++j;
    if (i == A && j == B) return;
    if (i == A || j == B || a[i] != b[j]) shapes_differ(a, b);
  }
}

}  // namespace dstl::detail
