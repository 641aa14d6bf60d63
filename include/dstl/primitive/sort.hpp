// The sorting primitives, for every executor.
//
//   sort_elements(executor, n, data, less)
//   stable_sort_elements(executor, n, data, less)
//
// sort/kernel.hpp explains the GPU's sort, sort/team.hpp a team's, and sort/serial.hpp a single
// thread's. Inside a kernel, a stable sort uses sort/in_place.hpp.
#pragma once

#include <dstl/primitive/sort/in_place.hpp>
#include <dstl/primitive/sort/serial.hpp>
#include <dstl/utility/order.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/sort/gpu.hpp>
#include <dstl/primitive/sort/team.hpp>
#endif

namespace dstl::detail {

DSTL_EITHER_SIDE
template <class Executor, class I, class Less>
DSTL_FN void stable_sort_elements(Executor executor, index n, I data, Less less) {
  if constexpr (!allocating<Executor> && sorts_as_words<value_of<I>, true, Less>) {
    detail::sort_elements(executor, n, data, less);
  } else if constexpr (!allocating<Executor>) {
    merge_sort_in_place(executor, n, data, less);
  } else if constexpr (one_thread<Executor>) {
    detail::host_sort<true>(data, data + n, less);
  } else {
    sort_part<true>(executor, n, data, less, 0, n);
  }
}

DSTL_EITHER_SIDE
template <bool Stable, class Executor, class I, class Less>
DSTL_FN void sort_as(Executor executor, index n, I data, const Less& less) {
  if constexpr (Stable) {
    detail::stable_sort_elements(executor, n, data, less);
  } else {
    detail::sort_elements(executor, n, data, less);
  }
}

}  // namespace dstl::detail
