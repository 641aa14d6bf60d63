// Sorts a copy of each segment, for the algorithms that must leave their input unchanged.
#pragma once

#include <dstl/container/ragged_iterator.hpp>
#include <dstl/primitive/segmented_for_each.hpp>
#include <dstl/primitive/segmented_sort.hpp>

namespace dstl::detail {

/// Copies an element to the same place in other segments. Unless `Position` is `void`, the copy is
/// a tuple of the element and its position.
template <class Position, class Copies>
struct copy_with_position {
  Copies copies;

  template <class T>
  DSTL_FN void operator()(index s, index i, const T& element) const {
    auto& copy = segment_at(copies, s).first[i];
    if constexpr (std::is_void_v<Position>) {
      assign(copy, element);
    } else {
      assign(copy, std::remove_reference_t<decltype(copy)>(element, static_cast<Position>(i)));
    }
  }
};

/// Calls `use(copies)` with segments in scratch memory, which are stably sorted copies of the given
/// ones. Unless `Position` is `void`, they hold tuples of an element and its original position.
/// Without positions, -0.0 may overtake +0.0.
template <class Position, allocating Executor, class Segments, class Less, class Use>
void with_sorted_copy(Executor executor, index count, const Segments& segments, const Less& less,
                      const Use& use) {
  using element = value_of<segment_iterator_of<Segments>>;
  using copied = std::conditional_t<std::is_void_v<Position>, element, tuple<element, Position>>;
  const auto memory = scratch<copied>(executor, elements_in_segments(count, segments));
  const auto copies = [&] {
    if constexpr (regular_segments<Segments>) {
      return host_slice<copied, 2>(memory.data(), count, segments.length()).rows().begin();
    } else {
      return ragged_iterator(memory.data(), segments.value_count(), segments.offsets());
    }
  }();
  detail::for_each_in_segments(
      executor, count, segments,
      copy_with_position<Position, std::remove_const_t<decltype(copies)>>{copies});
  if constexpr (std::is_void_v<Position>) {
    detail::sort_segments<!trusted_order<Less> || is_projected<Less>>(executor, count, copies,
                                                                      less);
  } else {
    detail::sort_segments<true>(executor, count, copies, by_key<Less>{less});
  }
  use(copies);
}

}  // namespace dstl::detail
