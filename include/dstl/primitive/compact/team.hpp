// `compact` for a warp or a block.
//
// The team loads a tile into registers and counts the votes for the elements to keep, which tells
// each thread where its elements go. A tile is read in full before any of it is written, so the
// output may be the input.
#pragma once

#include <dstl/iterator/generated.hpp>
#include <dstl/primitive/compact/selector.hpp>
#include <dstl/primitive/team_packs.hpp>

namespace dstl::detail {

template <any_team Team, class In, class Out, selector_of<In> Keep, class Rest = discard_iterator>
__device__ index compact(Team /*team*/, index n, In in, Out out, Keep keep, Rest rest = {},
                         compact_room room = {}) {
  constexpr int rounds = team_tuning::rounds<value_of<In>>;
  index kept = 0;
  for (index tile = 0; tile < n; tile += rounds * Team::size()) {
    const auto own = striped_in_warp<Team, rounds>(tile, n);
    auto items = own.load(in);
    bool keeps[rounds];
    DSTL_UNROLL
    for (int i = 0; i < rounds; ++i) keeps[i] = own.has(i) && keep(in, own.begin + own.offset(i));
    const auto votes = count_votes<Team>(keeps);
    const bool fits = room.holds(smaller(n, tile + rounds * Team::size()), kept + votes.total);
    DSTL_UNROLL
    for (int i = 0; i < rounds; ++i) {
      if (!fits) break;
      const index before = kept + votes.before[i];
      if (keeps[i]) assign(out[before], items[i]);
      if (!keeps[i] && own.has(i)) assign(rest[own.begin + own.offset(i) - before], items[i]);
    }
    kept += votes.total;
    Team::sync();
  }
  return kept;
}

}  // namespace dstl::detail
