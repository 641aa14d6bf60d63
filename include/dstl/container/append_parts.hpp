// Assigns a position to each element that is pushed during an `append`.
//
// A single atomic counter can serve only about one warp per nanosecond. So a large reserved area is
// split into parts, each with its own counter, and the gaps between the parts are closed
// afterwards.
#pragma once

#include <algorithm>

#include <dstl/runtime/error.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// Splits the `room` elements reserved for an append into `count` parts of `length` elements.
struct append_parts {
  static constexpr unsigned most_parts = 8;
  /// With less room than this, one counter is fast enough and leaves no gaps to close.
  static constexpr std::size_t least_room_to_split = 1U << 20U;
  /// The number of blocks that start with part 0, so that a small grid fills the parts in order and
  /// leaves no gaps.
  static constexpr unsigned blocks_in_order = 2048;

  /// The distance between the counters of two parts, which keeps them in different cache lines.
  static constexpr std::size_t counter_step = 32;

  std::size_t room;
  unsigned count = !is_host_backend && room >= least_room_to_split ? most_parts : 1;
  std::size_t length = (room + count - 1) / count;

  /// Claims and returns a free position. If none is left, the result is `room` plus the number of
  /// earlier requests that failed. With one part, its counter counts those too. With several, an
  /// extra counter does.
  DSTL_FN std::size_t take_place(index* counts) const {
    const auto next_of = [&](unsigned part) {
      return static_cast<std::size_t>(
          update_atomically(counts[part * counter_step], index{1}, plus<>{}));
    };
    if (count == 1) return next_of(0);
    unsigned first = 0;
#ifdef DSTL_HAS_KERNELS
    DSTL_IF_IN_KERNEL(first = blockIdx.x >= blocks_in_order ? blockIdx.x : 0;)
#endif
    DSTL_UNROLL
    for (unsigned tried = 0; tried < most_parts; ++tried) {
      if (tried == count) break;
      const unsigned part = (first + tried) & (count - 1);
      const std::size_t turn = next_of(part);
      if (turn < length && part * length + turn < room) return part * length + turn;
    }
    return room + next_of(count);
  }

  /// Moves elements from the end into the gaps between parts, and returns the number of elements
  /// that were pushed.
  template <class T>
  std::size_t close_gaps(T* places, const index* counts) const {
    const auto asked = [&](unsigned part) {
      return static_cast<std::size_t>(counts[part * counter_step]);
    };
    if (count == 1) return asked(0);
    if (asked(count) > 0) return room + asked(count);
    std::size_t ends[most_parts];
    for (unsigned part = 0; part < count; ++part)
      ends[part] = std::min(part * length + std::min(asked(part), length), room);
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
    wait(default_stream());
    return ends[low];
  }
};

/// Where the threads of a kernel push elements, for `append_view` and `bounded_view`.
template <class T>
struct append_target {
  T* places;
  append_parts parts;
  index* counts;

  /// Stores `value` if there is room, and returns the result of `take_place`.
  [[nodiscard]] DSTL_FN std::size_t push(const T& value) const {
    require_device_code();
    const std::size_t place = parts.take_place(counts);
    if (place < parts.room) assign(places[place], value);
    return place;
  }
};

}  // namespace dstl::detail
