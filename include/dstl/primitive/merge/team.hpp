// Merging and stable sorting of one tile by a warp or a block.
//
// Each thread reads its part of the merged result into registers before any thread writes, so a
// tile can be merged in place. A block of known size first copies the tile to shared memory.
#pragma once

#include <dstl/primitive/map/team.hpp>
#include <dstl/primitive/merge/stretch.hpp>
#include <dstl/utility/network.hpp>

namespace dstl::detail {

/// Whether the team has enough shared memory for a tile of `T`.
template <class Team, class T>
inline constexpr bool stages_tile = Team::shared_bytes > 0 && alignof(T) <= 16 && sizeof(T) <= 36;

/// Returns the length of the longest range that `stable_sort_tile` accepts.
template <class I, any_team Team>
__device__ index tile_length(Team /*team*/) {
  return team_tuning::merged_items<value_of<I>> * Team::size();
}

/// One thread's stretch of a tile of `n` elements, which is `Items` consecutive positions. All the
/// team's threads must make each call.
template <any_team Team, class Cells, int Items = team_tuning::merged_items<value_of<Cells>>>
class tile_stretch {
  using element = value_of<Cells>;

 public:
  __device__ tile_stretch(int n, const Cells& cells)
      : n_(n), cells_(cells), own_{Team::rank() * Items, 1, n - Team::rank() * Items} {}

  /// Sorts the tile stably: each thread sorts its stretch, and the team merges ever longer runs. If
  /// `sorted` is over 1, the tile is two runs, as for `stable_sort_tile`. They need only one round,
  /// which is run as if by the largest possible team.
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

  /// Merges the runs `[first, middle)` and `[middle, end)` in place. It starts with a barrier,
  /// which is for the warp alone if `is_in_warp` is true, and it does not end with one. If an
  /// inconsistent comparison would lose elements, the runs are left as they are.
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

/// Sorts at most `tile_length` elements stably. If `sorted` is over 1, the first `sorted` elements
/// must be in order, and so must the rest.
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

/// Merges through the team's shared memory, one tile of the output at a time.
template <any_team Team, class A, class B, class Less, class Out>
  requires std::is_same_v<value_of<A>, value_of<B>> && stages_tile<Team, value_of<A>> &&
           takes_values<Less>
__device__ void merge_into(Team team, const sorted_pair<A, B, Less>& from, Out out) {
  auto* cells = Team::template cells<value_of<A>>();
  merge_split<> begin{0, 0};
  for (index done = 0; done < from.size(); done += tile_length<A>(team)) {
    const auto n = static_cast<int>(smaller(from.size() - done, tile_length<A>(team)));
    // Unsorted input can produce any split, so the count is clamped to the tile and to both ranges.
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
