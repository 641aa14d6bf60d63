// The standard's iterator arithmetic, callable in kernels.
#pragma once

#include <dstl/iterator/range.hpp>

namespace dstl {
namespace detail {

// Objects, so that an unqualified call on dstl's iterators finds only the standard's functions.
struct distance_function {
  template <std::input_iterator I>
  DSTL_FN std::ptrdiff_t operator()(const I& first, const I& last) const {
    return detail::length(first, last);
  }
};

struct advance_function {
  DSTL_EITHER_SIDE
  template <std::input_iterator I>
  DSTL_FN void operator()(I& it, std::ptrdiff_t n) const {
    if constexpr (random_access<I>) {
      it += n;
    } else {
      std::advance(it, n);
    }
  }
};

}  // namespace detail

/// `distance(first, last) -> std::ptrdiff_t`
///
/// `std::distance`, for kernels too.
///
/// @snippet doc/algorithms.cu iter_swap
DSTL_CONSTANT detail::distance_function distance{};
/// `advance(iterator, n)`
///
/// `std::advance`, for kernels too.
///
/// @snippet doc/algorithms.cu iter_swap
DSTL_CONSTANT detail::advance_function advance{};

}  // namespace dstl
