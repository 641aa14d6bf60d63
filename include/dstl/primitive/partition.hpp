// The primitives that partition a range in place.
//
//   partition_elements(executor, n, data, matches)   unstable
//   partition_tile(executor, n, data, matches)       stable; at most one element for each thread
//
// Both move the matching elements to the front, and return their number. `matches` is called on
// each element at its original position.
#pragma once

#include <dstl/primitive/partition/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/partition/gpu.hpp>
#include <dstl/primitive/partition/team.hpp>
#endif
