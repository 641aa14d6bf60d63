// The primitive that counts values into bins.
//
//   histogram(executor, n, bins, size, counts)
//
// For each of the `n` bin numbers in `bins`, it adds one to `counts[bin]`. Numbers outside
// `[0, size)` are ignored.
#pragma once

#include <dstl/primitive/histogram/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/histogram/gpu.hpp>
#include <dstl/primitive/histogram/team.hpp>
#endif
