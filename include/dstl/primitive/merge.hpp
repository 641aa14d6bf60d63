// The primitive that merges two sorted ranges stably.
//
// Each thread finds its part of the output by binary search, and merges that part sequentially.
#pragma once

#include <dstl/primitive/collective.hpp>
#include <dstl/primitive/merge/sorted_pair.hpp>
#include <dstl/primitive/merge/tuning.hpp>
#include <dstl/primitive/reduce.hpp>
#include <dstl/simt/atomic.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/merge/gpu.hpp>
#include <dstl/primitive/merge/team.hpp>
#endif

namespace dstl::detail {

/// Returns how many of `n` elements each thread merges.
DSTL_BODY index chunk_length(auto executor, index n) {
  return larger(merge_tuning::least_team_chunk, divide_up(n, workers(executor)));
}

/// Merges a `sorted_pair` into `out`, which must not overlap either range. Each thread takes one
/// chunk. If the threads' splits are inconsistent, the ranges are treated as if laid end to end, so
/// that no element is lost.
DSTL_EITHER_SIDE
template <class Executor, class Pair, class Out>
  requires(!stands_in_for_gpu<Executor>)
DSTL_FN void merge_into(Executor executor, const Pair& from, Out out) {
  const index length = chunk_length(executor, from.size());
  const index first = smaller(rank_in(executor) * length, from.size());
  merge_split<> end = from.after(first + length);
  // With `replacement`, an exclusive scan gives each thread the previous thread's value.
  const index before = detail::scan_before(executor, end.a, index{0}, replacement{});
  merge_split<> begin{before, first - before};
  if (any_vote(executor, !is_step(begin, end, length))) {
    begin = from.after_unmerged(first);
    end = from.after_unmerged(first + length);
  }
  from.merge_between(begin, end, out);
  sync_all(executor);
}
DSTL_IN_STREAM_ORDER(merge_into)

}  // namespace dstl::detail
