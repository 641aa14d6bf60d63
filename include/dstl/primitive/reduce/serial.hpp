// The reduction primitives for a single thread.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/reduce/reduction.hpp>

namespace dstl::detail {

/// Delivers a result to an address. With `is_partial`, each block of a kernel delivers its own
/// result, and the last block has element 0.
template <class T>
struct store_at {
  T* address;
  bool is_partial = false;

  DSTL_FN void operator()(const T& value) const {
    unsigned own = 0;
#ifdef DSTL_HAS_KERNELS
    DSTL_IF_IN_KERNEL(own = is_partial ? gridDim.x - 1 - blockIdx.x : 0;)
#endif
    assign(address[own], value);
  }
};

template <class Reduction, class... In>
  requires reduction_over<Reduction, In...>
DSTL_FN state_of<Reduction> reduce(thread_executor /*thread*/, index n, Reduction reduction,
                                   In... in) {
  state_of<Reduction> total = reduction.start();
  for (index i = 0; i < n; ++i) {
    reduction.add(total, i, in[i]...);
    if constexpr (is_search<Reduction>) {
      if (total != no_match) break;
    }
  }
  return detail::finished(reduction, total);
}

template <class Reduction, class Deliver, class... In>
  requires reduction_over<Reduction, In...>
DSTL_FN void reduce_into(thread_executor thread, index n, Reduction reduction, Deliver deliver,
                         In... in) {
  deliver(reduce(thread, n, reduction, in...));
}
DSTL_IN_STREAM_ORDER(reduce_into)

template <class T, class F>
DSTL_FN T evaluate(thread_executor /*thread*/, F f) {
  return f();
}

}  // namespace dstl::detail
