#pragma once

#include <dstl/execution/team.hpp>

namespace dstl::detail {

/// Keeps `[0, front)` matching and `[front, tile)` not. A tile's matches go to `front`, and what
/// they displace fills the room that they leave.
template <any_team Team, class I, class Predicate>
__device__ index partition_elements(Team /*team*/, index n, I data, Predicate matches) {
  index front = 0;
  for (index tile = 0; tile < n; tile += Team::size()) {
    const int rank = Team::rank();
    const index end = smaller(n, tile + Team::size());
    slot<value_of<I>> own;
    slot<value_of<I>> displaced;
    if (tile + rank < end) assign(own.value, data[tile + rank]);
    if (front + rank < tile) assign(displaced.value, data[front + rank]);
    const bool is_match = tile + rank < end && matches(data[tile + rank]);
    const auto votes = count_votes<Team, 1>({is_match});
    const index moved = smaller(votes.total, tile - front);
    if (tile + rank < end)
      assign(data[is_match ? front + votes.before[0] : end - 1 - (rank - votes.before[0])],
             own.value);
    if (rank < moved) assign(data[tile + votes.total - moved + rank], displaced.value);
    front += votes.total;
    Team::sync();
  }
  return front;
}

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
