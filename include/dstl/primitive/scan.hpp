// The primitive that gives running totals.
//
//   scan(executor, n, in, out, op, start)
//
// `op` must be associative but need not commute, and sees only totals of real elements. `out` may
// be `in`. A `scan_start` gives the kind of scan and the type of its totals.
#pragma once

#include <dstl/primitive/scan/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/scan/gpu.hpp>
#include <dstl/primitive/scan/team.hpp>
#endif
