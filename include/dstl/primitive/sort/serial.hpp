// One thread's sorts. None needs a stack.
#pragma once

#include <algorithm>
#include <climits>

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

/// Up to this, sorting is quicker than partitioning. A longer or wider network would leave the
/// caller's kernel too few registers, if it has 1,024 threads.
DSTL_FN constexpr index few_to_sort(thread_executor /*thread*/) { return 9; }

/// Sorts at most `few_to_sort` elements.
template <class I, class Less>
DSTL_FN void sort_few(thread_executor thread, index n, I data, Less less) {
  using element = value_of<I>;
  if constexpr (std::is_pointer_v<I> && sizeof(element) <= 4 &&
                sorts_as_words<element, false, Less>) {
    detail::sort_by_network<few_to_sort(thread_executor{}), false>(static_cast<int>(n), data, less);
  } else {
    detail::stable_sort_tile(thread, static_cast<int>(n), data, 1, less);
  }
}

/// Moves the median of three elements to the front.
template <class I, class Less>
DSTL_FN void choose_pivot(int n, I data, Less& less) {
  const int quarter = n / 4;
  const bool rises = static_cast<bool>(less(data[quarter], data[2 * quarter]));
  const int low = rises ? quarter : 2 * quarter;
  const int high = rises ? 2 * quarter : quarter;
  const int last = 3 * quarter;
  swap_elements(data, data + (less(data[last], data[low])    ? low
                              : less(data[high], data[last]) ? high
                                                             : last));
}

/// A quicksort from left to right, which gives up on too many uneven splits and says how many
/// elements are in place. In place of a stack, each part that must wait starts with the pivot that
/// belongs after it, so a search for the first element that is not less finds its end.
template <class I, class Less>
DSTL_FN int try_quicksort(thread_executor thread, int n, I data, Less& less) {
  index budget = 0;  // Twice what even splits would partition.
  for (int left = n; left > 1; left /= 2) budget += 2 * index{n};
  int low = 0;
  int high = n;
  int last_part = n;  // It has no pivot after it.
  while (true) {
    while (high - low > few_to_sort(thread)) {
      budget -= high - low;
      if (budget < 0) return low;
      detail::choose_pivot(high - low, data + low, less);
      value_of<I> pivot = data[low];
      // A pivot that equals the element before the part is its least, so all its equals are done.
      const bool repeats = low > 0 && !less(data[low - 1], pivot);
      const int split = low + detail::partition_elements(thread, high - low - 1, data + (low + 1),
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
    if (high == n) return n;
    low = high + 1;
    high = n;
    if (low >= last_part) continue;
    high = low + detail::gallop(n - low - 1, [&](int i) {
             return static_cast<bool>(less(data[low + 1 + i], data[low]));
           });
    swap_elements(data + low, data + high);
  }
}

/// An introsort. Its positions are `int`s to save registers, so a longer range takes the heap sort.
template <class I, class Less>
DSTL_FN void sort_elements(thread_executor thread, index n, I data, Less less) {
  // This test lets the compiler drop the rest where `n` is a constant.
  if (n <= few_to_sort(thread)) return detail::sort_few(thread, n, data, less);
  const int placed =
      n <= INT_MAX ? detail::try_quicksort(thread, static_cast<int>(n), data, less) : 0;
  detail::heap_sort(n - placed, data + placed, less);
}

template <space Space, class I, class Less>
void sort_elements(cpu_executor<Space> /*cpu*/, index n, I data, Less less) {
  std::sort(data, data + n, less);
}

}  // namespace dstl::detail
