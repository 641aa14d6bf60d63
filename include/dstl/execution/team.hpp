// Teams, which are executors made of the threads of a warp or block, and the collective operations
// that primitives build on. A block's collectives reuse the same shared memory, so the block must
// call `sync` between any two of them.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/simt/scan.hpp>
#include <dstl/utility/functional.hpp>
#include <dstl/utility/pair.hpp>

namespace dstl::detail {

/// Sets `total` to `op(total, next)`, or to `next` if `total` is still empty.
template <class T, class Op>
__device__ void extend(maybe<T>& total, const T& next, Op& op) {
  if (total.present) {
    assign(total.held.value, detail::convert<T>(op(total.held.value, next)));
  } else {
    total = {next, true};
  }
}

/// Whether `Op` adds 32-bit integers. One instruction can compute such a sum across a warp.
template <class Op, class T>
inline constexpr bool adds_words =
    std::is_integral_v<T> && sizeof(T) == 4 && is_function<std::remove_const_t<Op>, plus, T>;
template <class Op, class T>
inline constexpr bool adds_words<returning<T, Op>, T> = adds_words<Op, T>;

/// Returns an empty total. A sum of 32-bit integers starts as zero instead, which avoids testing
/// for emptiness at each step.
template <class Op, class T>
__device__ maybe<T> no_total() {
  return {slot<T>::blank(), adds_words<Op, T>};
}

/// A team of `Lanes` adjacent threads. If `Lanes` is 0, the team is the calling warp, which has
/// fewer than 32 threads if it is an incomplete last warp of its block.
template <int Lanes>
struct warp_team {
  using warp = warp_team;
  static constexpr int group = Lanes == 0 ? warp_threads : Lanes;

  static constexpr int fixed_size = Lanes;
  static constexpr int shared_bytes = 0;

  __device__ static int rank() { return any_block::rank() & (group - 1); }
  __device__ static int size() { return Lanes == 0 ? any_block::lanes() : Lanes; }
  __device__ static void require_size() {
    const bool is_cut_short = any_block::rank() - rank() + size() > any_block::size();
    // The vote shows ptxas that the lanes do not diverge here.
    if (Lanes > 1 && any(is_cut_short)) {
      fail<std::logic_error>(
          "dstl: warp_of<%lld> was called by an incomplete group, in a block of %lld threads",
          Lanes, any_block::size());
    }
  }

  /// Returns the mask of this group's warp lanes, assuming that the group is complete.
  __device__ static unsigned group_mask() {
    return all_lanes >> (warp_threads - group) << first_lane();
  }
  __device__ static unsigned mask() { return Lanes == 0 ? any_block::mask() : group_mask(); }
  __device__ static void sync() { __syncwarp(mask()); }
  /// Returns the number of the team's threads that have not exited. In a `block_team`, this call is
  /// also a `sync`.
  __device__ static int count_present() { return __popc(ballot(true)); }
  __device__ static bool any(bool vote) { return __any_sync(mask(), vote) != 0; }
  /// Returns a mask in which bit `i` is the `vote` of the thread with rank `i`.
  __device__ static unsigned ballot(bool vote) {
    return (__ballot_sync(mask(), vote) & mask()) >> first_lane();
  }

  /// Returns the `value` of the thread with rank `source`.
  template <class T>
  __device__ static T broadcast(const T& value, int source = 0) {
    return detail::shuffle<group>(value, source, mask());
  }
  /// Returns the `value` of the thread with the previous rank. Rank 0 gets its own `value`.
  template <class T>
  __device__ static T previous(const T& value) {
    return detail::shuffle_up<group>(value, 1, mask());
  }

  /// An inclusive scan: returns `op` applied in order to the values from rank 0 to the caller's
  /// rank. Only the first `count` ranks have a value.
  template <class T, class Op>
  __device__ static T scan(const T& value, Op& op, int count = group) {
    return detail::warp_scan<group>(value, op, rank() < count ? rank() : 0, group, mask());
  }

  /// Returns, in every thread, `op` applied in order to the values of all threads.
  template <class Room = void, class T, class Op>
  __device__ static T reduce(const T& value, Op& op) {
    if constexpr (group == warp_threads && adds_words<Op, T>) {
      if (size() == warp_threads) return static_cast<T>(warp_sum(static_cast<unsigned>(value)));
    }
    return broadcast(scan(value, op), size() - 1);
  }

  /// Combines the scans of the team's warps. `through` is this thread's result from its warp's
  /// `scan`, and only the team's first `count` ranks have a value. Adds all of those values to
  /// `carried`. Returns the old `carried` combined with the values of all earlier warps.
  template <class T, class Op>
  __device__ static maybe<T> before_warp(const T& through, Op& op, int count, maybe<T>& carried) {
    const maybe<T> before = carried;
    if (count > 0) detail::extend(carried, broadcast(through, count - 1), op);
    return before;
  }

 private:
  __device__ static int first_lane() { return any_block::lane() & -group; }
};

/// A team made of a whole block, of any shape, with `Threads` threads in total. If `Threads` is 0,
/// the block may have any size. Its collectives have the same meaning as those of `warp_team`.
template <int Threads>
struct block_team {
  using warp = warp_team<Threads != 0 && Threads % warp_threads == 0 ? warp_threads : 0>;

  static constexpr int fixed_size = Threads;
  /// The size of the team's shared scratch memory: sixteen words per thread, but capped to leave a
  /// quarter of the block's 48 KiB for the kernel itself.
  static constexpr int shared_bytes = static_cast<int>(smaller(64 * Threads, 36 << 10));

  __device__ static int rank() { return any_block::rank(); }
  __device__ static int size() { return Threads == 0 ? any_block::size() : Threads; }
  __device__ static void require_size() {
    if (size() != any_block::size()) {
      fail<std::logic_error>("dstl: block_of<%lld> was called by a block of %lld threads", Threads,
                             any_block::size());
    }
  }

  __device__ static void sync() { __syncthreads(); }
  __device__ static int count_present() { return __syncthreads_count(1); }
  __device__ static bool any(bool vote) { return __syncthreads_or(static_cast<int>(vote)) != 0; }

  /// Returns the team's `shared_bytes` bytes of scratch memory. All calls in a kernel use the same
  /// memory.
  template <class T>
  __device__ static T* cells() {
    return static_cast<T*>(shared_storage<shared_bytes, 16, block_team>());
  }

  template <class T>
  __device__ static T broadcast(const T& value, int source = 0) {
    T* cell = warp_cells<T>();
    if (rank() == source) assign(*cell, value);
    sync();
    return *cell;
  }

  /// Reduces across the block. If `Room` is given, the call uses the shared memory that a reduction
  /// of `Room` values would use.
  template <class Room = void, class T, class Op>
  __device__ static T reduce(const T& value, Op& op) {
    maybe<T> all;
    add_warps<std::conditional_t<std::is_void_v<Room>, T, Room>, false>(warp::reduce(value, op), op,
                                                                        size(), all);
    return all.held.value;
  }

  template <class T, class Op>
  __device__ static maybe<T> before_warp(const T& through, Op& op, int count, maybe<T>& carried) {
    return add_warps<T, true>(through, op, count, carried);
  }

 private:
  static constexpr int most_warps =
      Threads == 0 ? any_block::most_warps : static_cast<int>(divide_up(Threads, warp_threads));

  /// Implements `before_warp` and `reduce`. Every warp sums the per-warp totals for itself, which
  /// avoids the second barrier that `block_scan` needs.
  template <class Room, bool GivesBefore, class T, class Op>
  __device__ static maybe<T> add_warps(const T& through, Op& op, int count, maybe<T>& carried) {
    T* totals = reinterpret_cast<T*>(warp_cells<Room>());
    const int own = any_block::warp();
    if (rank() == ::min(count - 1, rank() | (warp_threads - 1))) assign(totals[own], through);
    sync();
    maybe<T> before = carried;
    if (count <= 0) return before;
    const auto warps = static_cast<int>(static_cast<unsigned>(count - 1) / warp_threads + 1);
    if constexpr (Threads == 0 ? sizeof(T) <= 16 : GivesBefore && adds_words<Op, T>) {
      if (size() % warp_threads == 0) {
        const auto [earlier, all] = across_lanes<GivesBefore>(totals, op, ::min(own, warps), warps);
        if (GivesBefore && (own > 0 || adds_words<Op, T>)) detail::extend(before, earlier, op);
        detail::extend(carried, all, op);
        return before;
      }
    }
    const auto add = [&](int w) {
      detail::extend(carried, totals[w], op);
      if (own > w) before = carried;
    };
    add(0);
    if constexpr (Threads > 0 && sizeof(T) <= 8) {
      DSTL_UNROLL
      for (int w = 1; w < most_warps; ++w) {
        if (w < warps) add(w);
      }
    } else {
      DSTL_NO_UNROLL
      for (int w = 1; w < warps; ++w) add(w);
    }
    return before;
  }

  /// Returns the total of the first `some` entries of `totals`, and the total of the first `all`.
  /// All lanes of the warp must call this function.
  template <bool NeedsSome, class T, class Op>
  __device__ static pair<T, T> across_lanes(const T* totals, Op& op, int some, int all) {
    const int lane = any_block::lane();
    if constexpr (adds_words<Op, T>) {
      const auto total = static_cast<unsigned>(lane < all ? totals[lane] : T{});
      return {static_cast<T>(NeedsSome ? warp_sum(lane < some ? total : 0) : 0),
              static_cast<T>(warp_sum(total))};
    } else {
      const T through = warp_scan(totals[::min(lane, all - 1)], op, lane < all ? lane : 0, all);
      return {NeedsSome ? detail::shuffle(through, ::max(some - 1, 0)) : through,
              detail::shuffle(through, all - 1)};
    }
  }

  /// Returns shared memory for one `T` per warp.
  template <class T>
  __device__ static T* warp_cells() {
    return shared_array<T, most_warps, void, Threads == 0 ? alignof(T) : larger(16, alignof(T))>();
  }
};

/// A `warp_team` or a `block_team`. Every primitive leaves its team synchronised, with its writes
/// visible to all of the team's threads.
template <class E>
concept any_team = requires { typename E::warp; };

/// A team whose warps are known to be complete.
template <class E>
concept of_whole_warps = any_team<E> && E::warp::fixed_size == warp_threads;

/// Maps a public executor, such as `warp` or `block_of`, to the team type that implements it.
/// These functions are used only for their return types, and are never defined.
warp_team<0> team_named(warp_t);
block_team<0> team_named(block_t);
template <int Lanes>
warp_team<Lanes> team_named(warp_of_t<Lanes>);
template <int Threads>
block_team<Threads> team_named(block_of_t<Threads>);

template <any_team Team>
__device__ index workers(Team /*team*/) {
  return Team::size();
}

/// The number of `T`s that fit in the team's `cells`.
template <class Team, class T>
inline constexpr int cell_count =
    alignof(T) <= 16 ? Team::shared_bytes / static_cast<int>(sizeof(T)) : 0;

/// Returns the total of the values in this warp, up to and including the caller's. Only the team's
/// first `count` ranks have a value.
template <any_team Team, bool AllHaveValues, class T, class Op>
__device__ T total_in_warp(const T& value, Op& op, int count) {
  using warp = typename Team::warp;
  return warp::scan(value, op, AllHaveValues ? warp::group : count - (Team::rank() - warp::rank()));
}

/// An exclusive scan across the team: returns `carried` combined with the values of all earlier
/// ranks. Only the first `count` ranks have a value, and all of those values are then added to
/// `carried`. The result is meaningless for ranks above `count`.
template <any_team Team, bool AllHaveValues = false, class T, class Op>
__device__ maybe<T> total_before(const T& value, Op& op, int count, maybe<T>& carried) {
  using warp = typename Team::warp;
  const T through = detail::total_in_warp<Team, AllHaveValues>(value, op, count);
  const T earlier = warp::previous(through);
  maybe<T> before = Team::before_warp(through, op, count, carried);
  if (warp::rank() > 0 && (AllHaveValues || Team::rank() <= count))
    detail::extend(before, earlier, op);
  return before;
}

/// An inclusive scan across the team: like `total_before`, but includes the caller's own value.
template <any_team Team, bool AllHaveValues = false, class T, class Op>
__device__ maybe<T> total_through(const T& value, Op& op, int count, maybe<T>& carried) {
  const T through = detail::total_in_warp<Team, AllHaveValues>(value, op, count);
  maybe<T> total = Team::before_warp(through, op, count, carried);
  if (AllHaveValues || Team::rank() < count) detail::extend(total, through, op);
  return total;
}

/// The result of `count_votes`: the number of true votes before each of this thread's votes, and
/// the number in the whole team.
template <int Rounds>
struct vote_counts {
  int before[Rounds];
  int total;
};

/// Counts the true votes of a team in which each thread casts `Rounds` votes. The votes are ordered
/// by warp, then by round, then by lane.
template <any_team Team, int Rounds>
__device__ vote_counts<Rounds> count_votes(const bool (&votes)[Rounds]) {
  using warp = typename Team::warp;
  vote_counts<Rounds> counts{};
  DSTL_UNROLL
  for (int round = 0; round < Rounds; ++round) {
    const unsigned ballot = warp::ballot(votes[round]);
    counts.before[round] = counts.total + __popc(ballot & ((1U << warp::rank()) - 1));
    counts.total += __popc(ballot);
  }
  if constexpr (std::is_same_v<Team, warp>) {
    Team::sync();
  } else {
    plus<int> add;
    maybe<int> all{0, true};
    const int earlier = Team::before_warp(counts.total, add, Team::size(), all).held.value;
    DSTL_UNROLL
    for (int& before : counts.before) before += earlier;
    counts.total = all.held.value;
  }
  return counts;
}

}  // namespace dstl::detail
