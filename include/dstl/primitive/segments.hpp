// How primitives see a range of ranges, whose elements are called segments. Its iterator is one of
// two kinds:
//
//   regular   all segments have the same `length()` and `stride()`, and `starts()` iterates
//             over their first elements
//   ragged    `offsets()` cuts the segments from `values()`, which has `value_count()` elements
#pragma once

#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl::detail {

template <class I>
concept regular_segments = requires(const I& it) { it.starts(); };
template <class I>
concept ragged_segments = requires(const I& it) { it.offsets(); };

/// Returns the iterator of an operand, and checks that the operand is a range of ranges.
DSTL_EITHER_SIDE
template <class Operand>
DSTL_FN auto segments_of(Operand& operand) {
  using iterator = decltype(operand.begin());
  static_assert(regular_segments<iterator> || ragged_segments<iterator>,
                "dstl: a segmented algorithm takes m.rows(), m.columns(), t.lanes(axis) or "
                "dstl::segments(values, offsets)");
  return operand.begin();
}

/// One segment: an unwrapped iterator to its elements, and their number.
template <class I>
struct segment {
  I first;
  index size;
};

template <class Segments>
DSTL_FN auto segment_at(const Segments& segments, index s) {
  const auto range = segments[s];
  return segment<unwrapped_t<decltype(range.begin())>>{detail::unwrap(range.begin()),
                                                       static_cast<index>(range.size())};
}

template <class Segments>
using segment_iterator_of = decltype(segment_at(detail::declval<const Segments&>(), 0).first);

template <class Operand>
using segment_element_of =
    value_of<segment_iterator_of<decltype(segments_of(detail::declval<Operand&>()))>>;

/// Returns the position of the start of segment `s`, among the elements of all segments end to end.
/// Ragged segments keep the positions that they have in their values. `s` may be the last plus one.
template <class Segments>
DSTL_FN index segment_start(const Segments& segments, index s) {
  if constexpr (regular_segments<Segments>) {
    return s * segments.length();
  } else {
    return static_cast<index>(segments.offsets()[s]);
  }
}

/// Returns the first of `count` segments that ends after such a position. If none does, the result
/// is at least `count`.
template <class Segments>
DSTL_FN index segment_holding(const Segments& segments, [[maybe_unused]] index count,
                              index position) {
  if constexpr (regular_segments<Segments>) {
    return position / segments.length();
  } else {
    return detail::bisect(0, count,
                          [&](index s) { return segment_start(segments, s + 1) <= position; });
  }
}

/// Returns an upper bound on the length of a segment, without reading any offset.
template <class Segments>
DSTL_FN index longest_segment(const Segments& segments) {
  if constexpr (regular_segments<Segments>) {
    return segments.length();
  } else {
    return segments.value_count();
  }
}

/// Returns an upper bound on the end of the last of `count` segments, without reading any offset.
template <class Segments>
DSTL_FN index elements_in_segments(index count, const Segments& segments) {
  return (regular_segments<Segments> ? count : 1) * longest_segment(segments);
}

/// Returns the position of quantile `q` among `size` sorted elements.
DSTL_FN inline index rank_of_quantile(double q, index size) {
  return smaller(static_cast<index>(q * static_cast<double>(size - 1)), size - 1);
}

template <class Segments>
struct element_of_segments {
  Segments segments;
  divisor length;

  DSTL_FN decltype(auto) operator()(index position) const {
    const division place = length.divide(position);
    return segment_at(segments, place.quotient).first[place.remainder];
  }
};

/// Returns an iterator over the elements of all the segments in order. Each segment must have
/// `length` elements.
template <class Segments>
DSTL_FN auto end_to_end(const Segments& segments, index length) {
  return detail::tabulated(element_of_segments<Segments>{segments, divisor(length)});
}

template <regular_segments A, regular_segments B>
DSTL_FN void require_same_length(const A& a, const B& b) {
  if (a.length() != b.length())
    fail<std::invalid_argument>("dstl: lanes of %lld and %lld elements do not match", a.length(),
                                b.length());
}

/// Returns whether neighbouring segments are closer together in memory than the neighbouring
/// elements of one segment, as the columns of a row-major matrix are.
template <regular_segments Segments>
bool are_interleaved(index count, const Segments& segments) {
  if (count < 2 || segments.length() < 2) return false;
  const index apart = segments.starts().map().offset(1);
  return larger(apart, -apart) < larger(segments.stride(), -segments.stride());
}

}  // namespace dstl::detail
