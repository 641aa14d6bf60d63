#pragma once

#include <dstl/execution/executor.hpp>

namespace dstl::detail {

/// Matches what is less than `pivot`, and its equals if `takes_equals`. It refers to both operands.
template <class T, class Less>
DSTL_FN auto goes_before(T& pivot, Less& less, bool takes_equals) {
  return [&pivot, &less, takes_equals](auto&& element) {
    return takes_equals ? !less(pivot, element) : static_cast<bool>(less(element, pivot));
  };
}

template <class Size, class I, class Predicate>
DSTL_FN Size partition_elements(thread_executor /*thread*/, Size n, I data, Predicate matches) {
  Size front = 0;
  DSTL_NO_UNROLL
  for (Size i = 0; i < n; ++i) {
    if (matches(data[i])) swap_elements(data + front++, data + i);
  }
  return front;
}

template <class I, class Predicate>
DSTL_FN index partition_tile(thread_executor /*thread*/, index /*one*/, I data,
                             Predicate& matches) {
  return matches(*data) ? 1 : 0;
}

}  // namespace dstl::detail
