// Reverses and rotates a range in place, for every executor.
#pragma once

#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl::detail {

DSTL_BODY void reverse_elements(auto executor, index n, auto data) {
  if (n > 1) detail::exchange(executor, n / 2, data, detail::backwards(data, n));
}

/// Brings the element at `middle` to the front, by three reversals. They move each element twice,
/// which is no more than going through scratch memory would.
DSTL_BODY void rotate_elements(auto executor, index n, auto data, index middle) {
  if (middle == 0 || middle == n) return;
  reverse_elements(executor, middle, data);
  reverse_elements(executor, n - middle, data + middle);
  reverse_elements(executor, n, data);
}

}  // namespace dstl::detail
