// The sorts that a single thread runs. None of them is recursive, so none needs a stack.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/heap.hpp>
#include <dstl/primitive/sort/host.hpp>
#include <dstl/primitive/sort/tuning.hpp>
#include <dstl/utility/network.hpp>

namespace dstl::detail {

/// Sorts at most `Most` elements with a sorting network, in registers. If `n` is a constant, the
/// compiler removes every test of it.
template <int Most, bool Stable, class I, class Less>
DSTL_FN void sort_by_network(int n, I data, Less less) {
  using element = value_of<I>;
  if constexpr (sorts_as_words<element, Stable, Less>) {
    using keys = words_for<element, Less>;
    typename keys::key held[Most];
    DSTL_UNROLL
    for (int i = 0; i < Most; ++i) held[i] = i < n ? keys::encode(data[i]) : keys::padding();
    network<Most, false>::run([&](int low, int high) { keys::order(held[low], held[high]); });
    DSTL_UNROLL
    for (int i = 0; i < Most; ++i) {
      if (i < n) data[i] = keys::decode(held[i]);
    }
  } else {
    network<Most, Stable>::run([&](int low, int high) {
      if (high < n)
        detail::swap_if(static_cast<bool>(less(data[high], data[low])), data[low], data[high]);
    });
  }
}

/// Returns the length of the longest range that `stable_sort_tile` accepts.
template <class I>
DSTL_FN constexpr index tile_length(thread_executor /*thread*/) {
  return sort_tuning::serial_tile;
}

/// Sorts a few elements stably, by insertion. The first `sorted` elements must already be in order.
template <class I, class Less>
DSTL_FN void stable_sort_tile(thread_executor /*thread*/, int n, I data, int sorted, Less less) {
  for (int next = sorted; next < n; ++next) {
    value_of<I> element = data[next];
    int place = next;
    for (; place > 0 && less(element, data[place - 1]); --place)
      assign(data[place], data[place - 1]);
    if (place < next) assign(data[place], element);
  }
}

/// Returns the length up to which sorting is faster than partitioning.
DSTL_FN constexpr index few_to_sort(thread_executor /*thread*/) { return sort_tuning::serial_few; }

/// Sorts by Batcher's merge exchange, which is a sorting network for any `n`. All lanes of a warp
/// visit the same positions, so they do not diverge and their reads of local arrays coalesce.
template <class I, class Less>
DSTL_FN void sort_by_exchanges(int n, I data, Less& less) {
  int top = 1;
  while (2 * top < n) top *= 2;
  for (int bit = top; bit > 0; bit /= 2) {
    for (int span = 2 * top; span > bit; span /= 2) {
      // The first pass pairs up the positions that lack `bit`, and later passes those that have it.
      const int side = span > top ? 0 : bit;
      const int distance = span > top ? bit : span - bit;
      DSTL_NO_UNROLL
      for (int low = side; low + distance < n; low = (((low | bit) + 1) & ~bit) | side) {
        if (less(data[low + distance], data[low]))
          swap_elements(data + low, data + (low + distance));
      }
    }
  }
}

/// Sorts with one thread, unstably. Quicksort would make fewer comparisons than merge exchange or
/// heapsort, but it makes the lanes of a warp diverge.
template <class I, class Less>
DSTL_FN void sort_elements(thread_executor thread, index n, I data, Less less) {
  constexpr index few = few_to_sort(thread_executor{});
  if constexpr (std::is_pointer_v<I> && sorts_as_words<value_of<I>, false, Less>) {
    if (n <= few) return detail::sort_by_network<few, false>(static_cast<int>(n), data, less);
  } else {
    if (n <= few) return detail::stable_sort_tile(thread, static_cast<int>(n), data, 1, less);
  }
  if (n <= sort_tuning::most_exchanged)
    return detail::sort_by_exchanges(static_cast<int>(n), data, less);
  detail::heap_sort(n, data, less);
}

template <class I, class Less>
void sort_elements(host_executor /*cpu*/, index n, I data, Less less) {
  detail::host_sort<false>(data, data + n, less);
}
DSTL_IN_STREAM_ORDER(sort_elements)

}  // namespace dstl::detail
