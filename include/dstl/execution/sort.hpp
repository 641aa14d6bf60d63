// The sorting primitives. Iterators are unwrapped.
#pragma once

#include <algorithm>

#include <dstl/execution/cuda/sort.hpp>
#include <dstl/execution/heap.hpp>
#include <dstl/execution/merge.hpp>
#include <dstl/execution/order.hpp>

namespace dstl::detail {

/// A heapsort: it needs no stack, and no input makes it slow.
template <class I, class Less>
DSTL_FN void sort_elements(thread_executor /*thread*/, index n, I data, Less less) {
  for (index parent = n / 2; parent > 0; --parent) sift_down(n, data, parent - 1, less);
  for (; n > 1; --n) pop_top(n, data, less);
}

template <space Space, class I, class Less>
void sort_elements(cpu_executor<Space> /*cpu*/, index n, I data, Less less) {
  std::sort(data, data + n, less);
}

DSTL_EITHER_SIDE
template <class Executor, class I, class Less>
DSTL_FN void stable_sort_elements(Executor executor, index n, I data, Less less) {
  if constexpr (!allocating<Executor>) {
    merge_sort_in_place(executor, n, data, less);
  } else if constexpr (one_thread<Executor>) {
    std::stable_sort(data, data + n, less);
  } else {
    sort_elements(executor, n, data, less);  // The GPU's sorts are all stable.
  }
}

}  // namespace dstl::detail
