// One thread's sorts. None needs a stack.
#pragma once

#include <algorithm>

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/heap.hpp>
#include <dstl/primitive/partition/serial.hpp>
#include <dstl/utility/bisect.hpp>
#include <dstl/utility/network.hpp>

namespace dstl::detail {

/// Sorts at most `Most` elements in registers. Where `n` is a constant, no test of it is left.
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

/// The longest range that `stable_sort_tile` takes.
template <class I>
DSTL_FN constexpr index tile_length(thread_executor /*thread*/) {
  return 16;
}

/// Sorts a few elements stably, by insertion. The first `sorted` are in order already.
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

/// Up to this, sorting is quicker than partitioning. A longer network would leave the caller's
/// kernel too few registers, if it has 1,024 threads.
DSTL_FN constexpr index few_to_sort(thread_executor /*thread*/) { return 12; }

/// Sorts at most `few_to_sort` elements.
template <class I, class Less>
DSTL_FN void sort_few(thread_executor thread, index n, I data, Less less) {
  if constexpr (std::is_pointer_v<I> && sorts_as_words<value_of<I>, false, Less>) {
    constexpr int most = sizeof(*data) <= 4 ? few_to_sort(thread_executor{}) : 10;
    if (n <= most) return detail::sort_by_network<most, false>(static_cast<int>(n), data, less);
  }
  detail::stable_sort_tile(thread, static_cast<int>(n), data, 1, less);
}

/// Moves the median of three elements to the front.
template <class I, class Less>
DSTL_FN void choose_pivot(index n, I data, Less& less) {
  const index quarter = n / 4;
  const bool rises = static_cast<bool>(less(data[quarter], data[2 * quarter]));
  const index low = rises ? quarter : 2 * quarter;
  const index high = rises ? 2 * quarter : quarter;
  const index last = 3 * quarter;
  swap_elements(data, data + (less(data[last], data[low])    ? low
                              : less(data[high], data[last]) ? high
                                                             : last));
}

/// An introsort, from left to right. In place of a stack, each part that must wait starts with the
/// pivot that belongs after it, so a search for the first element that is not less finds its end.
template <class I, class Less>
DSTL_FN void sort_elements(thread_executor thread, index n, I data, Less less) {
  // This test lets the compiler drop the rest where `n` is a constant.
  if (n <= few_to_sort(thread)) return detail::sort_few(thread, n, data, less);
  index budget = 0;  // Twice what even splits would partition.
  for (index left = n; left > 1; left /= 2) budget += 2 * n;
  index low = 0;
  index high = n;
  index last_part = n;  // It has no pivot after it.
  while (true) {
    while (high - low > few_to_sort(thread)) {
      budget -= high - low;
      if (budget < 0) return detail::heap_sort(n - low, data + low, less);
      detail::choose_pivot(high - low, data + low, less);
      value_of<I> pivot = data[low];
      // A pivot that equals the element before the part is its least, so all its equals are done.
      const bool repeats = low > 0 && !less(data[low - 1], pivot);
      const index split =
          low + detail::partition_elements(thread, high - low - 1, data + (low + 1),
                                           detail::goes_before(pivot, less, repeats));
      if (repeats) {
        low = split + 1;
        continue;
      }
      swap_elements(data + low, data + split);
      if (high == n) {
        last_part = split + 1;
      } else {
        swap_elements(data + (split + 1), data + high);
      }
      high = split;
    }
    detail::sort_few(thread, high - low, data + low, less);
    if (high == n) return;
    low = high + 1;
    high = n;
    if (low >= last_part) continue;
    high = low + detail::gallop(n - low - 1, [&](index i) {
             return static_cast<bool>(less(data[low + 1 + i], data[low]));
           });
    swap_elements(data + low, data + high);
  }
}

template <space Space, class I, class Less>
void sort_elements(cpu_executor<Space> /*cpu*/, index n, I data, Less less) {
  std::sort(data, data + n, less);
}

}  // namespace dstl::detail
