// The primitives on one value from each thread of a team. One thread is a team of one.
//
//   rank_in(team), sync_all(team)
//   any_vote(team, vote)
//   value_of_rank(team, value, source)
//   reduce_values(team, value, op)
//   scan_values(team, value, op)            `op` over ranks 0 to this one
//   scan_before(team, value, initial, op)   `op` over `initial` and the ranks before this one
//
// `op` must be associative but need not commute. Any of them may follow any other at once.
#pragma once

#include <dstl/primitive/collective/serial.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/collective/team.hpp>
#endif
