// The primitives that split a range in place, keeping no order. Iterators are unwrapped.
#pragma once

#include <dstl/execution/cuda/partition.hpp>
#include <dstl/execution/executor.hpp>

namespace dstl::detail {

/// Moves the elements that satisfy `matches` to the front, and gives their number.
template <class I, class Predicate>
DSTL_FN index partition_elements(thread_executor /*thread*/, index n, I data, Predicate matches) {
  index front = 0;
  for (index i = 0; i < n; ++i) {
    if (matches(data[i])) swap_elements(data + front++, data + i);
  }
  return front;
}

}  // namespace dstl::detail
