// `segmented::top_k`: finds the greatest elements of each segment, and their positions.
#pragma once

#include <dstl/container/shape.hpp>
#include <dstl/container/transpose.hpp>
#include <dstl/primitive/segmented_select.hpp>
#include <dstl/segmented/apart.hpp>
#include <dstl/segmented/places.hpp>
#include <dstl/segmented/sorted_copy.hpp>

namespace dstl {
namespace detail {

/// Fills one cell of the outputs, from sorted segments of (element, position) tuples.
template <class Segments, class Sorted, class Rows>
struct store_sorted {
  Segments segments;
  Sorted sorted;
  Rows rows;
  divisor width;

  DSTL_FN void operator()(index cell) const {
    const auto [s, rank] = width.divide(cell);
    const auto [first, size] = segment_at(sorted, s);
    if (!Rows::can_number(size)) return;
    rows.store(s, rank, segment_at(segments, s).first,
               rank < size ? static_cast<index>(dstl::get<1>(first[rank])) : -1);
  }
};

/// The two outputs arrive as plain ranges, and `shape` has their extents.
struct segmented_top_k_definition
    : extension<
          signature<takes::input, takes::in_place, takes::in_place, takes::value, takes::falling>> {
  DSTL_BODY static void run(auto executor, sequence auto& in, sequence auto& values,
                            sequence auto& places, const per_axis<2>& shape, auto less) {
    using position = element_of<decltype(places)>;
    static_assert(std::is_integral_v<position>, "dstl: positions must be integers");
    const index count = in.size();
    if (count != shape[0]) {
      fail<std::invalid_argument>("dstl: top_k got %lld segments, and outputs of %lld rows", count,
                                  shape[0]);
    }
    if (count == 0 || shape[1] == 0) return;
    const auto segments = segments_of(in);
    detail::require_positions_fit<position>(executor, count, segments,
                                            std::is_signed_v<position> ? 0 : 1);
    const selected_rows<decltype(values.begin()), decltype(places.begin())> rows{
        values.begin(), places.begin(), shape[1]};
    if constexpr (!allocating<decltype(executor)>) {
      for (index s = 0; s < count; ++s) {
        detail::refuse_overlap_with(count, segments, s, rows.values + s * shape[1], shape[1]);
        detail::refuse_overlap_with(count, segments, s, rows.places + s * shape[1], shape[1]);
      }
    }
    auto order = sort_order<segment_element_of<decltype(in)>>(less);
    [[maybe_unused]] const bool is_done =
        detail::select_in_segments(executor, count, segments, rows, order);
    if constexpr (std::is_same_v<decltype(executor), gpu_executor>) {
      if (!is_done) sort_copies<position>(executor, count, segments, rows, order);
    }
  }

 private:
  template <class Position, class Segments, class Rows>
  static void sort_copies(allocating auto executor, index count, const Segments& segments,
                          const Rows& rows, const auto& less) {
    detail::with_sorted_copy<Position>(
        executor, count, segments, less, [&]<class Sorted>(const Sorted& sorted) {
          detail::for_each_index(
              executor, count * rows.width,
              store_sorted<Segments, Sorted, Rows>{segments, sorted, rows, divisor(rows.width)});
        });
  }
};

inline namespace DSTL_PER_COMPILER {

struct segmented_top_k_function {
  DSTL_EITHER_SIDE
  template <executor Where, any_range Segments, two_axes Values, two_axes Positions, class... Less>
  DSTL_FN void operator()(Where where, Segments&& segments, Values&& values, Positions&& positions,
                          const Less&... less) const {
    const per_axis<2> shape = values.extents();
    require_same_shape(shape, positions.extents());
    algorithm<segmented_top_k_definition>{}(where, segments, values, positions, shape, less...);
  }
  DSTL_EITHER_SIDE
  template <any_range Segments, two_axes Values, two_axes Positions, class... Less>
  DSTL_FN void operator()(Segments&& segments, Values&& values, Positions&& positions,
                          const Less&... less) const {
    (*this)(automatic_t{}, segments, values, positions, less...);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

namespace segmented {

/// `top_k([executor,] segments, values, positions[, less])`
///
/// `values` and `positions` are matrices with a row for each segment, and k columns. Each row gets
/// the k elements that a stable sort of its segment would put first, and their positions within the
/// segment. The default order is `greater`. Past the end of a short segment, the position is -1 and
/// the value is left unchanged.
///
/// The call reads the input once and needs a little scratch memory. If k is over 2,048, or less for
/// wide elements, it sorts a copy of the elements and their positions.
///
/// @snippet doc/algorithms.cu segmented_ranks
DSTL_CONSTANT detail::segmented_top_k_function top_k{};

}  // namespace segmented
}  // namespace dstl
