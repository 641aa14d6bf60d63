// Algorithms that report the sorted order of each segment, and leave the segment unchanged.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/least.hpp>
#include <dstl/primitive/segmented_quantile.hpp>
#include <dstl/segmented/apart.hpp>
#include <dstl/segmented/places.hpp>
#include <dstl/segmented/sort.hpp>
#include <dstl/segmented/sorted_copy.hpp>

namespace dstl {
namespace detail {

/// Whether the executor can copy the elements to scratch memory. If not, it compares them where
/// they are.
template <class Executor, class Segments>
concept copies_segments = allocating<Executor> && storable<value_of<segment_iterator_of<Segments>>>;

template <class Places>
struct store_sorted_position {
  Places places;

  template <class Numbered>
  DSTL_FN void operator()(index s, index i, const Numbered& element) const {
    assign(places.at(s, i), dstl::get<1>(element));
  }
};

struct segmented_argsort_definition
    : extension<signature<takes::input, takes::placed, takes::ordering>> {
  DSTL_BODY static void run(auto executor, sequence auto& in, sequence auto& out, auto less) {
    using position = typename written_type<std::remove_reference_t<decltype(out)>>::type;
    static_assert(std::is_integral_v<position>, "dstl: positions must be integers");
    const index count = in.size();
    const auto segments = segments_of(in);
    const auto places = places_in(executor, count, segments, out);
    detail::require_positions_fit<position>(executor, count, segments);
    sort_positions<position>(executor, count, segments, places,
                             sort_order<segment_element_of<decltype(in)>>(less));
    out.close(length_of_places(count, segments, out));
  }

 private:
  DSTL_EITHER_SIDE
  template <class Position, class Executor, class Segments, class Places, class Less>
  DSTL_FN static void sort_positions(Executor executor, index count, const Segments& segments,
                                     const Places& places, const Less& less) {
    if constexpr (copies_segments<Executor, Segments>) {
      sort_copies<Position>(executor, count, segments, places, less);
    } else {
      for (index s = 0; s < count; ++s) {
        const auto [first, size] = segment_at(segments, s);
        const auto order = detail::tabulated(place_in_segment<Places>{places, s});
        detail::refuse_overlap_with(count, segments, s, order, size);
        detail::copy_elements(executor, size, positions(), order);
        detail::sort_elements(executor, size, order,
                              stable_order<segment_iterator_of<Segments>, Less>{first, less});
      }
    }
  }

  template <class Position, class Places>
  static void sort_copies(allocating auto executor, index count, const auto& segments,
                          const Places& places, const auto& less) {
    detail::with_sorted_copy<Position>(executor, count, segments, less, [&](const auto& sorted) {
      detail::for_each_in_segments(executor, count, sorted, store_sorted_position<Places>{places});
    });
  }
};

/// Copies the element at a position of one segment to that segment's output.
template <class Segments, class Out>
struct store_element {
  Segments segments;
  Out out;
  index segment;
  index position;

  DSTL_FN void operator()(index /*only*/) const {
    assign(out[segment], segment_at(segments, segment).first[position]);
  }
};

template <class Sorted, class Out>
struct store_quantile {
  Sorted sorted;
  Out out;
  double q;

  DSTL_FN void operator()(index s) const {
    const auto [first, size] = segment_at(sorted, s);
    if (size > 0) assign(out[s], first[rank_of_quantile(q, size)]);
  }
};

struct segmented_quantile_definition
    : extension<signature<takes::input, takes::value, takes::filled<takes::in_place_along>,
                          takes::ordering>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, double q, sequence auto& out,
                            auto less) {
    const bool is_valid = q >= 0 && q <= 1;  // False for a NaN.
    if (!is_valid) fail<std::invalid_argument>("dstl: a quantile must be between 0 and 1");
    const index count = in.size();
    select(executor, count, segments_of(in), q, out.open(count),
           sort_order<segment_element_of<decltype(in)>>(less));
    return out.close(count);
  }

 private:
  DSTL_EITHER_SIDE
  template <class Executor, class Segments, class Out, class Less>
  DSTL_FN static void select(Executor executor, index count, const Segments& segments, double q,
                             const Out& out, const Less& less) {
    if constexpr (copies_segments<Executor, Segments>) {
      select_in_copies(executor, count, segments, q, out, less);
    } else {
      for (index s = 0; s < count; ++s) {
        const auto [first, size] = segment_at(segments, s);
        if (size == 0) continue;
        // A result may replace an element of its own segment, but not one of a later segment.
        if (s + 1 < count)
          detail::refuse_overlap_with(count - s - 1, segments + (s + 1), 0, out + s, 1);
        const auto least =
            detail::least_selector(executor, size, rank_of_quantile(q, size) + 1,
                                   stable_order<segment_iterator_of<Segments>, Less>{first, less});
        detail::for_each_index(executor, 1,
                               store_element<Segments, Out>{segments, out, s, least.last});
      }
    }
  }

  template <class Out>
  static void select_in_copies(allocating auto executor, index count, const auto& segments,
                               double q, const Out& out, const auto& less) {
    if (detail::try_quantiles_by_counting(executor, count, segments, q, out, less)) return;
    detail::with_sorted_copy<void>(
        executor, count, segments, less, [&]<class Sorted>(const Sorted& sorted) {
          detail::for_each_index(executor, count, store_quantile<Sorted, Out>{sorted, out, q});
        });
  }
};

}  // namespace detail

namespace segmented {

/// `argsort([executor,] segments, positions[, less])`
///
/// For each segment, writes the positions of its elements in the order of a stable sort. Positions
/// count from the start of the segment. `positions` is either segments of the same lengths, or a
/// plain range laid out like the input. The call sorts a copy of the elements and their positions.
///
/// @snippet doc/algorithms.cu segmented_ranks
DSTL_CONSTANT detail::algorithm<detail::segmented_argsort_definition> argsort{};

/// `quantile([executor,] segments, q, out[, less]) -> output iterator`
///
/// For each segment of `n` elements, writes the element that a stable sort would put at position
/// `floor(q * (n - 1))`. The output of an empty segment is left unchanged. The call throws
/// `std::invalid_argument` unless `q` is between 0 and 1. Where -0.0 and +0.0 tie for that
/// position, either may be written.
///
/// For numbers under `less` or `greater`, in segments that average 72 or more, the call makes two
/// or three passes and needs little scratch memory. Otherwise it sorts a copy of the elements.
///
/// @snippet doc/algorithms.cu segmented_ranks
DSTL_CONSTANT detail::algorithm<detail::segmented_quantile_definition> quantile{};

}  // namespace segmented
}  // namespace dstl
