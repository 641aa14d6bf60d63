// The primitive that keeps some elements, in order.
//
//   compact(executor, n, in, out, keep[, rest[, room]])
//
// It copies the elements for which `keep(in, i)` to `out` and the others to `rest`, and gives the
// number kept. `out` may be `in`, even for a selector that reads the element before its own: until
// that has been read, nothing but itself is written there. It writes nothing past `room`, which
// matters if the selector gave other answers when the room was counted. It still returns the whole
// number.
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

DSTL_BODY index count_kept(auto executor, index n, auto in, auto keep) {
  return count_matches(executor, n, kept_at<decltype(in), decltype(keep)>{in, keep}, positions());
}

}  // namespace dstl::detail
