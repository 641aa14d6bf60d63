// How the blocks of a one-pass scan learn the total of the tiles before theirs: Merrill and
// Garland's decoupled look-back. It relies, as CUB's does, on no block waiting for one that starts
// later.
#pragma once

#include <dstl/memory/buffer.hpp>
#include <dstl/simt/scan.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl::detail {

// A block waits while it looks back, so its tile must be large for the memory to stay busy: two
// blocks of 384 threads leave each thread 80 registers, of which 48 can hold elements.
inline constexpr int scan_threads = 384;
inline constexpr int scan_blocks_per_multiprocessor = 2;
inline constexpr int scan_words = 48;

template <class T>
inline constexpr bool can_restart = false;

/// Whether a total would be the same with any before it, so that later tiles need look no further.
template <class T>
__device__ bool forgets_earlier([[maybe_unused]] const T& total) {
  if constexpr (can_restart<T>) {
    return total.runs != 0;
  } else {
    return false;
  }
}

/// A tile's place among those that one scan passes through. An earlier one has an earlier block.
struct tile_place {
  unsigned number;
  unsigned count;
};

/// What each tile has published. Each word of a value is stored with its flag, so a value of any
/// size needs no fence.
///
/// Tiles form groups, whose last tile publishes for all. Exact totals have groups of one. Others
/// have groups of 32, added as a tree within and from left to right between: the grouping then
/// never depends on timing, and floats repeat their bits.
template <class T>
struct tile_status {
  /// `aggregate` is a tile's or group's own total, and `prefix` includes all before it.
  enum flag : std::uint32_t { pending, aggregate, prefix };  // NOLINT(performance-enum-size)
  static constexpr index bytes_per_tile = words_of<T>::count * size_of<std::uint64_t>;

  std::uint64_t* words;
  /// Whether a tile may overwrite what earlier tiles read before they published.
  bool orders_memory = false;

  __device__ void publish(index tile, flag kind, const T& value) const {
    const words_of<T> bits(value);
    DSTL_UNROLL
    for (int i = 0; i < bits.count; ++i) word(tile, i) = std::uint64_t{kind} << 32U | bits.words[i];
  }

  /// Waits for a tile's value, and leaves it pending again.
  __device__ T take(index tile) const {
    slot<T> value;
    while (read(tile, value) == pending) keep_polling();
    DSTL_UNROLL
    for (int i = 0; i < words_of<T>::count; ++i) word(tile, i) = pending;
    return value.value;
  }

  /// The total of `before` and all tiles before this one. A whole warp must call. The last
  /// tile's own total is not used.
  template <class Op>
  __device__ maybe<T> look_back(const T& own, maybe<T> before, Op& op, tile_place at) const {
    const int lane = lane_id();
    const index tile = at.number;
    const int place = static_cast<int>(at.number % group_size);
    const bool is_needed = at.number + 1 < at.count;
    const bool ends_group = is_needed && place == group_size - 1;
    fence();
    if (is_needed && !ends_group && lane == 0) publish(tile, aggregate, own);

    // Lane `i` adds up the group through its tile `i`, and meanwhile watches an earlier group.
    window groups{tile - place};
    slot<T> through = own;
    if constexpr (group_size > 1) {
      for (bool has_tile = lane >= place;; keep_polling()) {
        if (tile > place && groups.kind != prefix) watch(groups);
        if (!has_tile) has_tile = read(tile - place + lane, through) != pending;
        if (__all_sync(all_lanes, has_tile)) break;
      }
      through = warp_scan(through.value, op, lane < place || ends_group ? lane : 0);
    }
    if (tile > place) {
      if (ends_group && lane == place)
        publish(tile, detail::forgets_earlier(through.value) ? prefix : aggregate, through.value);
      before = {add_groups(groups, op), true};
    }
    fence();
    if (ends_group && lane == place)
      publish(tile, prefix, before.present ? op(before.held.value, through.value) : through.value);
    if (place == 0) return before;
    const T in_group = detail::shuffle(through.value, place - 1);
    return {before.present ? op(before.held.value, in_group) : in_group, true};
  }

 private:
  static constexpr int group_size = adds_exactly<T> ? 1 : warp_threads;

  /// The 32 groups before the tile `end`, one for each lane, the last nearest.
  struct window {
    index end;
    flag kind = pending;
    slot<T> total = slot<T>::blank();
  };

  [[nodiscard]] __device__ volatile std::uint64_t& word(index tile, int i) const {
    return words[tile * words_of<T>::count + i];
  }

  __device__ void fence() const {
    if (orders_memory) acquire_release_fence();
  }

  /// A value that is half written is still pending.
  __device__ flag read(index tile, slot<T>& value) const {
    words_of<T> bits;
    std::uint32_t flags = 0;
    DSTL_UNROLL
    for (int i = 0; i < bits.count; ++i) {
      const std::uint64_t published = word(tile, i);
      bits.words[i] = static_cast<unsigned>(published);
      flags |= 1U << (published >> 32U);
    }
    value = bits.value();
    return flags == 1U << aggregate ? aggregate : (flags == 1U << prefix ? prefix : pending);
  }

  __device__ void watch(window& groups) const {
    const index last_tile = groups.end - 1 - (warp_threads - 1 - lane_id()) * group_size;
    groups.kind = read(larger(last_tile, group_size - 1), groups.total);
  }

  /// The total of the nearest prefix and the groups after it.
  template <class Op>
  __device__ T add_groups(window groups, Op& op) const {
    for (maybe<T> later;; groups.kind = pending) {
      while (groups.kind == pending) {
        watch(groups);
        if (groups.kind == pending) keep_polling();
      }
      const unsigned prefixes = __ballot_sync(all_lanes, groups.kind == prefix);
      int first = warp_threads - 1 - __clz(static_cast<int>(prefixes | 1U));
      if constexpr (adds_exactly<T>) {
        const T total =
            detail::shuffle(warp_scan(groups.total.value, op, lane_id() - first), warp_threads - 1);
        later = {later.present ? op(total, later.held.value) : total, true};
        groups.end -= warp_threads;
      } else if (prefixes != 0) {
        later.held = detail::shuffle(groups.total.value, first);
        DSTL_NO_UNROLL
        while (++first < warp_threads)
          later.held = op(later.held.value, detail::shuffle(groups.total.value, first));
      }
      if (prefixes != 0) return later.held.value;
      keep_polling();
    }
  }
};

/// The words of a `tile_status`, all pending. One tile needs none.
template <class T>
auto pending_status(index tiles, stream_handle stream) {
  const index count = tiles > 1 ? tiles * words_of<T>::count : 0;
  auto words = scratch_in<std::uint64_t, space::device>(count, stream);
  if (count > 0) set_bytes(words.data(), 0, count * size_of<std::uint64_t>, stream);
  return words;
}

/// The thread that learns the total of the whole grid.
__device__ inline bool is_last_of_grid() {
  return blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1;
}

/// Given each warp's total, gives that of `initial` and all earlier warps in the grid. In the last
/// block only the first `warps` need have a total, and only they and the next get an answer.
template <int Threads, class T, class Op>
__device__ maybe<T> total_before_warp(const T& warp_total, const maybe<T>& initial, Op& op,
                                      const tile_status<T>& status,
                                      int warps = Threads / warp_threads) {
  const T* through = block_scan<block_shape<Threads>>(warp_total, warps, op, [&](const T& own) {
    return status.look_back(own, initial, op, {blockIdx.x, gridDim.x});
  });
  return {through[warp_id() - 1], initial.present || blockIdx.x > 0 || warp_id() > 0};
}

}  // namespace dstl::detail
