// The primitive that splits a range in place, keeping no order.
//
//   partition_elements(executor, n, data, matches)
//   partition_tile(executor, n, data, matches)       stable, with at most one element a thread
//
// Each moves the elements that match to the front, and gives their number. `matches` sees each
// element where it first lay.
#pragma once

#include <dstl/primitive/partition/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/partition/gpu.hpp>
#include <dstl/primitive/partition/team.hpp>
#endif
