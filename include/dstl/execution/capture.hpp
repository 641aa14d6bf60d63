// Rejects calls that a CUDA graph would replay incorrectly.
#pragma once

#include <dstl/execution/executor.hpp>

namespace dstl::detail {

/// Throws if the executor's stream is being captured into a graph. The graph would store the random
/// engine's state at the time of capture, and so produce the same numbers at every launch.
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
