// The primitive that counts into bins.
//
//   histogram(executor, n, bins, size, counts)
//
// It adds one to `counts[bin]` for each of the `n` values of `bins` that lies in `[0, size)`.
#pragma once

#include <dstl/primitive/histogram/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/histogram/gpu.hpp>
#include <dstl/primitive/histogram/team.hpp>
#endif
