// How executors see a range of ranges. Its iterator is one of two kinds:
//
//   regular  `length()` and `stride()` are those of every segment; `starts()` walks their fronts
//   ragged   `values()` and `offsets()` give the segments, within `value_count()` elements
#pragma once

#include <dstl/iterator/facade.hpp>

namespace dstl::detail {

template <class I>
concept regular_segments = requires(const I& it) { it.starts(); };
template <class I>
concept ragged_segments = requires(const I& it) { it.offsets(); };

/// The iterator of an operand that must be a range of ranges.
DSTL_EITHER_SIDE
template <class Operand>
DSTL_FN auto segments_of(Operand& operand) {
  using iterator = decltype(operand.begin());
  static_assert(regular_segments<iterator> || ragged_segments<iterator>,
                "dstl: a segmented algorithm takes m.rows(), m.columns(), t.lanes(axis) or "
                "dstl::segments(values, offsets)");
  return operand.begin();
}

/// An unwrapped iterator to a segment's elements, and their number.
template <class I>
struct segment {
  I first;
  index size;
};

template <class Segments>
DSTL_FN auto segment_at(const Segments& segments, index s) {
  const auto range = segments[s];
  return segment<unwrapped_t<decltype(range.begin())>>{unwrap(range.begin()),
                                                       static_cast<index>(range.size())};
}

template <class Segments>
using segment_iterator_of = decltype(segment_at(detail::declval<const Segments&>(), 0).first);

template <class Operand>
using segment_element_of =
    value_of<segment_iterator_of<decltype(segments_of(detail::declval<Operand&>()))>>;

/// Whether neighbouring segments are closer in memory than a segment's own neighbours, as columns
/// are.
template <regular_segments Segments>
bool are_interleaved(index count, const Segments& segments) {
  if (count < 2 || segments.length() < 2) return false;
  const index apart = segments.starts().map().offset(1);
  return larger(apart, -apart) < larger(segments.stride(), -segments.stride());
}

/// The least power of two that is at least `n`, but at most `most`.
inline int power_of_two_for(index n, int most) {
  int power = 1;
  while (power < n && power < most) power *= 2;
  return power;
}

}  // namespace dstl::detail
