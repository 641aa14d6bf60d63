// The bounds check that algorithms run on a range of indices before they write anything.
#pragma once

#include <dstl/iterator/generated.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl::detail {

/// Tests whether an integer lies outside `[low, high)`.
struct is_outside {
  index low;
  index high;

  template <std::integral T>
  DSTL_FN bool operator()(T value) const {
    return saturated(value) < low || saturated(value) >= high;
  }
};

template <class In>
struct read_index {
  In in;

  DSTL_FN index operator()() const { return saturated(static_cast<value_of<In>>(*in)); }
};

/// Returns `in[position]` as an `index`, read by the executor in its own memory.
DSTL_BODY index index_at(auto executor, auto in, index position) {
  return evaluate<index>(executor, read_index<decltype(in)>{in + position});
}

/// Throws `Error` unless all `n` indices lie in `[low, extent)`.
DSTL_EITHER_SIDE
template <class Error = std::out_of_range, class In>
DSTL_FN void require_indices(auto executor, index n, In in, index low, index extent,
                             index axis = 0) {
  static_assert(std::integral<value_of<In>>, "dstl: indices must be integers");
  const index bad = find_first(executor, n, is_outside{low, extent}, in);
  if (bad < n)
    fail<Error>("dstl: index %lld is out of range for extent %lld on axis %lld",
                index_at(executor, in, bad), extent, axis);
}

}  // namespace dstl::detail
