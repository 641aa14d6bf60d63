// Decoupled look-back (Merrill and Garland), by which each block of a single-pass scan learns the
// total of all earlier tiles. Like CUB's version, it relies on a block never waiting for one that
// starts later.
#pragma once

#include <dstl/memory/buffer.hpp>
#include <dstl/simt/scan.hpp>
#include <dstl/simt/tile_loop.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl::detail {

// A block is idle while it looks back, so its tile must be large to keep the memory system busy.
// Two blocks of 384 threads leave each thread 80 registers, of which 48 can hold elements.
inline constexpr int scan_threads = 384;
inline constexpr int scan_blocks_per_multiprocessor = 2;
inline constexpr int scan_words = 48;

/// Whether `T` is the total of a segmented scan, which restarts at the beginning of each run.
template <class T>
inline constexpr bool can_restart = false;

/// Returns whether `total` is independent of everything before it, because a new run starts within
/// it. Later tiles then need not look back any further.
template <class T>
__device__ bool forgets_earlier([[maybe_unused]] const T& total) {
  if constexpr (can_restart<T>) {
    return total.runs != 0;
  } else {
    return false;
  }
}

/// The totals that the tiles have published in global memory. Each 32-bit word of a total is stored
/// together with its flag, so a total of any size needs no fence.
///
/// Tiles form groups, and the last tile of a group publishes the group's total. Types that add
/// exactly use groups of one tile. Other types use groups of 32, which are summed as a tree within
/// a group and from left to right between groups. The order of additions therefore never depends on
/// timing, and floating-point results are reproducible bit for bit.
template <class T>
struct tile_status {
  /// The kind of a published value. An `aggregate` is the total of one tile or group alone. A
  /// `prefix` also includes everything before it.
  enum flag : std::uint32_t { pending, aggregate, prefix };  // NOLINT(performance-enum-size)
  static constexpr index bytes_per_tile = words_of<T>::count * size_of<std::uint64_t>;

  std::uint64_t* words;
  /// Set this if a tile may overwrite memory that earlier tiles read before they published. The
  /// look-back then uses fences.
  bool orders_memory = false;
  /// The counter for `for_each_tile`, if there may be more tiles than blocks.
  unsigned* tickets = nullptr;

  __device__ void publish(index tile, flag kind, const T& value) const {
    const words_of<T> bits(value);
    DSTL_UNROLL
    for (int i = 0; i < bits.count; ++i) word(tile, i) = std::uint64_t{kind} << 32U | bits.words[i];
  }

  /// Waits for a tile's value, resets the tile to `pending`, and returns the value.
  __device__ T take(index tile) const {
    slot<T> value;
    while (read(tile, value) == pending) keep_polling();
    DSTL_UNROLL
    for (int i = 0; i < words_of<T>::count; ++i) word(tile, i) = pending;
    return value.value;
  }

  /// Publishes this tile's total `own`, and returns the total of `before` and all earlier tiles.
  /// All lanes of one warp must call this function. The last tile's `own` is not used.
  template <class Op>
  __device__ maybe<T> look_back(const T& own, maybe<T> before, Op& op, tile_place at) const {
    const int lane = lane_id();
    const index tile = at.number;
    const int place = static_cast<int>(at.number % group_size);
    const bool is_needed = at.number + 1 < at.count;
    const bool ends_group = is_needed && place == group_size - 1;
    fence();
    if (is_needed && !ends_group && lane == 0) publish(tile, aggregate, own);

    // Lane `i` computes the group's total up to and including its tile `i`. While it waits, the
    // lane also polls an earlier group.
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

  /// One lane's view of the 32 groups that precede tile `end`. Each lane polls one group, and the
  /// last lane polls the nearest.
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

  /// Reads a tile's value and returns its flag. A partly written value counts as `pending`.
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

  /// Polls this lane's group of the window once.
  __device__ void watch(window& groups) const {
    const index last_tile = groups.end - 1 - (warp_threads - 1 - lane_id()) * group_size;
    groups.kind = read(larger(last_tile, group_size - 1), groups.total);
  }

  /// Returns the total of all earlier groups, by adding the nearest prefix to the groups after it.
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

/// Returns whether the caller is the last thread of the last tile, which is the one that learns the
/// grand total.
__device__ inline bool is_last_of_all(tile_place at) {
  return at.number == at.count - 1 && threadIdx.x == blockDim.x - 1;
}

/// Takes each warp's total, and returns the total of `initial` and all earlier warps of all tiles.
/// In the last tile, only the first `warps` warps need to have a total, and only those warps and
/// the next one get a valid result.
template <int Threads, class T, class Op>
__device__ maybe<T> total_before_warp(const T& warp_total, const maybe<T>& initial, Op& op,
                                      const tile_status<T>& status, tile_place at,
                                      int warps = Threads / warp_threads) {
  const T* through = block_scan<Threads / warp_threads>(
      warp_total, warps, op, [&](const T& own) { return status.look_back(own, initial, op, at); });
  return {through[warp_id() - 1], initial.present || at.number > 0 || warp_id() > 0};
}

}  // namespace dstl::detail
