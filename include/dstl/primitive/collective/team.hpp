// The collective primitives for a warp or a block.
#pragma once

#include <dstl/execution/team.hpp>

namespace dstl::detail {

template <any_team Team>
__device__ int rank_in(Team /*team*/) {
  return Team::rank();
}

template <any_team Team>
__device__ void sync_all(Team /*team*/) {
  Team::sync();
}

/// Stops the kernel if some of the team's threads have already returned, because their share of the
/// work would be missing. For a block, this function is also a barrier.
template <any_team Team>
__device__ void require_everyone() {
  if (Team::count_present() != Team::size())
    fail<std::logic_error>(
        "dstl: every thread of a warp or block must make this call, but some have returned; let "
        "them take part with a neutral value");
}

/// Synchronizes the team at the start of an algorithm, so that the algorithm sees what every thread
/// wrote before the call.
template <any_team Team>
__device__ void gather_team(Team /*team*/) {
  if constexpr (std::is_same_v<Team, typename Team::warp>) Team::sync();
  require_everyone<Team>();
}

/// Stops the kernel if `first` is in a thread's private memory, so that the threads cannot all be
/// passing the same array.
template <any_team Team>
__device__ void require_same_array(Team /*team*/, const void* first) {
  if (is_private_memory(first, Team::warp::mask()))
    fail<std::invalid_argument>(
        "dstl: all threads of a warp or block must pass the same range, in global or shared "
        "memory; leave the executor out to give each thread its own");
}

template <any_team Team>
__device__ bool any_vote(Team /*team*/, bool vote) {
  return Team::any(vote);
}

/// Returns `result` after all threads have read it, so that the shared memory which it came through
/// can be reused. A warp uses no shared memory, and only checks that all its lanes are present.
template <any_team Team, class T>
__device__ T once_all_have(const T& result) {
  require_everyone<Team>();
  return result;
}

template <any_team Team, class T>
__device__ T value_of_rank(Team /*team*/, const T& value, int source) {
  return once_all_have<Team>(Team::broadcast(value, source));
}

template <any_team Team, class T, class Op>
__device__ T reduce_values(Team /*team*/, const T& value, Op op) {
  return once_all_have<Team>(Team::reduce(value, op));
}

template <any_team Team, class T, class Op>
__device__ T scan_values(Team /*team*/, const T& value, Op op) {
  if constexpr (std::is_same_v<Team, typename Team::warp>) {
    return once_all_have<Team>(Team::scan(value, op));
  } else {
    maybe<T> all = no_total<Op, T>();
    return once_all_have<Team>(
        detail::total_through<Team, true>(value, op, Team::size(), all).held.value);
  }
}

template <any_team Team, class T, class Op>
__device__ T scan_before(Team /*team*/, const T& value, const T& initial, Op op) {
  maybe<T> carried{initial, true};
  // The last rank's value is not part of any result, so `op` is not called on it.
  return once_all_have<Team>(
      detail::total_before<Team>(value, op, Team::size() - 1, carried).held.value);
}

}  // namespace dstl::detail
