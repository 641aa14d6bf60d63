// The bounds check that algorithms run on indices before writing anything, and the `no_check` tag
// that skips it.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/reduce.hpp>

namespace dstl {

/// The type of `no_check`.
struct no_check_t {
  explicit no_check_t() = default;
};
/// Pass `no_check` as the last argument to promise that the indices or offsets are valid. The call
/// then skips their check and does not wait for it. An invalid index is undefined behaviour.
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
/// Whether a call must check its indices. `Tag` is the type of its optional last argument.
template <class Tag>
inline constexpr bool wants_check = find_wants_check<std::remove_cvref_t<Tag>>();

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

}  // namespace detail
}  // namespace dstl
