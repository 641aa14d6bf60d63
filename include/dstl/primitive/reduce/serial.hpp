// The reduction primitives for a single thread.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/reduce/reduction.hpp>

namespace dstl::detail {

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

template <class T, class F>
DSTL_FN T evaluate(thread_executor /*thread*/, F f) {
  return f();
}

}  // namespace dstl::detail
