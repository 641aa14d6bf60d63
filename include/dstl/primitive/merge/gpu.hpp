// Merges and set operations on the GPU.
//
// merge/splits.hpp first cuts the two ranges into tiles. Each block copies its tile of both ranges
// to shared memory, and each thread merges one stretch of it. Each warp then writes its threads'
// elements with coalesced stores.
#pragma once

#include <dstl/primitive/clear.hpp>
#include <dstl/primitive/merge/splits.hpp>
#include <dstl/primitive/merge/team.hpp>
#include <dstl/primitive/sizes.hpp>
#include <dstl/simt/look_back.hpp>
#include <dstl/simt/workspace.hpp>

namespace dstl::detail {

/// A cell of shared memory, which holds an element of either range.
template <class A, class B>
union merge_cell {
  A a;
  B b;

  __device__ merge_cell() {}  // NOLINT(modernize-use-equals-default): a default one may be deleted.
};

/// A view of the cells as elements of one of the two ranges.
template <class Cell, bool IsA>
struct cells_of {
  Cell* cells;

  __device__ auto& operator[](int i) const {
    if constexpr (IsA) {
      return cells[i].a;
    } else {
      return cells[i].b;
    }
  }
};

template <class Pair>
using cell_for = merge_cell<value_of<decltype(Pair::a)>, value_of<decltype(Pair::b)>>;

/// Whether a tile of the pair's elements fits in static shared memory.
template <class Pair>
concept fits_merge_tile = storable<cell_for<Pair>> && sizeof(cell_for<Pair>) <= 128;

template <class Rule, class Pair, class Kernel = void>
struct merge_tile {
  using cell = cell_for<Pair>;
  static constexpr int per_thread = merge_tuning::items<cell>;
  static constexpr int capacity = per_thread * block_threads;
  /// One cell is kept spare, because a split that keeps a pair together gives the next tile one
  /// more element.
  static constexpr int length = Rule::pairs ? capacity - 1 : capacity;

  /// Returns the block's tile as a `sorted_pair`. The tile is copied to shared memory, unless the
  /// comparison could tell copies from the original elements.
  __device__ static auto of_block(const Pair& from, merge_split<> begin, merge_split<> end) {
    const auto size = static_cast<int>(end.a + end.b - begin.a - begin.b);
    const auto a_size = static_cast<int>(end.a - begin.a);
    if constexpr (takes_values<decltype(Pair::less)>) {
      return stage(from, begin, a_size, size);
    } else {
      return sorted_pair<decltype(Pair::a), decltype(Pair::b), decltype(Pair::less), int>{
          from.a + begin.a, a_size, from.b + begin.b, size - a_size, from.less};
    }
  }

 private:
  __device__ static sorted_pair<cells_of<cell, true>, cells_of<cell, false>, decltype(Pair::less),
                                int>
  stage(const Pair& from, merge_split<> begin, int a_size, int size) {
    cell* cells = shared_array<cell, capacity, Kernel>();
    // Each item comes from one range or the other. The loads from both are issued before any is
    // used.
    const batch<coverage::partial, per_thread> of_a{thread_id(), block_threads,
                                                    a_size - thread_id()};
    const batch<coverage::partial, per_thread> of_b{thread_id() - a_size, block_threads,
                                                    size - thread_id(), a_size - thread_id()};
    thread_items<cell, per_thread> items;
    with_word_alignment(from.a + begin.a,
                        [&](auto a) { of_a.load(a, [&](int k) -> auto& { return items[k].a; }); });
    with_word_alignment(from.b + begin.b,
                        [&](auto b) { of_b.load(b, [&](int k) -> auto& { return items[k].b; }); });
    DSTL_UNROLL
    for (int k = 0; k < per_thread; ++k) assign(cells[thread_id() + of_a.offset(k)], items[k]);
    __syncthreads();
    return {{cells}, a_size, {cells + a_size}, size - a_size, from.less};
  }
};

/// Concatenates the lanes' lists, which start `Room` apart, and returns their total length.
template <int Room>
__device__ int join_lists(std::uint16_t* lists, int count) {
  const int lane = lane_id();
  plus<int> add;
  const int through = warp_scan(count, add);
  std::uint16_t own[Room];
  DSTL_UNROLL
  for (int k = 0; k < Room; ++k) {
    if (k < count) own[k] = lists[lane * Room + k];
  }
  __syncwarp();
  DSTL_UNROLL
  for (int k = 0; k < Room; ++k) {
    if (k < count) lists[through - count + k] = own[k];
  }
  return detail::shuffle(through, warp_threads - 1);
}

/// Whether both ranges have the same small element type, so that a thread can merge them in
/// registers without branching.
template <class Pair>
concept merges_in_registers =
    std::is_same_v<value_of<decltype(Pair::a)>, value_of<decltype(Pair::b)>> &&
    sizeof(cell_for<Pair>) <= 16 && takes_values<decltype(Pair::less)>;

template <class Pair, class Out>
__global__ void __launch_bounds__(block_threads, resident_blocks(merge_tuning::blocks_per_sm))
    merge_in_registers_kernel(Pair from, const merge_split<>* splits, Out out) {
  wait_for_earlier_kernel();
  using tile = merge_tile<merge_rule, Pair, this_kernel<Pair, Out>>;
  for_each_tile<Pair>(divide_up(detail::settled(from).size(), tile::length), [&](tile_place at) {
    const auto staged = tile::of_block(from, splits[at.number], splits[at.number + 1]);
    auto* cells = __builtin_addressof(staged.a[0]);
    tile_stretch<block_team<block_threads>, decltype(cells), tile::per_thread>(staged.size(), cells)
        .merge(0, staged.a_size, staged.size(), false, from.less);
    __syncwarp();
    const auto first = static_cast<int>(first_pack<tile::per_thread>(0));
    const batch<coverage::partial, tile::per_thread> own{first, warp_threads,
                                                         staged.size() - first};
    const Out to = out + (index{at.number} * tile::length + first);
    for_each_item(own, [&](int i) { assign(to[own.offset(i)], cells[first + own.offset(i)]); });
  });
}

/// One tile of any merge or set operation. Each thread lists the cells that it takes, and
/// the warp then copies them to the output. The last three parameters are for set operations, whose
/// tiles look back for their place in the output and write nothing past `most`.
template <class Rule, class Pair, class Out>
__device__ void merge_one_tile(tile_place at, const Pair& from, const merge_split<>* splits,
                               const Out& out, const tile_status<index>& status, index most,
                               index* total) {
  using tile = merge_tile<Rule, Pair, this_kernel<Rule, Pair, Out>>;
  constexpr int room = tile::per_thread;
  auto* all_taken = shared_array<std::uint16_t, tile::capacity, tile>();
  const int lane = lane_id();
  const int first = thread_id() * room;
  const int warp_first = first - lane * room;
  std::uint16_t* taken = all_taken + warp_first;

  const auto staged = tile::of_block(from, splits[at.number], splits[at.number + 1]);
  int count = 0;
  [[maybe_unused]] const stretch_ends<> ends =
      staged.template walk<Rule>(first, room, [&](bool is_from_a, int i) {
        if (!Rule::pairs || count < room)
          all_taken[first + count++] = is_from_a ? i : staged.a_size + i;
      });

  index before = index{at.number} * tile::length + warp_first;
  if constexpr (Rule::pairs) {
    plus<index> add;
    count = join_lists<room>(taken, count);
    before = total_before_warp<block_threads>(index{count}, {0, true}, add, status, at).held.value;
    if (is_last_of_all(at)) *total = before + count;
    count = static_cast<int>(larger(0, smaller(count, most - before)));
  } else {
    if (!stretches_meet<block_team<block_threads>>(ends, false)) {
      for (int i = first; i < first + count; ++i) all_taken[i] = i;
    }
    count = staged.size() - warp_first;
    __syncwarp();
  }

  const Out own = out + before;
  DSTL_UNROLL
  for (int k = 0; k < room; ++k) {
    const int rank = k * warp_threads + lane;
    if (rank >= count) break;
    const int i = taken[rank];
    if constexpr (Rule::only_b && !std::is_same_v<decltype(staged.a[0]), decltype(staged.b[0])>) {
      i < staged.a_size ? assign(own[rank], staged.a[i])
                        : assign(own[rank], staged.b[i - staged.a_size]);
    } else if constexpr (Rule::only_b && !takes_values<decltype(Pair::less)>) {
      assign(own[rank], i < staged.a_size ? staged.a[i] : staged.b[i - staged.a_size]);
    } else {
      // In shared memory the second range follows the first, so this index works for both.
      assign(own[rank], staged.a[i]);
    }
  }
}

template <class Rule, class Pair, class Out>
__global__ void __launch_bounds__(block_threads, resident_blocks(merge_tuning::blocks_per_sm))
    merge_kernel(Pair from, const merge_split<>* splits, Out out, tile_status<index> status,
                 index most, index* total) {
  wait_for_earlier_kernel();
  const index tiles = divide_up(detail::settled(from).size(), merge_tile<Rule, Pair>::length);
  if (unsettled<Pair> && Rule::pairs && tiles == 0 && blockIdx.x == 0 && threadIdx.x == 0)
    *total = 0;
  for_each_tile<Pair>(
      tiles,
      [&](tile_place at) {
        detail::merge_one_tile<Rule>(at, from, splits, out, status, most, total);
      },
      status.tickets);
}

template <class Rule, class Pair, class Out>
void launch_merge(gpu_executor gpu, const Pair& from, Out out, [[maybe_unused]] index most,
                  [[maybe_unused]] index* total) {
  constexpr index length = merge_tile<Rule, Pair>::length;
  const index tiles = divide_up(from.size(), length);
  const index blocks = blocks_for(limit_of(from), tiles, merge_tuning::blocks_per_sm);
  const pending_status<index> status(Rule::pairs ? tiles : 0, gpu.stream);
  const auto splits = detail::find_splits<Rule>(gpu, from, length);
  if constexpr (!Rule::pairs && merges_in_registers<Pair>) {
    launch_kernel(merge_in_registers_kernel<Pair, Out>, starting_early(blocks), gpu.stream, from,
                  splits.data(), out);
  } else {
    launch_kernel(merge_kernel<Rule, Pair, Out>, starting_early(blocks), gpu.stream, from,
                  splits.data(), out, status.get(), most, total);
  }
}

/// Merges one chunk with one thread, for elements that are too large for a tile.
template <class Pair, class Out>
struct merge_chunk {
  Pair from;
  const merge_split<>* splits;
  Out out;

  DSTL_FN void operator()(index chunk) const {
    from.merge_between(splits[chunk], splits[chunk + 1], out);
  }
};

struct count_wide_chunks {
  DSTL_FN index operator()(index a, index b) const {
    return divide_up(a + b, merge_tuning::wide_chunk_length);
  }
};

/// Returns the number of chunks in a pair whose elements are too large for a tile.
template <class Pair>
auto chunks_of([[maybe_unused]] gpu_executor gpu, const Pair& from) {
  const index most = count_wide_chunks{}(from.a_size, from.b_size);
  if constexpr (unsettled<Pair>) {
    return derived_size(gpu, most, count_wide_chunks{}, from.a_length, from.b_length);
  } else {
    return most;
  }
}

template <class Pair, class Out>
void merge_into(gpu_executor gpu, const Pair& from, Out out) {
  if (from.size() == 0) return;
  if constexpr (fits_merge_tile<Pair>) {
    launch_merge<merge_rule>(gpu, from, out, from.size(), nullptr);
  } else {
    const auto splits = detail::find_splits<merge_rule>(gpu, from, merge_tuning::wide_chunk_length);
    detail::for_each_index(gpu, chunks_of(gpu, from),
                           merge_chunk<Pair, Out>{from, splits.data(), out});
  }
}

template <class Rule, fits_merge_tile Pair, class Out>
auto combine_sets(gpu_executor gpu, Rule /*rule*/, const Pair& from, Out out, index room) {
  return count_from_gpu(gpu, limit_of(from),
                        [&](index* total) { launch_merge<Rule>(gpu, from, out, room, total); });
}

}  // namespace dstl::detail
