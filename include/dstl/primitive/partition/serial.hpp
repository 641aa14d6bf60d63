// Partitioning by a single thread.
#pragma once

#include <dstl/execution/executor.hpp>

namespace dstl::detail {

template <class I, class Predicate>
DSTL_FN index partition_elements(thread_executor /*thread*/, index n, I data, Predicate matches) {
  index front = 0;
  DSTL_NO_UNROLL
  for (index i = 0; i < n; ++i) {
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
