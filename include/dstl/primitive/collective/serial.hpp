// The collective primitives for a single thread, which has nothing to combine or wait for.
#pragma once

#include <dstl/execution/executor.hpp>

namespace dstl::detail {

DSTL_FN constexpr int rank_in(thread_executor /*thread*/) { return 0; }
DSTL_FN constexpr void sync_all(thread_executor /*thread*/) {}
DSTL_FN constexpr void gather_team(thread_executor /*thread*/) {}
DSTL_FN constexpr void require_same_array(thread_executor /*thread*/, const void* /*first*/) {}
DSTL_FN constexpr bool any_vote(thread_executor /*thread*/, bool vote) { return vote; }

template <class T>
DSTL_FN T value_of_rank(thread_executor /*thread*/, const T& value, int /*source*/) {
  return value;
}

template <class T, class Op>
DSTL_FN T reduce_values(thread_executor /*thread*/, const T& value, Op /*op*/) {
  return value;
}

template <class T, class Op>
DSTL_FN T scan_values(thread_executor /*thread*/, const T& value, Op /*op*/) {
  return value;
}

template <class T, class Op>
DSTL_FN T scan_before(thread_executor /*thread*/, const T& /*value*/, const T& initial, Op /*op*/) {
  return initial;
}

}  // namespace dstl::detail
