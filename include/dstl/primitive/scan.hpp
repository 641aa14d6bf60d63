// The primitive that computes running totals.
//
//   scan(executor, n, in, out, op, start)
//
// `op` must be associative, but need not be commutative. It is called only on real elements and
// their totals. `out` may be `in`. `start` is a `scan_start`, which sets the kind of scan and the
// type of the totals.
#pragma once

#include <dstl/primitive/scan/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/scan/gpu.hpp>
#include <dstl/primitive/scan/team.hpp>
#endif
