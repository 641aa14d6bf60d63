// The element-wise primitives on the GPU. Each thread loads one batch, applies an action to it and
// stores the results.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/map/action.hpp>
#include <dstl/simt/tile_loop.hpp>
#include <dstl/simt/tiling.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl::detail {

/// The tuning constants of element-wise kernels and of the transposing copy.
struct map_tuning {
  /// A loop is short up to this many indices for each multiprocessor, which is four times the
  /// threads that one holds.
  static constexpr index short_loop = 8192;
  /// The most packs or indices that a thread takes. More would put more loads in flight, but need
  /// more registers.
  static constexpr int most_in_flight = 4;
  /// If only the device knows the length, this many blocks on each multiprocessor loop over it.
  static constexpr int looping_blocks = 8;
  /// Filling more wide elements than this takes longer than a second launch, which stores words.
  static constexpr index most_filled_whole = 1 << 14;
  /// The base-2 logarithm of the elements in a transposed tile. A tile of 16 to 32 KiB keeps enough
  /// loads in flight, and fits in static shared memory.
  template <class T>
  static constexpr int tile_bits = sizeof(T) <= 4 ? 12 : 10;
  /// Tiles are not used if they would have over this many cells for each element.
  static constexpr index most_tile_waste = 16;
};

/// Gives each thread one batch. Many short-lived blocks reach a higher bandwidth than a few blocks
/// that loop, so blocks loop only if the host does not know the length.
template <int Count, class Tiling, class Action, class... Iterators>
__global__ void __launch_bounds__(block_threads)
    elementwise_kernel(index first_block, Tiling tiling, Action action, Iterators... iterators) {
  wait_for_earlier_kernel();
  const auto& own = detail::settled(tiling);
  index tile = first_block + blockIdx.x;
  do {
    if (unsettled<Tiling> && tile * Count * block_threads >= own.pieces()) return;
    visit_pieces<Count>(own, first_pack<Count>(tile), warp_threads, action, iterators...);
    tile += gridDim.x;
  } while (unsettled<Tiling>);
}

/// Launches `elementwise_kernel`, several times if the blocks exceed the largest grid.
template <int Count, class Tiling, class Action, class... Iterators>
void launch_tiles(gpu_executor gpu, const Tiling& tiling, const Action& action,
                  const Iterators&... iterators) {
  index blocks = divide_up(tiling.pieces(), index{Count} * block_threads);
  if constexpr (unsettled<Tiling>)
    blocks = blocks_for(tiling.n, blocks, map_tuning::looping_blocks);
  for (index first = 0; first < blocks; first += largest_grid) {
    launch_kernel(elementwise_kernel<Count, Tiling, Action, Iterators...>,
                  starting_early_in_graph(smaller(blocks - first, largest_grid)), gpu.stream, first,
                  tiling, action, iterators...);
  }
}

/// Runs `action` over `n` positions with the best tiling. Ranges that need arithmetic to find a row
/// or a generator's state get longer batches, which spread that cost.
template <class Action, class... Iterators>
void launch_elementwise(gpu_executor gpu, extent auto n, const Action& action,
                        const Iterators&... iterators) {
  const auto launch_over = [&]<class Tiling>(const Tiling& tiling) {
    constexpr int bytes =
        pack_bytes * (((finds_its_rows<Iterators> || gives_packs<Iterators>) || ...)
                          ? 4
                          : (Tiling::divides ? 2 : 1));
    constexpr int pieces_in_pack = pack_length<Iterators...> / Tiling::length;
    launch_tiles<batch_size<bytes, map_tuning::most_in_flight, Iterators...> * pieces_in_pack>(
        gpu, tiling, action, iterators...);
  };
  with_best_tiling(n, launch_over, iterators...);
}

template <class F>
struct call_action {
  F function;

  template <class Batch>
  __device__ void operator()(Batch work) {
    DSTL_UNROLL
    for (int i = 0; i < Batch::count; ++i) function(work.begin + i * work.step);
  }
};

template <class Predicate, class T>
struct overwrite_action {
  Predicate matches;
  T value;

  template <class Batch, class I>
  __device__ void operator()(Batch work, const I& data) {
    auto items = work.load(data);
    auto operands = work.template operands_for<Predicate>(data);
    DSTL_UNROLL
    for (int i = 0; i < Batch::count; ++i) {
      bool has_changed = false;
      DSTL_UNROLL
      for (int k = 0; k < Batch::length; ++k) {
        if (!matches(operands.at(i * Batch::length + k))) continue;
        assign(items.packs[i][k], value);
        has_changed = true;
      }
      if (has_changed) work.store(data, i, items.packs[i]);
    }
  }
};

struct exchange_action {
  template <class Batch, class A, class B>
  __device__ void operator()(Batch work, const A& a, const B& b) const {
    auto from_a = work.load(a);
    auto from_b = work.load(b);
    work.store(a, from_b);
    work.store(b, from_a);
  }
};

/// The number of indices that each thread takes in a long loop, so that several loads are in
/// flight. A function of wide elements may specialize this to ask for fewer.
template <class F>
inline constexpr int indices_per_thread = map_tuning::most_in_flight;

template <class F>
void for_each_index(gpu_executor gpu, index n, const F& f) {
  // A short loop may have an expensive body, so it gets one thread for each index.
  if (n <= current_card().multiprocessors * map_tuning::short_loop)
    return launch_tiles<1>(gpu, flat_tiling<1>{n, 0}, call_action<F>{f});
  launch_tiles<indices_per_thread<F>>(gpu, flat_tiling<1>{n, 0}, call_action<F>{f});
}

/// The loop may be short, so each thread takes one index at a time.
template <class F>
void for_each_index(gpu_executor gpu, device_size n, const F& f) {
  launch_tiles<1>(gpu, single_tiling(n), call_action<F>{f});
}

template <class Out, class F, class... In>
void map(gpu_executor gpu, extent auto n, Out out, const F& f, In... in) {
  launch_elementwise(gpu, n, map_action<F>{f}, out, in...);
}

template <class I, class Predicate, class T>
void overwrite_if(gpu_executor gpu, extent auto n, I data, const Predicate& matches,
                  const T& value) {
  launch_tiles<batch_size<2 * pack_bytes, map_tuning::most_in_flight, I>>(
      gpu, with_length(tiling_of(most_of(n), data), n),
      overwrite_action<Predicate, T>{matches, value}, data);
}

template <class A, class B>
void exchange(gpu_executor gpu, extent auto n, A a, B b) {
  constexpr int length = pack_length<A, B>;
  const auto tiling_a = aligned_tiling<length>(most_of(n), a);
  const auto tiling_b = aligned_tiling<length>(most_of(n), b);
  if constexpr (length > 1 && !decltype(tiling_a)::divides && !decltype(tiling_b)::divides) {
    // If the ranges are aligned differently, one range's packs would be stored an element at a
    // time. Neighbouring threads do that more efficiently.
    if (tiling_a.shift != tiling_b.shift)
      return launch_tiles<length>(gpu, single_tiling(n), exchange_action{}, a, b);
  }
  launch_elementwise(gpu, n, exchange_action{}, a, b);
}

}  // namespace dstl::detail
