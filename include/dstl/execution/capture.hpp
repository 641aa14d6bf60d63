// Refusing a call that a CUDA graph would replay wrongly.
#pragma once

#include <dstl/execution/executor.hpp>

namespace dstl::detail {

/// A graph would keep the engine's state at capture, and so repeat its numbers at each launch.
DSTL_EITHER_SIDE
template <class Executor>
DSTL_FN void refuse_captured_engine([[maybe_unused]] const Executor& executor) {
#if defined(DSTL_BACKEND_CUDA) && !defined(__CUDA_ARCH__)
  if constexpr (allocating<Executor>) {
    if (is_capturing(executor.stream)) {
      throw cuda_error(cudaErrorStreamCaptureUnsupported,
                       "dstl: a graph would repeat this call's random numbers at each launch; make "
                       "the call outside the graph, or draw in a kernel from a dstl::philox whose "
                       "seed is in device memory");
    }
  }
#endif
}

}  // namespace dstl::detail
