// Merges and set operations on the GPU. Contracts are in ../merge.hpp and ../combine_sets.hpp.
//
// A block copies its tile of both ranges to shared memory. Each thread walks a stretch of that, and
// notes which cells it takes; then each warp writes its threads' cells side by side.
#pragma once

#include <dstl/execution/cuda/elementwise.hpp>
#include <dstl/execution/cuda/look_back.hpp>
#include <dstl/execution/cuda/workspace.hpp>
#include <dstl/execution/sorted_pair.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// An element of either range.
template <class A, class B>
union merge_cell {
  A a;
  B b;

  __device__ merge_cell() {}  // NOLINT(modernize-use-equals-default): a default one may be deleted.
};

/// The cells that hold one range's elements.
template <class Cell, bool IsA>
struct cells_of {
  Cell* cells;

  __device__ const auto& operator[](int i) const {
    if constexpr (IsA) {
      return cells[i].a;
    } else {
      return cells[i].b;
    }
  }
};

template <class Pair>
using cell_for = merge_cell<value_of<decltype(Pair::a)>, value_of<decltype(Pair::b)>>;

template <class Pair>
concept fits_merge_tile = storable<cell_for<Pair>> && sizeof(cell_for<Pair>) <= 128;

template <class Rule, class Pair>
struct merge_tile {
  using cell = cell_for<Pair>;
  using staged_pair =
      sorted_pair<cells_of<cell, true>, cells_of<cell, false>, decltype(Pair::less), int>;
  /// Odd, so that the threads' stretches start in different banks.
  static constexpr int per_thread = static_cast<int>(smaller(27, 112 / size_of<cell>)) | 1;
  static constexpr int capacity = per_thread * block_threads;
  /// A cut that keeps a pair together gives the next tile one more element.
  static constexpr int length = Rule::pairs ? capacity - 1 : capacity;

  __device__ static staged_pair stage(const Pair& from, cut<> begin, cut<> end) {
    // Unsorted input gives cuts in any order, and must not overrun the cells.
    const auto size = static_cast<int>(end.a + end.b - begin.a - begin.b);
    const auto a_size = static_cast<int>(larger(0, smaller(end.a - begin.a, size)));
    const auto a = from.a + begin.a;
    const auto b = from.b + begin.b;
    cell* cells = shared_cells<cell, capacity>();
    cell loaded[per_thread];
#pragma unroll
    for (int k = 0; k < per_thread; ++k) {
      const int i = k * block_threads + static_cast<int>(threadIdx.x);
      if (i < a_size) assign(loaded[k].a, a[i]);
      if (i >= a_size && i < size) assign(loaded[k].b, b[i - a_size]);
    }
#pragma unroll
    for (int k = 0; k < per_thread; ++k) assign(cells[k * block_threads + threadIdx.x], loaded[k]);
    __syncthreads();
    return {{cells}, a_size, {cells + a_size}, size - a_size, from.less};
  }
};

/// Closes the gaps between the lanes' lists, which start `Room` apart, and gives their total.
template <int Room>
__device__ int join_lists(std::uint16_t* lists, int count) {
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
  plus<int> add;
  const int through = scan_lanes(count, add);
  std::uint16_t own[Room];
#pragma unroll
  for (int k = 0; k < Room; ++k) {
    if (k < count) own[k] = lists[lane * Room + k];
  }
  __syncwarp();
#pragma unroll
  for (int k = 0; k < Room; ++k) {
    if (k < count) lists[through - count + k] = own[k];
  }
  return shuffle(through, warp_threads - 1);
}

/// `board` and `total` are for set operations, whose tiles must look back for their place.
template <class Rule, class Pair, class Out>
__global__ void __launch_bounds__(block_threads, resident_blocks(5))
    merge_kernel(Pair from, const cut<>* cuts, Out out, tile_board<index> board, index* total) {
  using tile = merge_tile<Rule, Pair>;
  constexpr int room = tile::per_thread;
  __shared__ std::uint16_t all_taken[tile::capacity];
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
  const int first = static_cast<int>(threadIdx.x) * room;
  const int warp_first = first - lane * room;
  std::uint16_t* taken = all_taken + warp_first;

  const auto staged = tile::stage(from, cuts[blockIdx.x], cuts[blockIdx.x + 1]);
  int count = 0;
  staged.template walk<Rule>(first, room, [&](bool is_from_a, int i) {
    if (!Rule::pairs || count < room)
      all_taken[first + count++] = is_from_a ? i : staged.a_size + i;
  });

  index before = index{blockIdx.x} * tile::length + warp_first;
  if constexpr (Rule::pairs) {
    plus<index> add;
    count = join_lists<room>(taken, count);
    before = total_before_warp<block_threads>(index{count}, {0, true}, add, board).held.value;
    if (is_last_of_grid()) *total = before + count;
  } else {
    count = staged.size() - warp_first;
    __syncwarp();
  }

  const Out own = out + before;
#pragma unroll
  for (int k = 0; k < room; ++k) {
    const int rank = k * warp_threads + lane;
    if (rank >= count) break;
    const int i = taken[rank];
    const auto& cell = staged.a.cells[i];
    if constexpr (std::is_same_v<decltype(cell.a), decltype(cell.b)>) {
      assign(own[rank], cell.a);
    } else {
      i < staged.a_size ? assign(own[rank], cell.a) : assign(own[rank], cell.b);
    }
  }
}

template <class Rule, class Pair, class Out>
void launch_merge(gpu_executor gpu, const Pair& from, Out out, index* total) {
  constexpr index length = merge_tile<Rule, Pair>::length;
  const index tiles = divide_up(from.size(), length);
  const auto cuts = scratch<cut<>>(gpu, tiles + 1);
  const auto board = blank_board<index>(gpu, Rule::pairs ? tiles : 0);
  map(gpu, tiles + 1, cuts.data(), chunk_start<Rule, Pair>{from, length}, positions());
  launch(merge_kernel<Rule, Pair, Out>, tiles, gpu.stream, from, cuts.data(), out,
         tile_board<index>{board.data()}, total);
}

template <fits_merge_tile Pair, class Out>
void merge_into(gpu_executor gpu, const Pair& from, Out out) {
  if (from.size() > 0) launch_merge<merge_rule>(gpu, from, out, nullptr);
}

template <class Rule, fits_merge_tile Pair, class Out>
index combine_sets(gpu_executor gpu, Rule /*rule*/, const Pair& from, Out out) {
  if (from.size() == 0) return 0;
  return wait_for_result<index>(gpu.stream,
                                [&](index* total) { launch_merge<Rule>(gpu, from, out, total); });
}

}  // namespace dstl::detail

#endif
