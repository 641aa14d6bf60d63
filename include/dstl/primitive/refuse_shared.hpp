// A cheap test for overlap, with which a call inside a kernel refuses to overwrite its own input.
#pragma once

#include <dstl/iterator/traits.hpp>
#include <dstl/runtime/error.hpp>
#include <dstl/runtime/memory_watch.hpp>

namespace dstl::detail {

DSTL_FN inline void refuse_shared(byte_range read, byte_range written) {
  if (read.overlaps(written))
    fail<std::invalid_argument>("dstl: inside a kernel, this output cannot overlap an input");
}

/// Returns all the bytes of `n` elements from `first` up to `end` if they are contiguous, and
/// otherwise those of the first element. Elements that are computed have no bytes.
template <class I>
DSTL_FN byte_range solid_part([[maybe_unused]] const I& first, [[maybe_unused]] const I& end,
                              [[maybe_unused]] index n) {
  if constexpr (std::is_lvalue_reference_v<std::iter_reference_t<I>>) {
    if (n > 0) {
      constexpr std::uintptr_t size = sizeof(value_of<I>);
      const auto begin = reinterpret_cast<std::uintptr_t>(__builtin_addressof(*first));
      const auto last = reinterpret_cast<std::uintptr_t>(__builtin_addressof(end[-1]));
      return {begin, (last - begin == (n - 1) * size ? last : begin) + size};
    }
  }
  return {};
}

}  // namespace dstl::detail
