// How a warp or block walks over ranges. In aligned arrays each thread moves a pack of several
// elements with one load or store, and elsewhere it moves single elements.
#pragma once

#include <dstl/execution/team.hpp>
#include <dstl/simt/tile.hpp>

namespace dstl::detail {

/// The tuning constants of the primitives that a warp or a block runs.
struct team_tuning {
  /// The unaligned elements that a thread of a reduction loads at once. `dstl::warp` is used on
  /// short rows, where the registers for more would reduce occupancy.
  template <class Team>
  static constexpr int loads_in_flight = std::is_same_v<Team, warp_team<0>> ? 2 : 4;

  /// The elements for each thread in a tile of `compact` or a partition: as many as make 16 bytes.
  /// More than four would leave threads idle on short ranges.
  template <class T>
  static constexpr int rounds = static_cast<int>(std::clamp<index>(pack_bytes / size_of<T>, 1, 4));
  /// The elements that each thread tests between votes on whether a search is over. More save
  /// votes, but read further past a match.
  static constexpr index search_items = 16;
  /// The elements for each thread in a tile that is merged: at most 36 bytes, which the team's
  /// shared memory must hold. An odd number starts the threads in different banks.
  template <class T>
  static constexpr int merged_items = sizeof(T) <= 4 ? 9 : (sizeof(T) <= 12 ? 3 : 1);
  /// A selection sorts what is left when each thread has this many elements. Sorting makes more
  /// comparisons than partitioning again, but needs no further rounds.
  static constexpr int few_to_sort = 4;
  /// A histogram of up to this many bins is counted in a warp's registers.
  static constexpr int voted_bins = 256;
};

/// Whether `I` is an array, or computes its elements from an array or from nothing. A team moves
/// only such ranges in packs, because finding the packs of other layouts takes more code than is
/// worthwhile for a short range.
template <class I>
inline constexpr bool is_flat = std::is_pointer_v<I> || space_of<I> == space::none;
template <class I, class F>
inline constexpr bool is_flat<transform_iterator<I, F>> = is_flat<I>;

/// The number of elements in a team's pack: at most four, in at most 32 bytes. Longer packs would
/// leave threads idle on short ranges.
template <class... Iterators>
inline constexpr int team_pack_length = [] {
  int length = (is_flat<Iterators> && ...) ? std::min(pack_length<Iterators...>, 4) : 1;
  while (length > 1 && length * std::max({sizeof(value_of<Iterators>)...}) > 32) length /= 2;
  return length;
}();

/// Calls `action` on each complete pack of `[begin, end)`, and returns the position where the packs
/// end. If any range is misaligned, it does nothing and returns `begin`. Each thread visits its
/// positions in ascending order.
template <any_team Team, class Action, class... Iterators>
__device__ index visit_packs(index begin, index end, Action& action,
                             const Iterators&... iterators) {
  constexpr int length = team_pack_length<Iterators...>;
  if constexpr (length > 1) {
    if ((are_aligned<length>(iterators + begin, end - begin) && ...)) {
      const index whole = end - ((end - begin) & (length - 1));
      DSTL_NO_UNROLL
      for (index i = begin + Team::rank() * length; i < whole; i += Team::size() * length)
        action(batch<coverage::aligned, 1, length>{i, 0}, iterators...);
      return whole;
    }
  }
  return begin;
}

/// Calls `action` on all of `[0, n)`: first on packs, and then on the remaining single elements.
template <any_team Team, class Action, class... Iterators>
__device__ void visit_all(index n, Action action, const Iterators&... iterators) {
  DSTL_NO_UNROLL
  for (index i = visit_packs<Team>(0, n, action, iterators...) + Team::rank(); i < n;
       i += Team::size())
    action(batch<coverage::full, 1>{i, 0}, iterators...);
}

/// Returns this thread's items in the tile that starts at `tile`. Each warp takes `Rounds`
/// consecutive rows with one element for each lane, which is the order that `count_votes` assumes.
template <any_team Team, int Rounds>
__device__ auto striped_in_warp(index tile, index n) {
  using warp = typename Team::warp;
  return batch_within<Rounds>(tile + (Team::rank() - warp::rank()) * Rounds + warp::rank(),
                              warp::size(), n);
}

}  // namespace dstl::detail
