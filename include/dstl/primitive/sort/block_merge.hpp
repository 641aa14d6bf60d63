// One block sorts a tile with the user's comparison, by a stable merge sort.
//
// Each thread sorts its own keys in registers. The block then merges ever longer runs through
// shared memory.
#pragma once

#include <dstl/primitive/merge/stretch.hpp>
#include <dstl/primitive/sort/tile.hpp>
#include <dstl/utility/network.hpp>

namespace dstl::detail {

/// One thread's consecutive keys of the tile. Each key has a tag, which is the position that the
/// key came from.
template <class Tile>
class tagged_stretch {
  using key = typename Tile::key;
  static constexpr int items = Tile::items;

 public:
  __device__ tagged_stretch(const Tile& tile, int size)
      : tile_(tile), size_(size), own_{thread_id() * items, 1, size - thread_id() * items} {}

  /// Loads and sorts the thread's own keys. The network swaps only neighbours, so it is stable.
  __device__ void sort() {
    if (!own_.has(0)) return;
    held_ = own_.load(Tile::cells());
    DSTL_UNROLL
    for (int i = 0; i < items; ++i) tags_[i] = thread_id() * items + i;
    network<items, true>::run([this](int low, int high) {
      const bool swaps = own_.has(high) && tile_.keys.less(held_[high], held_[low]);
      detail::swap_if(swaps, held_[low], held_[high]);
      detail::swap_if(swaps, tags_[low], tags_[high]);
    });
  }

  /// Reads this thread's part of the merge of two runs into its registers. Each run is `threads`
  /// stretches long.
  __device__ stretch_ends<> merge(int threads) {
    if (!own_.has(0)) return {};
    const key* cells = Tile::cells();
    const int first = (thread_id() & -(2 * threads)) * items;
    const int middle = ::min(first + threads * items, size_);
    const int end = ::min(middle + threads * items, size_);
    auto less = [this](const key& x, const key& y) { return tile_.keys.less(x, y); };
    return detail::merge_stretch<items, key>(cells, first, middle, end, thread_id() * items - first,
                                             less, [this](int i, const key& taken, int position) {
                                               held_[i] = taken;
                                               if (Tile::has_values)
                                                 tags_[i] = tile_.tags()[position];
                                             });
  }

  __device__ void store() {
    own_.store(Tile::cells(), held_);
    if constexpr (Tile::has_values) own_.store(tile_.tags(), tags_);
  }

 private:
  const Tile& tile_;
  int size_;
  typename Tile::batch_type own_;
  typename Tile::held_keys held_;
  thread_items<int, items> tags_;
};

/// Sorts `size` elements from `from` into `to`. If the comparison is inconsistent and a merge would
/// lose keys, that merge is not stored.
template <class Tile>
__device__ void sort_in_block(const Tile& tile, typename Tile::columns from,
                              typename Tile::columns to, int size) {
  const auto own = spread_over_block<Tile::items>(size);
  auto loaded = own.load(from.keys);
  own.store(Tile::cells(), loaded);
  __syncthreads();

  tagged_stretch<Tile> stretch(tile, size);
  stretch.sort();
  stretch.store();
  DSTL_NO_UNROLL
  for (int threads = 1; threads * Tile::items < size; threads *= 2) {
    const bool is_in_warp = threads < warp_threads;
    is_in_warp ? __syncwarp() : __syncthreads();
    if (stretches_meet<block_team<rank_threads>>(stretch.merge(threads), is_in_warp))
      stretch.store();
  }
  __syncthreads();
  tile.write_sorted(from, to, size, [](int i, const auto& /*key*/) { return i; });
}

}  // namespace dstl::detail
