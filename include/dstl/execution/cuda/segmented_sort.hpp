// Sorts many segments at once on the GPU: a network sorts each tile, and merge passes join the
// tiles of longer segments. The contract is in ../segmented_sort.hpp.
#pragma once

#include <dstl/execution/cuda/launch.hpp>
#include <dstl/execution/cuda/network_sort.hpp>
#include <dstl/execution/merge.hpp>
#include <dstl/execution/segments.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

struct sort_tile {
  index segment;
  index begin;
};

/// Every tile of segments of one length.
struct regular_tiles {
  index count;
  divisor per_segment;
  index length;

  [[nodiscard]] DSTL_FN index size() const { return count; }
  DSTL_FN sort_tile operator[](index id) const {
    const division place = per_segment.divide(id);
    return {place.quotient, place.remainder * length};
  }
};

/// Tiles that a kernel has listed.
struct listed_tiles {
  sort_tile* list;
  unsigned long long* count;

  [[nodiscard]] DSTL_FN index size() const { return static_cast<index>(*count); }
  DSTL_FN sort_tile operator[](index id) const { return list[id]; }
};

/// Inlined, its addresses would be hoisted out of the caller's loop, and spill from the registers.
template <class Keys, class I>
__device__ __noinline__ void sort_in_network(Keys keys, int members, I data, int size) {
  sorting_network<Keys>(keys, members).sort(data, size);
}

template <class Tiles, class Segments, class Keys>
__global__ void __launch_bounds__(largest_network, 1)
    sort_tiles_kernel(Tiles tiles, int members, Segments segments, Keys keys) {
  const int member_bits = __ffs(members) - 1;
  const index groups = blockDim.x >> member_bits;
  const index count = tiles.size();
  for (index first = blockIdx.x * groups; first < count; first += gridDim.x * groups) {
    const index id = first + (threadIdx.x >> member_bits);
    const sort_tile tile = tiles[smaller(id, count - 1)];
    const auto whole = segment_at(segments, tile.segment);
    const index size =
        id < count ? smaller(whole.size - tile.begin, index{members} * keys_per_thread<Keys>) : 0;
    sort_in_network(keys, members, whole.first + tile.begin, static_cast<int>(size));
  }
}

template <class Tiles, class Segments, class Keys>
void sort_tiles(gpu_executor gpu, const Tiles& tiles, index most, int members,
                const Segments& segments, const Keys& keys) {
  if constexpr (keys_per_thread<Keys> > 0) {
    const int threads = std::max(members, block_threads);
    const index blocks = smaller(divide_up(most, threads / members),
                                 std::is_same_v<Tiles, listed_tiles> ? 4096 : largest_grid);
    if (blocks > 0)
      launch(sort_tiles_kernel<Tiles, Segments, Keys>, {blocks, threads}, gpu.stream, tiles,
             members, segments, keys);
  }
}

/// Keys too large for a network go through merge passes alone, from runs of one.
template <class Keys>
inline constexpr index tile_length =
    keys_per_thread<Keys> > 0 ? index{keys_per_thread<Keys>} * largest_network : 16;

/// Merges runs of `width` between a segment and its place in `spare`. A segment that ends up in
/// `spare` takes one more pass, which copies it home.
template <class Tiles, class Segments, class T, class Less>
struct merge_pass {
  Tiles tiles;
  Segments segments;
  T* spare;
  Less less;
  index chunks_per_tile;
  index width;
  bool goes_home;

  static constexpr index chunk = 16;

  DSTL_FN void operator()(index id) const {
    if (id / chunks_per_tile >= tiles.size()) return;
    const sort_tile tile = tiles[id / chunks_per_tile];
    const auto [data, size] = segment_at(segments, tile.segment);
    if (size <= (goes_home ? width / 2 : width)) return;
    T* away = spare;
    if constexpr (ragged_segments<Segments>) {
      away += segments.offsets()[tile.segment];
    } else {
      away += tile.segment * size;
    }
    const index begin = tile.begin + id % chunks_per_tile * chunk;
    for (index at = begin; at < smaller(begin + chunk, size); at += 2 * width) {
      goes_home ? merge(away, data, size, at) : merge(data, away, size, at);
    }
  }

  template <class From, class To>
  DSTL_FN void merge(const From& from, const To& to, index size, index at) const {
    const index first = at & ~(2 * width - 1);
    const index middle = smaller(first + width, size);
    const auto runs = both_sorted(from + first, middle - first, from + middle,
                                  smaller(width, size - middle), less);
    merge_chunk<decltype(runs), To>{runs, to + first, chunk}((at - first) / chunk);
  }
};

template <class Keys, class Tiles, class Segments, class Less>
void merge_tiles(gpu_executor gpu, const Tiles& tiles, index most, index total, index longest,
                 const Segments& segments, const Less& less) {
  using element = value_of<segment_iterator_of<Segments>>;
  using pass_type = merge_pass<Tiles, Segments, element, Less>;
  const index sorted = keys_per_thread<Keys> > 0 ? tile_length<Keys> : 1;
  if (longest <= sorted) return;
  const auto spare = scratch<element>(gpu, total);
  pass_type pass{tiles,  segments, spare.data(), less, tile_length<Keys> / pass_type::chunk,
                 sorted, false};
  for (; longest > (pass.goes_home ? pass.width / 2 : pass.width);
       pass.width *= 2, pass.goes_home = !pass.goes_home) {
    for_each_index(gpu, most * pass.chunks_per_tile, pass);
  }
}

template <regular_segments Segments, class Less, bool Stable>
void sort_together(gpu_executor gpu, index count, const Segments& segments, const Less& less,
                   std::bool_constant<Stable> /*stable*/) {
  auto keys = keys_for<value_of<segment_iterator_of<Segments>>, Stable>(less);
  using keys_type = decltype(keys);
  const index length = segments.length();
  if (count == 0 || length < 2) return;
  const index per_segment = divide_up(length, tile_length<keys_type>);
  const regular_tiles tiles{count * per_segment, divisor(per_segment), tile_length<keys_type>};
  const int members =
      power_of_two_for(divide_up(length, larger(1, keys_per_thread<keys_type>)), largest_network);
  sort_tiles(gpu, tiles, tiles.count, members, segments, keys);
  merge_tiles<keys_type>(gpu, tiles, tiles.count, count * length, length, segments, less);
}

/// Lists each segment under the narrowest group that holds it: 1, 4, ..., 1,024 threads. The last
/// list also takes the tiles of longer ones.
template <class Segments>
struct list_by_size {
  static constexpr int lists = 6;
  Segments segments;
  index per_thread;
  index tile;
  listed_tiles by_size[lists];

  DSTL_FN static constexpr int members(int list) { return 1 << (2 * list); }

  __device__ void operator()(index s) const {
    const index size = segment_at(segments, s).size;
    if (size < 2) return;
#pragma unroll
    for (int list = 0; list + 1 < lists; ++list) {
      if (size > members(list) * per_thread) continue;
      by_size[list].list[atomicAdd(by_size[list].count, 1)] = {s, 0};
      return;
    }
    sort_tile* room =
        by_size[lists - 1].list + atomicAdd(by_size[lists - 1].count, divide_up(size, tile));
    for (index begin = 0; begin < size; begin += tile) *room++ = {s, begin};
  }
};

template <ragged_segments Segments, class Less, bool Stable>
void sort_together(gpu_executor gpu, index count, const Segments& segments, const Less& less,
                   std::bool_constant<Stable> /*stable*/) {
  auto keys = keys_for<value_of<segment_iterator_of<Segments>>, Stable>(less);
  using keys_type = decltype(keys);
  using lister = list_by_size<Segments>;
  const index total = segments.value_count();
  lister list{segments, keys_per_thread<keys_type>, tile_length<keys_type>, {}};

  index most[lister::lists];
  index all = 0;
  for (int i = 0; i < lister::lists; ++i) {
    const index shortest = larger(2, lister::members(i) / 4 * list.per_thread + 1);
    most[i] = smaller(count, total / shortest) + (i + 1 == lister::lists ? total / list.tile : 0);
    all += most[i];
  }
  const auto tiles = scratch<sort_tile>(gpu, all);
  const auto counts = scratch<unsigned long long>(gpu, lister::lists);
  set_bytes(counts.data(), 0, lister::lists * size_of<unsigned long long>, gpu.stream);
  for (index i = 0, used = 0; i < lister::lists; used += most[i++])
    list.by_size[i] = {tiles.data() + used, counts.data() + i};

  for_each_index(gpu, count, list);
  for (int i = 0; i < lister::lists; ++i)
    sort_tiles(gpu, list.by_size[i], most[i], lister::members(i), segments, keys);
  merge_tiles<keys_type>(gpu, list.by_size[lister::lists - 1], most[lister::lists - 1], total,
                         total, segments, less);
}

}  // namespace dstl::detail

#endif
