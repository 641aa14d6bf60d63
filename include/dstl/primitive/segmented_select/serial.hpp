// Selects the least elements of one segment, with one thread or one team.
#pragma once

#include <dstl/primitive/least.hpp>
#include <dstl/primitive/segments.hpp>

namespace dstl::detail {

/// The outputs of a selection: two row-major matrices with `width` columns and a row for each
/// segment.
template <class Values, class Places>
struct selected_rows {
  Values values;
  Places places;
  index width;

  /// Returns whether the type of the positions can tell all of a segment's apart, and from -1.
  DSTL_FN static bool can_number(index size) {
    return holds_up_to<value_of<Places>>(std::is_signed_v<value_of<Places>> ? size - 1 : size);
  }

  /// Stores the element at `position` of the segment that starts at `first`. A position of -1 means
  /// that the segment has no element of this rank.
  template <class In>
  DSTL_FN void store(index s, index rank, const In& first, index position) const {
    if (position >= 0) assign(values[s * width + rank], first[position]);
    assign(places[s * width + rank], position);
  }
};

template <class Rows, class In>
struct store_in_row {
  Rows rows;
  index segment;
  In first;
  index found;

  DSTL_FN void operator()(index rank, index position, const value_of<In>& /*element*/) const {
    rows.store(segment, rank, first, position);
  }
  /// Completes a row whose positions are already stored.
  DSTL_FN void operator()(index rank) const {
    const auto row = rows.places + segment * rows.width;
    rows.store(segment, rank, first, rank < found ? static_cast<index>(row[rank]) : -1);
  }
};

/// Fills row `s`. Without shared memory, it selects and sorts positions in the output itself. It
/// skips a segment whose positions do not fit, which the caller must report.
DSTL_EITHER_SIDE
template <class Executor, class Segments, class Rows, class Less>
DSTL_FN void select_in_segment(Executor executor, const Segments& segments, index s,
                               const Rows& rows, const Less& less) {
  using in = segment_iterator_of<Segments>;
  const auto [first, size] = segment_at(segments, s);
  if (!Rows::can_number(size)) return;
  const index found = smaller(size, rows.width);
  const store_in_row<Rows, in> store{rows, s, first, found};
  if (detail::try_one_read(executor, size, first, rows.width, less, store)) return;
  if (found > 0) {
    const auto row = rows.places + s * rows.width;
    stable_order<in, Less> precedes{first, less};
    detail::copy_least(executor, size, detail::converted_to<value_of<decltype(row)>>(positions()),
                       found, row, precedes);
    if constexpr (one_thread<Executor>) {
      detail::heap_sort(found, row, precedes);
    } else {
      detail::sort_elements(executor, found, row, precedes);
    }
  }
  detail::for_each_index(executor, rows.width, store);
}

/// Fills the row of one segment with the calling thread.
template <class Segments, class Rows, class Less>
struct select_by_thread {
  Segments segments;
  Rows rows;
  Less less;

  DSTL_FN void operator()(index s) const {
    detail::select_in_segment(thread_executor{}, segments, s, rows, less);
  }
};

}  // namespace dstl::detail
