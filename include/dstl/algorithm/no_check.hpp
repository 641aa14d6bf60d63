// The `no_check` tag, which skips the bounds check that algorithms run on indices.
#pragma once

#include <dstl/dispatch/role.hpp>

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

}  // namespace detail
}  // namespace dstl
