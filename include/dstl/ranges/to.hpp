// `to` and `to_host`, which store the elements of a range or a filter in a new container.
#pragma once

#include <dstl/container/to_host.hpp>
#include <dstl/container/vector.hpp>
#include <dstl/ranges/filter.hpp>

namespace dstl {
namespace detail {

/// A range, or the result of `views::filter`.
template <class R>
concept range_or_filter = any_range<R> || is_filter<R>;

/// The element type of a range, or of a filter after its transformations.
template <class R>
struct shown_by : std::type_identity<value_of<iterator_of<R>>> {};
template <is_filter R>
struct shown_by<R> : shown_by<decltype(std::declval<R>().unfiltered())> {};

}  // namespace detail

inline namespace DSTL_PER_COMPILER {

/// Returns a `std::vector` of the elements that a filter keeps.
template <detail::is_filter Filter>
auto to_host(Filter&& filter) {
  std::vector<typename detail::shown_by<Filter>::type> kept;
  dstl::copy(filter, std::back_inserter(kept));
  return kept;
}

}  // namespace DSTL_PER_COMPILER

namespace detail {
inline namespace DSTL_PER_COMPILER {

/// Builds a `Container` from a range or a filter. If the container cannot be built on the device or
/// directly from the range, the elements go through a `std::vector` on the host.
template <class Container, class R>
Container stored_as(R&& range) {
  if constexpr (is_filter<R> && requires { typename Container::kernel_argument; }) {
    vector<typename shown_by<R>::type> kept;
    dstl::copy(range, std::back_inserter(kept));
    return Container(std::move(kept));
  } else if constexpr (!is_filter<R> && std::is_constructible_v<Container, R>) {
    return Container(std::forward<R>(range));
  } else if constexpr (std::is_constructible_v<Container, decltype(dstl::to_host(range))>) {
    return Container(dstl::to_host(range));
  } else {
    const auto elements = dstl::to_host(range);
    return Container(elements.begin(), elements.end());
  }
}

template <class Container>
struct to_type {
  template <range_or_filter R>
  friend Container operator|(R&& range, to_type /*stage*/) {
    return detail::stored_as<Container>(std::forward<R>(range));
  }
};

template <template <class...> class Container>
struct to_template {
  template <range_or_filter R>
  friend auto operator|(R&& range, to_template /*stage*/) {
    return detail::stored_as<Container<typename shown_by<R>::type>>(std::forward<R>(range));
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

// `to` reaches namespace `dstl` through a using-directive, which argument-dependent lookup ignores.
// A call to a user's own function named `to` is therefore never ambiguous.
namespace conversions {
inline namespace DSTL_PER_COMPILER {

/// `range | to<Container>()` and `to<Container>(range)`
///
/// Returns a new container, on the host or the device, that holds the elements of any range or
/// filter. `Container` may be a template such as `dstl::vector`, in which case the element type is
/// deduced.
///
/// @snippet doc/ranges.cu filter
template <class Container>
detail::to_type<Container> to() {
  return {};
}
template <template <class...> class Container>
detail::to_template<Container> to() {
  return {};
}
template <class Container, detail::range_or_filter R>
Container to(R&& range) {
  return std::forward<R>(range) | detail::to_type<Container>{};
}
template <template <class...> class Container, detail::range_or_filter R>
auto to(R&& range) {
  return std::forward<R>(range) | detail::to_template<Container>{};
}

}  // namespace DSTL_PER_COMPILER
}  // namespace conversions

using namespace conversions;
namespace ranges {
using conversions::to;
}

}  // namespace dstl
