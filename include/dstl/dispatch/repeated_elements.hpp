// Refuses an output that has one element at several positions, such as a broadcast tensor. Each
// write would overwrite the results for the other positions.
#pragma once

#include <numeric>
#include <stdexcept>

#include <dstl/iterator/layout_iterator.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/segments.hpp>

namespace dstl::detail {

/// Returns whether steps along one axis, or along two, lead back to the same address.
template <std::size_t Rank>
bool repeats_elements(const per_axis<Rank>& extents, const per_axis<Rank>& strides) {
  if (product(extents) == 0) return false;
  for (std::size_t a = 0; a < Rank; ++a) {
    if (extents[a] == 1) continue;
    if (strides[a] == 0) return true;
    for (std::size_t b = 0; b < a; ++b) {
      if (extents[b] == 1) continue;
      const index step_a = larger(strides[a], -strides[a]);
      const index step_b = larger(strides[b], -strides[b]);
      const index common = std::gcd(step_a, step_b);
      if (step_b / common < extents[a] && step_a / common < extents[b]) return true;
    }
  }
  return false;
}

/// Returns the same for the elements behind an unwrapped iterator.
template <class I>
bool repeats_elements([[maybe_unused]] const I& it) {
  if constexpr (has_layout<I, strided> || has_layout<I, pitched>) {
    return detail::repeats_elements(it.map().sizes(), it.map().strides);
  } else if constexpr (regular_segments<I>) {
    constexpr std::size_t others = I::start_iterator::rank;
    per_axis<others + 1> extents;
    per_axis<others + 1> strides;
    for (std::size_t axis = 0; axis < others; ++axis) {
      extents[axis] = it.starts().map().extents[axis].value();
      strides[axis] = it.starts().map().strides[axis];
    }
    extents[others] = it.length();
    strides[others] = it.stride();
    return detail::repeats_elements(extents, strides);
  } else if constexpr (ragged_segments<I>) {
    return detail::repeats_elements(detail::unwrap(it.values()));
  } else if constexpr (is_zip<I>) {
    return detail::with_members(
        it.bases(), [](const auto&... each) { return (detail::repeats_elements(each) || ...); });
  } else if constexpr (made_by<I, reverse_iterator>) {
    return detail::repeats_elements(it.base());
  } else {
    return false;
  }
}

template <class I>
void require_distinct_elements(const I& it) {
  if (detail::repeats_elements(it)) {
    throw std::invalid_argument(
        "dstl: the strides of this output put one element at several positions, as in an expanded "
        "tensor; write to a copy of it");
  }
}

}  // namespace dstl::detail
