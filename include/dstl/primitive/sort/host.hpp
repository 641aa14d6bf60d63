// Sorting and selection on the CPU.
//
// The standard library's versions run past the ends of a range if the comparison is inconsistent,
// so they are used only for a `trusted_order`. The versions here check their bounds at every step.
#pragma once

#include <algorithm>

#include <dstl/iterator/traits.hpp>
#include <dstl/primitive/select/tuning.hpp>
#include <dstl/primitive/sort/tuning.hpp>
#include <dstl/utility/hash.hpp>
#include <dstl/utility/order.hpp>

namespace dstl::detail {

template <random_access I, class Less>
void host_insertion_sort(I first, I last, Less& less) {
  for (I next = first; next != last; ++next) {
    if (next == first || !less(*next, *(next - 1))) continue;
    value_of<I> element = std::move(*next);
    I place = next;
    do {
      *place = std::move(*(place - 1));
      --place;
    } while (place != first && less(element, *(place - 1)));
    *place = std::move(element);
  }
}

/// Sorts on the CPU. The sort is stable unless it can use `std::sort`. The GPU's sort is stable in
/// the same cases, so both produce the same order.
template <bool Stable, random_access I, class Less>
void host_sort(I first, I last, Less less) {
  if constexpr (!Stable && trusted_order<Less> && number<value_of<I>>) {
    std::sort(first, last, less);
  } else if constexpr (trusted_order<Less>) {
    std::stable_sort(first, last, less);
  } else {
    if (last - first <= sort_tuning::most_by_insertion)
      return detail::host_insertion_sort(first, last, less);
    const I middle = first + (last - first) / 2;
    detail::host_sort<Stable>(first, middle, less);
    detail::host_sort<Stable>(middle, last, less);
    if (less(*middle, *(middle - 1))) std::inplace_merge(first, middle, last, less);
  }
}

/// Does the work of `std::nth_element`. The elements need not be copyable.
template <random_access I, class Less>
void host_nth_element(I first, I nth, I last, Less less) {
  if constexpr (trusted_order<Less>) {
    std::nth_element(first, nth, last, less);
  } else if (nth != last) {
    for (index round = 0; round < select_tuning::most_rounds && last - first > 1; ++round) {
      std::iter_swap(first, first + random_below(last - first, random_bits(0, round)));
      const I equal =
          std::partition(first + 1, last, [&](auto&& x) { return less(x, *first); }) - 1;
      std::iter_swap(first, equal);
      if (nth < equal) {
        last = equal;
        continue;
      }
      first = std::partition(equal + 1, last, [&](auto&& x) { return !less(*equal, x); });
      if (nth < first) return;
    }
    detail::host_sort<false>(first, last, less);
  }
}

}  // namespace dstl::detail
