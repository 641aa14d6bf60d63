// The work that one thread does on its batch of a `map`. The GPU's kernel and teams share it.
#pragma once

#include <dstl/simt/tile.hpp>

namespace dstl::detail {

template <class F>
struct map_action {
  F function;

  template <class Batch, class Out, class... In>
  __device__ void operator()(Batch work, const Out& out, const In&... in) {
    store_results(work, out, work.template operands_for<F>(in)...);
  }

  template <class Batch, class Out, class... Items>
  __device__ void store_results(Batch work, const Out& out, Items... items) {
    DSTL_UNROLL
    for (int i = 0; i < Batch::count; ++i) {
      const auto result = [&](int k) -> decltype(auto) {
        return function(items.at(i * Batch::length + k)...);
      };
      if constexpr (replaced_by<value_of<Out>, decltype(result(0))>) {
        work.store(out, i, pack_of<value_of<Out>, Batch::length>(result));
      } else {
        for (int k = 0; k < Batch::length; ++k)
          assign(out[work.begin + work.offset(i * Batch::length + k)], result(k));
      }
    }
  }
};

}  // namespace dstl::detail
