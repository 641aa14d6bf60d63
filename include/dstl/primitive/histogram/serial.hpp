// `histogram` for a single thread.
#pragma once

#include <dstl/execution/executor.hpp>

namespace dstl::detail {

template <class Bins, class Counts>
DSTL_FN void histogram(thread_executor /*thread*/, index n, Bins bins, index size, Counts counts) {
  for (index i = 0; i < n; ++i) {
    const index bin = bins[i];
    if (bin >= 0 && bin < size) counts[bin] += 1;
  }
}

DSTL_IN_STREAM_ORDER(histogram)

}  // namespace dstl::detail
