// The primitives that combine one value from each thread of a team. A single thread counts as a
// team of one.
//
//   rank_in(team)                           this thread's number in the team
//   sync_all(team)                          a barrier
//   any_vote(team, vote)                    whether any thread's `vote` is true
//   value_of_rank(team, value, source)      the `value` of thread `source`
//   reduce_values(team, value, op)          `op` over all ranks
//   scan_values(team, value, op)            `op` over ranks 0 to this one
//   scan_before(team, value, initial, op)   `op` over `initial` and the ranks before this one
//
// `op` must be associative, but need not be commutative. No barrier is needed between two calls.
#pragma once

#include <dstl/primitive/collective/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/collective/team.hpp>
#endif
