// The primitive that combines each element with the one before it.
#pragma once

#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/map.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/map_adjacent/gpu.hpp>
#endif

namespace dstl::detail {

/// Sets `out[0] = in[0]` and `out[i] = op(in[i], in[i - 1])`. `out` may equal `in`, but must not
/// overlap it in any other way.
DSTL_EITHER_SIDE
template <class Executor, class In, class Out, class Op>
  requires(!stands_in_for_gpu<Executor> && !std::is_same_v<Executor, gpu_executor>)
DSTL_FN void map_adjacent(Executor executor, index n, In in, Out out, const Op& op) {
  if (n <= 0) return;
  // Going from last to first means that, in place, no element is read after it is overwritten.
  const auto results = combined<value_of<Out>>(in + 1, in, op);
  detail::copy_forward(executor, n - 1, detail::backwards(results, n - 1),
                       detail::backwards(out, n));
  copy_apart(executor, 1, in, out);
}
DSTL_IN_STREAM_ORDER(map_adjacent)

}  // namespace dstl::detail
