// The primitives that merge sorted ranges, stably.
#pragma once

#include <dstl/primitive/collective.hpp>
#include <dstl/primitive/merge/sorted_pair.hpp>
#include <dstl/primitive/merge/tuning.hpp>
#include <dstl/primitive/reduce.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/merge/gpu.hpp>
#include <dstl/primitive/merge/team.hpp>
#endif

namespace dstl::detail {

/// How many of `n` elements one thread walks after finding its place by binary search.
DSTL_BODY index chunk_length(auto executor, index n) {
  return larger(merge_tuning::least_team_chunk, divide_up(n, workers(executor)));
}

/// The operator with which an exclusive scan gives each thread the value of the one before.
struct later_value : library_function {
  DSTL_FN index operator()(index /*earlier*/, index later) const { return later; }
};

/// Merges a `sorted_pair` into `out`, which overlaps neither range. Each thread takes one chunk.
DSTL_EITHER_SIDE
template <class Executor, class Pair, class Out>
DSTL_FN void merge_into(Executor executor, const Pair& from, Out out) {
  const index length = chunk_length(executor, from.size());
  const index first = smaller(rank_in(executor) * length, from.size());
  merge_split<> end = from.after(first + length);
  const index before = detail::scan_before(executor, end.a, index{0}, later_value{});
  merge_split<> begin{before, first - before};
  if (any_vote(executor, !is_step(begin, end, length))) {
    begin = from.after_unmerged(first);
    end = from.after_unmerged(first + length);
  }
  from.merge_between(begin, end, out);
  sync_all(executor);
}

}  // namespace dstl::detail
