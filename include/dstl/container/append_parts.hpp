// Assigns a position to each element that is pushed during an `append`.
//
// A single atomic counter can serve only about one warp per nanosecond. So a large reserved area is
// split into parts, each with its own counter, and the gaps between the parts are closed
// afterwards.
#pragma once

#include <algorithm>

#include <dstl/runtime/backend.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// Counts the elements that have asked for a position in one part.
struct alignas(256) append_count {
  std::size_t asked;
};

/// Splits the `room` elements reserved for an append into `count` parts of `length` elements.
struct append_parts {
  static constexpr unsigned most_parts = 8;
  /// With less room than this, one counter is fast enough and leaves no gaps to close.
  static constexpr std::size_t least_room_to_split = 1U << 20U;
  /// The number of blocks that start with part 0, so that a small grid fills the parts in order and
  /// leaves no gaps.
  static constexpr unsigned blocks_in_order = 2048;

  std::size_t room;
  unsigned count = !is_host_backend && room >= least_room_to_split ? most_parts : 1;
  std::size_t length = (room + count - 1) / count;

  /// Claims and returns a free position, or returns `room` if none is left. An extra counter, after
  /// those of the parts, counts the requests that failed.
  DSTL_FN std::size_t take_place(append_count* counts) const {
    unsigned first = 0;
#ifdef DSTL_HAS_KERNELS
    DSTL_IF_IN_KERNEL(first = blockIdx.x >= blocks_in_order ? blockIdx.x : 0;)
#endif
    DSTL_UNROLL
    for (unsigned tried = 0; tried < most_parts; ++tried) {
      if (tried == count) break;
      const unsigned part = (first + tried) & (count - 1);
      const std::size_t turn = update_atomically(counts[part].asked, std::size_t{1}, plus<>{});
      if (turn < length && part * length + turn < room) return part * length + turn;
    }
    update_atomically(counts[count].asked, std::size_t{1}, plus<>{});
    return room;
  }

  /// Moves elements from the end into the gaps between parts, and returns the number of elements
  /// that were pushed.
  template <class T>
  std::size_t close_gaps(T* places, const append_count* counts) const {
    if (counts[count].asked > 0) return room + counts[count].asked;
    std::size_t ends[most_parts];
    for (unsigned part = 0; part < count; ++part)
      ends[part] = std::min(part * length + std::min(counts[part].asked, length), room);
    unsigned low = 0;
    for (unsigned high = count - 1; low < high;) {
      const std::size_t gap = (low + 1) * length - ends[low];
      const std::size_t moved = std::min(gap, ends[high] - high * length);
      if (moved == 0) {
        gap == 0 ? ++low : --high;
        continue;
      }
      ends[high] -= moved;
      copy_bytes(places + ends[low], places + ends[high], moved * sizeof(T), default_stream());
      ends[low] += moved;
    }
    if (count > 1) wait(default_stream());
    return ends[low];
  }
};

}  // namespace dstl::detail
