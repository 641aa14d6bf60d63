// Rejects calls that a graph would replay incorrectly.
#pragma once

#include <dstl/execution/executor.hpp>

namespace dstl::detail {

/// Throws if the executor's stream is being captured into a graph. The graph would store the random
/// engine's state at the time of capture, and so produce the same order at every launch.
DSTL_EITHER_SIDE
template <class Executor>
DSTL_FN void refuse_captured_engine([[maybe_unused]] const Executor& executor) {
  if constexpr (allocating<Executor>) {
    if (is_capturing(executor.stream)) {
      refuse_to_record(
          "because each launch would repeat its random numbers. Make the call outside the graph, "
          "or "
          "fill a range of keys with generate_random and sort by those");
    }
  }
}

}  // namespace dstl::detail
