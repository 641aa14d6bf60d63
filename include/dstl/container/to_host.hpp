// `to_host`: copies any range into a `std::vector`.
#pragma once

#include <vector>

#include <dstl/iterator/range.hpp>
#include <dstl/primitive/copy_between.hpp>

namespace dstl::inline DSTL_PER_COMPILER {

/// Returns a `std::vector` with a copy of the range's elements, in row-major order.
///
/// @snippet doc/types.cu vector
template <detail::any_range R>
auto to_host(R&& range) {
  using element = detail::value_of<detail::iterator_of<R>>;
  const auto first = detail::begin_of(range);
  const detail::index n = detail::length(first, detail::end_of(range));
  if constexpr (detail::space_of<detail::iterator_of<R>> == detail::space::view)
    detail::require_device_code();
  std::vector<element> elements;
  if constexpr (std::is_default_constructible_v<element>) {
    elements.resize(static_cast<std::size_t>(n));
    detail::copy_between(detail::device_executor{}, first, n, elements.begin());
  } else {
    elements.reserve(static_cast<std::size_t>(n));
    detail::copy_between(detail::device_executor{}, first, n, std::back_inserter(elements));
  }
  return elements;
}

}  // namespace dstl::inline DSTL_PER_COMPILER
