// One thread's part of a merge of two neighbouring runs, and a check that the parts fit together.
#pragma once

#include <dstl/execution/team.hpp>
#include <dstl/primitive/merge/sorted_pair.hpp>

namespace dstl::detail {

/// Calls `take(i, element, position)` for `Items` elements of the stable merge of `[first, middle)`
/// and `[middle, end)`, after skipping the first `skipped`. The loop has no branch, so calls past
/// the end of the merge repeat real elements.
template <int Items, class T, class Cells, class Less, class Take>
__device__ stretch_ends<> merge_stretch(const Cells& cells, int first, int middle, int end,
                                        int skipped, Less less, Take take) {
  const auto split = sorted_pair<Cells, Cells, Less, int>{cells + first, middle - first,
                                                          cells + middle, end - middle, less}
                         .after(skipped);
  int a = first + split.a;
  int b = middle + split.b;
  const int start = skipped > 0 ? a : -1;
  T of_a = cells[::min(a, end - 1)];
  T of_b = cells[::min(b, end - 1)];
  DSTL_UNROLL
  for (int i = 0; i < Items; ++i) {
    const bool is_b = (b < end) & ((a >= middle) | static_cast<bool>(less(of_b, of_a)));
    const int taken = is_b ? b : a;
    take(i, is_b ? of_b : of_a, ::min(taken, end - 1));
    const T next = cells[::min(taken + 1, end - 1)];
    a += is_b ? 0 : 1;
    b += is_b ? 1 : 0;
    assign(of_a, is_b ? of_a : next);
    assign(of_b, is_b ? next : of_b);
  }
  return {start, a};
}

/// Returns whether each thread's stretch starts where the previous one ended, so that together they
/// hold every element exactly once. An inconsistent comparison can make that false.
///
/// This function is a barrier for the team. With `is_in_warp` it is a barrier for the warp only,
/// and each warp gets its own answer. Another barrier must come between two calls.
template <any_team Team>
__device__ bool stretches_meet(stretch_ends<> own, [[maybe_unused]] bool is_in_warp) {
  using warp = typename Team::warp;
  const int before = warp::previous(own.end);
  bool has_gap = warp::rank() > 0 && own.start >= 0 && own.start != before;
  if constexpr (!std::is_same_v<Team, warp>) {
    if (!is_in_warp) {
      auto* warps = shared_array<stretch_ends<>, any_block::most_warps, stretch_ends<>>();
      if (warp::rank() == 0) warps[any_block::warp()].start = own.start;
      if (warp::rank() == warp_threads - 1) warps[any_block::warp()].end = own.end;
      has_gap = Team::any(has_gap);
      DSTL_NO_UNROLL
      for (int w = warp::rank() + 1; w * warp_threads < Team::size(); w += warp::size())
        has_gap |= warps[w].start >= 0 && warps[w].start != warps[w - 1].end;
    }
  }
  warp::sync();
  return !warp::any(has_gap);
}

}  // namespace dstl::detail
