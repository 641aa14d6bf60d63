// A parallel loop over the elements of segments, which tells each element where it is.
#pragma once

#include <dstl/algorithm/for_each.hpp>
#include <dstl/primitive/segmented_for_each.hpp>
#include <dstl/segmented/places.hpp>

namespace dstl {
namespace detail {

/// Fails if the function's first two parameters are too narrow for the segments and positions.
DSTL_EITHER_SIDE
template <class Segments, class... Parameters>
DSTL_FN void require_holds_places([[maybe_unused]] auto executor, [[maybe_unused]] index count,
                                  [[maybe_unused]] const Segments& segments,
                                  type_list<Parameters...> /*parameters*/) {
  static_assert(sizeof...(Parameters) >= 3,
                "dstl: segmented::for_each calls f(segment, position, element)");
  if constexpr (sizeof...(Parameters) >= 3) {
    using types = tuple<std::remove_cvref_t<Parameters>*...>;
    require_holds<std::remove_pointer_t<std::tuple_element_t<0, types>>>(count - 1);
    detail::require_positions_fit<std::remove_pointer_t<std::tuple_element_t<1, types>>>(
        executor, count, segments);
  }
}

struct segmented_for_each_definition : extension<signature<takes::visited, takes::function>> {
  DSTL_EITHER_SIDE
  template <class F>
  DSTL_FN static void run(auto executor, sequence auto& range, F f) {
    const index count = range.size();
    const auto segments = segments_of(range);
    if constexpr (requires { typename parameters_of<F>; })
      detail::require_holds_places(executor, count, segments, parameters_of<F>{});
    detail::for_each_in_segments(executor, count, segments, detail::watched(executor, f));
  }
};

}  // namespace detail

namespace segmented {

/// `for_each([executor,] segments, f)`
///
/// Calls `f(segment, position, element)` for each element, where `segment` is the number of its
/// segment and `position` counts from the start of that segment. `f` can change an element that it
/// takes by reference. On the device the calls happen in any order, and the elements are shared
/// evenly among the threads. Ragged segments need 8 bytes of scratch memory each.
///
/// @snippet doc/algorithms.cu segmented_for_each
DSTL_CONSTANT detail::algorithm<detail::segmented_for_each_definition> for_each{};

}  // namespace segmented
}  // namespace dstl
