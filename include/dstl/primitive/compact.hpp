// The primitive that copies selected elements and keeps their order.
//
//   compact(executor, n, in, out, keep[, rest[, room]])
//
// It copies the elements for which `keep(in, i)` is true to `out` and the others to `rest`, and
// returns the number kept.
//
// `out` may be `in`, even if the selector reads the previous element: until an element has been
// read, it can be overwritten only by itself.
//
// Nothing is written past `room`, which matters if the selector returned different answers when the
// room was counted. The result is still the full number kept.
#pragma once

#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/primitive/compact/selector.hpp>
#include <dstl/primitive/compact/serial.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/primitive/reduce.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/compact/gpu.hpp>
#include <dstl/primitive/compact/team.hpp>
#endif

namespace dstl::detail {

/// Returns the number of elements that `compact` would keep.
DSTL_BODY index count_kept(auto executor, index n, auto in, auto keep) {
  return count_matches(executor, n, kept_at<decltype(in), decltype(keep)>{in, keep}, positions());
}

}  // namespace dstl::detail
