// The sorting primitives, for every executor.
//
//   sort_elements(executor, n, data, less)     unstable
//   sort_as<Stable>(executor, n, data, less)   stable if `Stable` is true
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
template <bool Stable, class Executor, class I, class Less>
DSTL_FN void sort_as(Executor executor, extent auto n, I data, Less less) {
  if constexpr (stands_in_for_gpu<Executor>) {
    enqueue(executor.stream,
            [=] { detail::sort_as<Stable>(host_executor{}, detail::settled(n), data, less); });
  } else if constexpr (!Stable ||
                       (!allocating<Executor> && sorts_as_words<value_of<I>, true, Less>)) {
    detail::sort_elements(executor, n, data, less);
  } else if constexpr (!allocating<Executor>) {
    merge_sort_in_place(executor, n, data, less);
  } else if constexpr (one_thread<Executor>) {
    detail::host_sort<true>(data, data + n, less);
  } else {
    sort_part<true>(executor, n, data, less, 0, most_of(n));
  }
}

}  // namespace dstl::detail
