// Reductions and searches on the GPU, in one launch.
//
// The grid is only as large as fills the GPU, and each block loops over tiles. The last block then
// merges the other blocks' partial results. In a search, a warp stops once a match is known to come
// before its position.
#pragma once

#include <dstl/primitive/clear.hpp>
#include <dstl/primitive/reduce/serial.hpp>
#include <dstl/primitive/reduce/team.hpp>
#include <dstl/simt/look_back.hpp>
#include <dstl/simt/tiling.hpp>
#include <dstl/simt/workspace.hpp>

namespace dstl::detail {

/// The tuning constants of reductions and searches.
struct reduce_tuning {
  /// 1,024 threads with 128 bytes in flight each keep the memory busy, and fit every GPU.
  static constexpr int blocks_per_sm = 4;
  /// The packs that make up those 128 bytes. They hold at most 64 elements, because even a narrow
  /// element takes a whole register.
  template <class... In>
  static constexpr int batch =
      batch_size<128 / sizeof...(In), std::min(8, 64 / pack_length<In...>), In...>;
  /// A searching warp checks for other warps' matches once in this many rounds, because all warps
  /// read the same address.
  static constexpr int rounds_per_poll = 8;
};

/// Publishes this warp's match if it has one, and returns whether the warp can stop searching.
__device__ inline bool search_is_over(index match, index reached, index round, grid_state* grid) {
  const unsigned matched = __ballot_sync(all_lanes, match != no_match);
  if (grid == nullptr) return matched != 0;
  if (matched != 0) {
    if (lane_id() == __ffs(static_cast<int>(matched)) - 1) {
      atomicMax(&grid->best_match, static_cast<unsigned long long>(largest_index - match));
      __threadfence();  // The match must be stored before the last block clears it.
    }
    return true;
  }
  if (round % reduce_tuning::rounds_per_poll != 1) return false;
  const auto best = *static_cast<volatile unsigned long long*>(&grid->best_match);
  return __all_sync(all_lanes, largest_index - static_cast<index>(best) <= reached) != 0;
}

/// Each block reduces its tiles, and the last block merges the partial results in a fixed order, so
/// repeating a call returns the same bits. If `grid` is null, each block delivers its own partial
/// result.
template <class Tiling, class Reduction, class Deliver, class... In>
__global__ void __launch_bounds__(block_threads, resident_blocks(reduce_tuning::blocks_per_sm))
    reduce_kernel(Tiling given, Reduction reduction, grid_state* grid, Deliver deliver, In... in) {
  wait_for_earlier_kernel();
  using state = state_of<Reduction>;
  constexpr int count = reduce_tuning::batch<In...>;
  const auto& tiling = detail::settled(given);
  const index tiles = divide_up(tiling.pieces(), index{count} * block_threads);
  // If the range turns out to be short, the blocks that it does not need leave at once.
  const auto blocks =
      unsettled<Tiling> ? static_cast<unsigned>(smaller(larger(tiles, 1), gridDim.x)) : gridDim.x;
  if (unsettled<Tiling> && blockIdx.x >= blocks) return;
  state total = reduction.start();
  const reduce_action<Reduction> add{reduction, total};
  for (index tile = blockIdx.x, round = 0; tile < tiles; tile += gridDim.x, ++round) {
    const index first = first_pack<count>(tile);
    visit_pieces<count>(tiling, first, warp_threads, add, in...);
    if constexpr (is_search<Reduction>) {
      if (tiles > tile + gridDim.x &&
          search_is_over(total, tiling.from(first, 0).begin, round, grid))
        break;
    }
  }

  // The last block waits for the others. They wait for nothing, so this cannot deadlock.
  const tile_status<state> status{
      reinterpret_cast<std::uint64_t*>(grid == nullptr ? nullptr : grid + 1)};
  const unsigned last = grid == nullptr ? 0 : blocks - 1;
  if (blockIdx.x == last) {
    for (unsigned other = threadIdx.x; other < last; other += block_threads)
      assign(total, reduction.merge(total, status.take(other)));
  }
  constexpr int warps = block_threads / warp_threads;
  const auto merge = [&](const state& a, const state& b) { return reduction.merge(a, b); };
  assign(total, block_scan<warps>(warp_scan(total, merge), warps, merge)[warps - 1]);
  if (threadIdx.x > 0) return;
  if (last > blockIdx.x) return status.publish(blockIdx.x, status.aggregate, total);
  if (is_search<Reduction> && grid != nullptr) atomicExch(&grid->best_match, 0);
  deliver(detail::finished(reduction, total));
}

/// Returns the number of blocks that fill the GPU, or fewer if their partial results would not fit
/// the workspace.
template <class State>
index reduce_grid() {
  return smaller(current_card().multiprocessors * reduce_tuning::blocks_per_sm,
                 workspace_lease::partial_bytes / tile_status<State>::bytes_per_tile);
}

template <class State, class... In>
index reduce_blocks(const auto& tiling) {
  const index tiles =
      divide_up(tiling.pieces(), index{reduce_tuning::batch<In...>} * block_threads);
  return larger(1, smaller(tiles, reduce_grid<State>()));
}

template <class Reduction, class... In>
  requires reduction_over<Reduction, In...>
state_of<Reduction> reduce(gpu_executor gpu, index n, Reduction reduction, In... in) {
  using state = state_of<Reduction>;
  static_assert(size_of<state> <= 1024, "dstl: a reduction's value can be 1,000 bytes at most");
  workspace_lease lease(gpu.stream);
  store_at<state> result{static_cast<state*>(lease.result())};
  const auto launch_over = [&]<class Tiling>(const Tiling& tiling) {
    const index blocks = reduce_blocks<state, In...>(tiling);
    // If there are few partial results, the host can merge them sooner than the last block could.
    const bool delivers_partials =
        blocks == 1 || (Reduction::hooks.merges_on_host && blocks < reduce_grid<state>() &&
                        blocks * size_of<state> <= workspace_lease::result_bytes);
    result.is_partial = delivers_partials;
    launch_kernel(reduce_kernel<Tiling, Reduction, store_at<state>, In...>, blocks, gpu.stream,
                  tiling, reduction, delivers_partials ? nullptr : lease.shared_state(), result,
                  in...);
    return delivers_partials ? blocks : 1;
  };
  [[maybe_unused]] const index partials = with_best_tiling(n, launch_over, in...);
  wait(gpu.stream);
  state total = *result.address;
  if constexpr (Reduction::hooks.merges_on_host) {
    for (index i = 1; i < partials; ++i) assign(total, reduction.merge(total, result.address[i]));
  }
  return total;
}

/// Allocates its `grid_state` in stream order instead of leasing the workspace, because the host
/// does not learn when the kernel ends.
template <class Reduction, class Deliver, class... In>
  requires reduction_over<Reduction, In...>
void reduce_into(gpu_executor gpu, extent auto n, const Reduction& reduction,
                 const Deliver& deliver, In... in) {
  using state = state_of<Reduction>;
  const auto launch_over = [&]<class Tiling>(const Tiling& tiling) {
    const index blocks = reduce_blocks<state, In...>(tiling);
    const index room =
        1 + divide_up(blocks * tile_status<state>::bytes_per_tile, size_of<grid_state>);
    const auto grid = scratch<grid_state>(gpu, blocks > 1 ? room : 0);
    if (blocks > 1) clear_objects(grid.data(), room, gpu.stream);
    launch_kernel(reduce_kernel<Tiling, Reduction, Deliver, In...>, starting_early_in_graph(blocks),
                  gpu.stream, tiling, reduction, grid.data(), deliver, in...);
  };
  with_best_tiling(n, launch_over, in...);
}

template <class T, class F>
__global__ void evaluate_kernel(F f, T* result) {
  if (threadIdx.x == 0) assign(*result, f());
}

template <class T, class F>
T evaluate(gpu_executor gpu, const F& f) {
  return wait_for_result<T>(gpu.stream, [&](T* result) {
    launch_kernel(evaluate_kernel<T, F>, 1, gpu.stream, f, result);
  });
}

}  // namespace dstl::detail
