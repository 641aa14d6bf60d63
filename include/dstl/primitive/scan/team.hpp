// `scan` for a warp or a block.
//
// The team scans one tile at a time, with one pack for each thread, and carries the running total
// from each tile to the next.
#pragma once

#include <dstl/primitive/scan/start.hpp>
#include <dstl/primitive/team_packs.hpp>

namespace dstl::detail {

/// Scans the `size` terms that start at position `tile`, and ends with a barrier. Only the first
/// `added` terms go into a total. `carried` holds the total of the earlier tiles, and is updated.
template <any_team Team, coverage Coverage, int Length, bool IsExclusive, class T>
__device__ void scan_tile(index tile, int size, int added, const auto& terms, const auto& out,
                          auto& combine, maybe<T>& carried) {
  constexpr bool is_full = Coverage != coverage::partial;
  const int first = Team::rank() * Length;
  const batch<Coverage, 1, Length> own{tile + first, 0, size - first};
  const auto is_added = [&](int i) {
    return (is_full && (!IsExclusive || i + 1 < Length)) || first + i < added;
  };
  auto items = own.load(terms);
  if constexpr (Length == 1 && !IsExclusive) {
    assign(items[0],
           detail::total_through<Team, is_full>(items[0], combine, added, carried).held.value);
  } else {
    slot<T> total = items[0];
    DSTL_UNROLL
    for (int i = 1; i < Length; ++i) {
      if (is_added(i)) total = combine(total.value, items[i]);
    }
    maybe<T> running = detail::total_before<Team, is_full>(
        total.value, combine, is_full ? Team::size() : (added + Length - 1) / Length, carried);
    DSTL_UNROLL
    for (int i = 0; i < Length; ++i) {
      const slot<T> before = running.held;
      if (is_added(i)) detail::extend(running, items[i], combine);
      assign(items[i], IsExclusive ? before.value : running.held.value);
    }
  }
  own.store(out, items);
  Team::sync();
}

template <any_team Team, class In, class Out, class Op, class T, scan_kind Kind>
__device__ void scan(Team /*team*/, index n, In in, Out out, Op op, scan_start<T, Kind> start) {
  constexpr bool is_exclusive = Kind == scan_kind::exclusive_from;
  const auto terms = detail::transformed(in, returning<T>{});
  constexpr int length = team_pack_length<std::remove_const_t<decltype(terms)>, Out>;
  returning<T, Op> combine{op};
  maybe<T> carried =
      Kind == scan_kind::inclusive ? no_total<Op, T>() : maybe<T>{start.initial, true};
  const int whole = Team::size() * length;
  // The last term of an exclusive scan is not part of any result, so `op` is not called on it.
  const auto added_from = [&](index tile) {
    return static_cast<int>(smaller(n - tile - (is_exclusive ? 1 : 0), whole));
  };
  index tile = 0;
  if constexpr (length > 1) {
    if (are_aligned<length>(terms, n) && are_aligned<length>(out, n)) {
      DSTL_NO_UNROLL
      for (; tile + whole <= n; tile += whole)
        detail::scan_tile<Team, coverage::aligned, length, is_exclusive>(
            tile, whole, added_from(tile), terms, out, combine, carried);
    }
  }
  DSTL_NO_UNROLL
  for (; tile < n; tile += whole)
    detail::scan_tile<Team, coverage::partial, length, is_exclusive>(
        tile, static_cast<int>(smaller(n - tile, whole)), added_from(tile), terms, out, combine,
        carried);
}

}  // namespace dstl::detail
