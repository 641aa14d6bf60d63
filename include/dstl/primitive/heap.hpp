// The operations on a binary max-heap, for a single thread.
#pragma once

#include <dstl/iterator/facade.hpp>

namespace dstl::detail {

/// Moves the element at `parent` down until it is not less than its children.
template <class I, class Less>
DSTL_FN void sift_down(index n, const I& heap, index parent, Less& less) {
  for (index child = 2 * parent + 1; child < n; child = 2 * parent + 1) {
    if (child + 1 < n && !less(heap[child + 1], heap[child])) ++child;
    if (!less(heap[parent], heap[child])) break;
    swap_elements(heap + parent, heap + child);
    parent = child;
  }
}

/// Moves the element at `child` up until it is not greater than its parent.
template <class I, class Less>
DSTL_FN void sift_up(const I& heap, index child, Less& less) {
  for (; child > 0 && less(heap[(child - 1) / 2], heap[child]); child = (child - 1) / 2) {
    swap_elements(heap + (child - 1) / 2, heap + child);
  }
}

/// Moves the greatest element to position `n - 1`, and makes the elements before it a heap again.
template <class I, class Less>
DSTL_FN void pop_top(index n, const I& heap, Less& less) {
  swap_elements(heap, heap + (n - 1));
  sift_down(n - 1, heap, 0, less);
}

template <class I, class Less>
DSTL_FN void heap_sort(index n, const I& data, Less& less) {
  for (index parent = n / 2; parent > 0; --parent) sift_down(n, data, parent - 1, less);
  for (; n > 1; --n) pop_top(n, data, less);
}

}  // namespace dstl::detail
