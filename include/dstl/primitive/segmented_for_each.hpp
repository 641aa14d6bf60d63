// The primitive that visits each element of each segment, in any order.
//
//   for_each_in_segments(executor, count, segments, f)    calls `f(segment, position, element)`
//
// The elements are shared evenly among the threads, however the segments' lengths differ.
#pragma once

#include <dstl/primitive/expand.hpp>
#include <dstl/primitive/segments.hpp>

namespace dstl::detail {

/// Visits an element of regular segments, given its number. With `is_across`, consecutive numbers
/// are in different segments, which coalesces the accesses to a matrix's columns.
template <class Segments, class F>
struct visit_in_lanes {
  Segments segments;
  divisor inner;
  bool is_across;
  F function;

  DSTL_FN void operator()(index number) {
    const division place = inner.divide(number);
    const index s = is_across ? place.remainder : place.quotient;
    const index i = is_across ? place.quotient : place.remainder;
    function(+s, +i, segment_at(segments, s).first[i]);
  }
};

/// Visits an element of ragged segments, given its position among their values.
template <class Segments, class F>
struct visit_in_ragged {
  Segments segments;
  index count;
  mutable F function;

  DSTL_FN void operator()(index position, index s, index i) const {
    function(+s, +i, detail::unwrap(segments.values())[position]);
  }
  /// Searches for the segment, given only the element's number among those of all segments.
  DSTL_FN void operator()(index number) const {
    const index position = segment_start(segments, 0) + number;
    const index s = segment_holding(segments, count, position);
    (*this)(position, s, position - segment_start(segments, s));
  }
};

/// Returns the number of elements up to the end of segment `s - 1`. For 0, it returns the position
/// of the first element.
template <class Segments>
struct elements_through : library_function {
  Segments segments;

  DSTL_FN index operator()(index s) const {
    return segment_start(segments, s) - (s > 0 ? segment_start(segments, 0) : 0);
  }
};

template <class Segments, class F>
DSTL_FN void visit_in_order(index count, const Segments& segments, F function) {
  for (index s = 0; s < count; ++s) {
    const auto [first, size] = segment_at(segments, s);
    // The function gets copies, so that it cannot change the loops' counters.
    for (index i = 0; i < size; ++i) function(+s, +i, first[i]);
  }
}

DSTL_EITHER_SIDE
template <class Executor, class Segments, class F>
DSTL_FN void for_each_in_segments([[maybe_unused]] Executor executor, index count,
                                  const Segments& segments, const F& f) {
  if (count == 0 || longest_segment(segments) == 0) return;
  if constexpr (one_thread<Executor> && !runs_on_device<Executor>) {
    detail::visit_in_order(count, segments, f);
  } else if constexpr (regular_segments<Segments>) {
    bool is_across = false;
    if constexpr (allocating<Executor>) is_across = detail::are_interleaved(count, segments);
    detail::for_each_index(
        executor, count * segments.length(),
        visit_in_lanes<Segments, F>{segments, divisor(is_across ? count : segments.length()),
                                    is_across, f});
  } else {
    const elements_through<Segments> through{{}, segments};
    const visit_in_ragged<Segments, F> visit{segments, count, f};
    if constexpr (allocating<Executor>) {
      const auto bounds = scratch<index>(executor, count + 1);
      detail::map(executor, count + 1, bounds.data(), through, positions());
      const index* ends = bounds.data() + 1;
      const auto total = detail::last_total(executor, count, ends, segments.value_count());
      detail::for_each_in_runs(executor, total, count, ends, visit, bounds.data());
    } else {
      detail::for_each_index(executor, through(count), visit);
    }
  }
}

}  // namespace dstl::detail
