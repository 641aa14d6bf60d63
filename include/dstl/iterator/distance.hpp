// `distance` and `advance`: the standard's iterator arithmetic, callable in kernels.
#pragma once

#include <dstl/iterator/range.hpp>

namespace dstl {
namespace detail {

// `distance` and `advance` are function objects, which argument-dependent lookup ignores. An
// unqualified call on dstl's iterators therefore finds only the standard's functions.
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
/// Works like `std::distance`, and can also be called in kernels.
///
/// @snippet doc/algorithms.cu iter_swap
DSTL_CONSTANT detail::distance_function distance{};
/// `advance(iterator, n)`
///
/// Works like `std::advance`, and can also be called in kernels.
///
/// @snippet doc/algorithms.cu iter_swap
DSTL_CONSTANT detail::advance_function advance{};

}  // namespace dstl
