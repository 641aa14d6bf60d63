// `histogram` on the GPU. If the values are scattered over far more bins than counters.hpp keeps in
// shared memory, they are first split by bin.
#pragma once

#include <dstl/primitive/histogram/counters.hpp>
#include <dstl/primitive/regroup/array.hpp>

namespace dstl::detail {

/// Returns a bin's number, or `size` for any value that falls in no bin.
struct bin_or_end : library_function {
  index size;

  DSTL_FN unsigned operator()(index bin) const {
    return static_cast<unsigned>(bin >= 0 && bin < size ? bin : size);
  }
};

template <class Bins, class Counts>
void count_many_bins(gpu_executor gpu, device_size n, Bins bins, index size, Counts counts) {
  if constexpr (sizeof(value_of<decltype(bins.base())>) >= sizeof(unsigned)) {
    if (n.most >= larger(regroup_tuning::fewest(), size / 8) && size < UINT32_MAX &&
        size > histogram_tuning::most_layers * widest_window()) {
      regrouped<unsigned, no_values> items(gpu, n);
      const auto keys = detail::transformed(bins, bin_or_end{{}, size});
      const array_windows<unsigned> windows(size + 1);
      // The direct count is fast only if the same bins come again, and not merely nearby ones.
      windows.consider(items, keys, keys, 0);
      detail::count_in_windows<true>(gpu, items.unmoved(), bins, size, counts);
      return detail::finish_windows(
          items, reduce_through_window<unsigned, plus<>, Counts>{windows, counts, size, {}});
    }
  }
  detail::count_in_windows<true>(gpu, n, bins, size, counts);
}

template <class Bins, class Counts>
void histogram(gpu_executor gpu, extent auto n, Bins bins, index size, Counts counts) {
  if (most_of(n) == 0 || size == 0) return;
  if (size > histogram_tuning::counters)
    return detail::count_many_bins(gpu, as_device_size(n), bins, size, counts);
  detail::count_in_windows<false>(gpu, n, bins, size, counts);
}

}  // namespace dstl::detail
