// The primitive behind histograms. Iterators are unwrapped.
#pragma once

#include <dstl/execution/cuda/tally.hpp>
#include <dstl/execution/executor.hpp>

namespace dstl::detail {

/// Adds one to `counts[bin]` for each of the `n` values of `bins` that lies in `[0, size)`.
template <class Bins, class Counts>
DSTL_FN void tally(thread_executor /*thread*/, index n, Bins bins, index size, Counts counts) {
  for (index i = 0; i < n; ++i) {
    const index bin = bins[i];
    if (bin >= 0 && bin < size) counts[bin] += 1;
  }
}

}  // namespace dstl::detail
