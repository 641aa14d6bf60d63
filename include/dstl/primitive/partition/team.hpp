// Partitioning in place by a warp or a block, without scratch memory.
#pragma once

#include <dstl/primitive/team_packs.hpp>

namespace dstl::detail {

/// Partitions one tile at a time. Before each tile, `[0, front)` matches and `[front, tile)` does
/// not. The tile's matches are written at `front`, and the elements that they displace move into
/// the room that the matches leave in the tile.
template <any_team Team, class I, class Predicate>
__device__ index partition_elements(Team /*team*/, index n, I data, Predicate matches) {
  constexpr int rounds = team_tuning::rounds<value_of<I>>;
  index front = 0;
  for (index tile = 0; tile < n; tile += rounds * Team::size()) {
    const auto size = static_cast<int>(smaller(n - tile, rounds * Team::size()));
    // The number of earlier non-matching elements that this tile's matches could displace.
    const auto behind = static_cast<int>(smaller(tile - front, size));
    const I here = data + tile;
    const I gathered = data + front;
    const auto own = striped_in_warp<Team, rounds>(0, size);
    auto items = own.load(here);
    auto displaced = striped_in_warp<Team, rounds>(0, behind).load(gathered);
    const auto place_of = [&](int i) { return static_cast<int>(own.begin) + own.offset(i); };
    bool is_match[rounds];
    DSTL_UNROLL
    for (int i = 0; i < rounds; ++i) is_match[i] = own.has(i) && matches(here[place_of(i)]);
    const auto votes = count_votes<Team>(is_match);
    const int moved = ::min(votes.total, behind);
    DSTL_UNROLL
    for (int i = 0; i < rounds; ++i) {
      if (is_match[i]) assign(gathered[votes.before[i]], items[i]);
      if (own.has(i) && !is_match[i])
        assign(here[size - 1 - (place_of(i) - votes.before[i])], items[i]);
      if (place_of(i) < moved) assign(here[votes.total - moved + place_of(i)], displaced[i]);
    }
    front += votes.total;
    Team::sync();
  }
  return front;
}

/// Partitions stably a range that has at most one element for each thread.
template <any_team Team, class I, class Predicate>
__device__ index partition_tile(Team /*team*/, index n, I data, Predicate& matches) {
  const int rank = Team::rank();
  slot<value_of<I>> own;
  const bool is_match = rank < n && matches(data[rank]);
  if (rank < n) assign(own.value, data[rank]);
  const auto votes = count_votes<Team, 1>({is_match});
  if (rank < n)
    assign(data[is_match ? votes.before[0] : votes.total + rank - votes.before[0]], own.value);
  Team::sync();
  return votes.total;
}

}  // namespace dstl::detail
