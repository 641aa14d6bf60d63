// Turns Thrust's stencil and predicate into the mask that dstl's `_where` algorithms take.
#pragma once

#include <dstl/algorithm/masked.hpp>
#include <dstl/thrust/execution_policy.hpp>

namespace dstl::detail::ported {

/// Returns an iterator over `bool(predicate(stencil[i]))`.
DSTL_EITHER_SIDE
template <random_access Stencil, class Predicate>
DSTL_FN auto mask_of(const Stencil& stencil, const Predicate& predicate) {
  static_assert(is_host_backend || in_host_memory<Stencil> || !is_address_of_code<Predicate>,
                "dstl: a kernel cannot call the host's pointer to a function; wrap the call in a "
                "DSTL_FN lambda");
  using function = twin_of<Predicate>;
  using called = std::conditional_t<in_host_memory<Stencil>, unchecked<function>, function>;
  return detail::transformed(
      stencil, returning<bool, called>{called{device_twin<Predicate>::of(predicate)}});
}

/// Returns an iterator over `!predicate(stencil[i])`.
DSTL_EITHER_SIDE
template <class Stencil, class Predicate>
DSTL_FN auto opposite_mask_of(const Stencil& stencil, const Predicate& predicate) {
  return detail::transformed(ported::mask_of(stencil, predicate), logical_not<bool>{});
}

}  // namespace dstl::detail::ported
