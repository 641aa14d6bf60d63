// Checking indices before anything is written, and the tag that skips it.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl {

/// The type of `no_check`.
struct no_check_t {
  explicit no_check_t() = default;
};
/// As a last argument, says that indices or offsets are known to be valid. The call then does not
/// wait for a check, and a bad index is undefined behaviour.
///
/// @snippet doc/algorithms.cu gather
DSTL_CONSTANT no_check_t no_check{};

namespace detail {

template <class Tag>
constexpr bool find_wants_check() {
  static_assert(std::is_same_v<Tag, absent> || std::is_same_v<Tag, no_check_t>,
                "dstl: the last argument can only be dstl::no_check");
  return std::is_same_v<Tag, absent>;
}
template <class Tag>
inline constexpr bool wants_check = find_wants_check<std::remove_cvref_t<Tag>>();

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

}  // namespace detail
}  // namespace dstl
