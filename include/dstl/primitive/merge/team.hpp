// A team merges a tile that its registers hold, so it can do that in place. A block of known size
// does it in shared memory.
#pragma once

#include <dstl/primitive/map/team.hpp>
#include <dstl/primitive/merge/stretch.hpp>
#include <dstl/utility/network.hpp>

namespace dstl::detail {

/// Whether the team's shared memory holds a tile.
template <class Team, class T>
inline constexpr bool stages_tile = Team::shared_bytes > 0 && alignof(T) <= 16 && sizeof(T) <= 36;

template <class I, any_team Team>
__device__ index tile_length(Team /*team*/) {
  return team_tuning::merged_items<value_of<I>> * Team::size();
}

/// A thread's stretch of a tile of `n` elements.
template <any_team Team, class Cells, int Items = team_tuning::merged_items<value_of<Cells>>>
class tile_stretch {
  using element = value_of<Cells>;

 public:
  __device__ tile_stretch(int n, const Cells& cells)
      : n_(n), cells_(cells), own_{Team::rank() * Items, 1, n - Team::rank() * Items} {}

  /// `sorted` is as for `stable_sort_tile`. Two runs need only one round, of the largest team.
  template <class Less>
  __device__ void sort(int sorted, Less& less) const {
    if (sorted <= 1) {
      auto held = own_.load(cells_);
      network<Items, true>::run([&](int low, int high) {
        detail::swap_if(own_.has(high) && less(held[high], held[low]), held[low], held[high]);
      });
      own_.store(cells_, held);
    }
    int threads = sorted > 1 ? any_block::most_warps * warp_threads : 1;
    DSTL_NO_UNROLL
    for (int run = sorted > 1 ? sorted : Items; run < n_; threads *= 2, run = threads * Items) {
      const int first = (Team::rank() & -(2 * threads)) * Items;
      merge(first, ::min(first + run, n_), ::min(first + 2 * threads * Items, n_),
            threads < warp_threads, less);
    }
  }

  /// It starts with a barrier, of the warp alone if the runs lie within that, and ends with none.
  /// If the threads' stretches do not meet, the runs stay as they are.
  template <class Less>
  __device__ void merge(int first, int middle, int end, bool is_in_warp, Less& less) const {
    auto held = slot<thread_items<element, Items>>::blank().value;
    stretch_ends<> ends;
    is_in_warp ? Team::warp::sync() : Team::sync();
    if (own_.has(0)) {
      ends = detail::merge_stretch<Items, element>(
          cells_, first, middle, end, Team::rank() * Items - first, less,
          [&](int i, const element& taken, int /*position*/) { assign(held[i], taken); });
    }
    if (stretches_meet<Team>(ends, is_in_warp)) own_.store(cells_, held);
  }

 private:
  int n_;
  Cells cells_;
  batch<coverage::partial, Items> own_;
};

/// Sorts at most `tile_length` elements stably. If `sorted` is over 1, that many are in order
/// already, and so are the rest.
template <any_team Team, class I, class Less>
__device__ void stable_sort_tile(Team team, int n, I data, int sorted, Less less) {
  const auto sort_in = [&]<class Cells>(Cells cells) {
    tile_stretch<Team, Cells>(n, cells).sort(sorted, less);
    Team::sync();
  };
  if constexpr (stages_tile<Team, value_of<I>>) {
    auto* cells = Team::template cells<value_of<I>>();
    detail::map(team, n, cells, identity{}, data);
    sort_in(cells);
    detail::map(team, n, data, identity{}, cells);
  } else {
    sort_in(data);
  }
}

template <any_team Team, class A, class B, class Less, class Out>
  requires std::is_same_v<value_of<A>, value_of<B>> && stages_tile<Team, value_of<A>> &&
           takes_values<Less>
__device__ void merge_into(Team team, const sorted_pair<A, B, Less>& from, Out out) {
  auto* cells = Team::template cells<value_of<A>>();
  merge_split<> begin{0, 0};
  for (index done = 0; done < from.size(); done += tile_length<A>(team)) {
    const auto n = static_cast<int>(smaller(from.size() - done, tile_length<A>(team)));
    // Unsorted input gives splits in any order, and must not overrun the cells or the ranges.
    const index end = Team::broadcast(Team::rank() == 0 ? from.after(done + n).a : 0);
    const index of_a = larger(larger(0, n - (from.b_size - begin.b)), smaller(end - begin.a, n));
    detail::map(team, of_a, cells, identity{}, from.a + begin.a);
    detail::map(team, n - of_a, cells + of_a, identity{}, from.b + begin.b);
    tile_stretch<Team, value_of<A>*>(n, cells).merge(0, static_cast<int>(of_a), n, false,
                                                     from.less);
    Team::sync();
    detail::map(team, n, out + done, identity{}, cells);
    begin = {begin.a + of_a, begin.b + n - of_a};
  }
}

}  // namespace dstl::detail
