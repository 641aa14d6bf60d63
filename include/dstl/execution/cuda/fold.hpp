// Reductions and searches for the GPU and for teams. Contracts are in ../fold.hpp.
#pragma once

#include <dstl/execution/cuda/launch.hpp>
#include <dstl/execution/cuda/look_back.hpp>
#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/cuda/walk.hpp>
#include <dstl/execution/cuda/workspace.hpp>
#include <dstl/execution/executor.hpp>
#include <dstl/execution/folder.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

inline constexpr int fold_blocks_per_multiprocessor = 4;

template <class... In>
inline constexpr int fold_batch_size =
    batch_size<128 / sizeof...(In), std::min(8, 64 / pack_length<In...>), In...>;

template <class Folder>
struct merger {
  Folder& folder;

  __device__ state_of<Folder> operator()(const state_of<Folder>& a,
                                         const state_of<Folder>& b) const {
    return folder.merge(a, b);
  }
};

/// Adds batches to a state.
template <class Folder>
struct fold_action {
  Folder& folder;
  state_of<Folder>& state;

  template <class Batch, class... In>
  __device__ void operator()(Batch work, const In&... in) const {
    add(work, work.load(in)...);
  }

 private:
  template <class Batch, class... Elements>
  __device__ void add(Batch work,
                      pack<pack<Elements, Batch::length>, Batch::count>... packs) const {
    constexpr int length = Batch::length;
    // Narrow elements come too fast to do more than test most of them.
    if constexpr ((length > 4 || is_search<Folder>) && can_test<Folder, Elements...>) {
#pragma unroll
      for (int i = 0; i < Batch::count; ++i) {
        bool affected = false;
#pragma unroll
        for (int k = 0; k < length; ++k) affected |= folder.affects(state, packs[i][k]...);
        if (affected) add_packs<1>(work, i, packs...);
      }
    } else {
      add_packs<Batch::count>(work, 0, packs...);
    }
  }

  template <int Count, class Batch, class... Packs>
  __device__ void add_packs(Batch work, int first, Packs&... packs) const {
    constexpr int length = Batch::length;
    const auto position_of = [&](unsigned slot) {
      return work.begin + (first + slot / length) * work.step + slot % length;
    };
    add_batch(folder, state, position_of, [&](auto add_slot) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        // nvcc 12 cannot find `operator[]` here.
#pragma unroll
        for (int k = 0; k < length; ++k)
          add_slot(i * length + k, packs.items[first + i].value.items[k].value...);
      }
    });
  }
};

/// Tells the other blocks of this warp's match, and says whether the search is over for it. Every
/// warp asks at one address, so each asks only now and then.
__device__ inline bool search_is_over(index match, index reached, index round,
                                      meeting_point* meeting) {
  const unsigned matched = __ballot_sync(~0U, match != no_match);
  if (meeting == nullptr) return matched != 0;
  if (matched != 0) {
    if (static_cast<int>(threadIdx.x) % warp_threads == __ffs(static_cast<int>(matched)) - 1) {
      atomicMax(&meeting->best_match, static_cast<unsigned long long>(largest_index - match));
      __threadfence();  // It must land before the last block clears it.
    }
    return true;
  }
  if (round % 8 != 1) return false;
  const auto best = *static_cast<volatile unsigned long long*>(&meeting->best_match);
  return __all_sync(~0U, largest_index - static_cast<index>(best) <= reached) != 0;
}

/// Merges the states of a block of `block_threads`. Only thread 0 gets the result.
template <class Folder>
__device__ void merge_into_first(Folder& folder, state_of<Folder>& total) {
  constexpr int warps = block_threads / warp_threads;
  auto* cells = shared_cells<state_of<Folder>, warps>();
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
#pragma unroll
  for (int distance = 1; distance < warp_threads; distance *= 2) {
    assign(total, folder.merge(total, shuffle(total, lane ^ distance)));
  }
  if (lane == 0) assign(cells[threadIdx.x / warp_threads], total);
  __syncthreads();
  if (threadIdx.x >= warp_threads) return;
  assign(total, cells[lane % warps]);
#pragma unroll
  for (int distance = 1; distance < warps; distance *= 2) {
    assign(total, folder.merge(total, shuffle(total, lane ^ distance)));
  }
}

/// One launch: each block folds its share, and the last merges the shares in a fixed order,
/// so the same call gives the same bits. With no `meeting`, each block delivers its own share.
template <class Walk, class Folder, class Deliver, class... In>
__global__ void __launch_bounds__(block_threads, fold_blocks_per_multiprocessor)
    fold_kernel(Walk walk, Folder folder, meeting_point* meeting, Deliver deliver, In... in) {
  using state = state_of<Folder>;
  constexpr int count = fold_batch_size<In...>;
  state total = folder.start();
  const fold_action<Folder> add{folder, total};
  const index tiles = divide_up(walk.pieces(), index{count} * block_threads);
  for (index tile = blockIdx.x, round = 0; tile < tiles; tile += gridDim.x, ++round) {
    const index first = first_piece<count>(tile);
    visit_pieces<count>(walk, first, warp_threads, add, in...);
    if constexpr (is_search<Folder>) {
      if (tile + gridDim.x < tiles &&
          search_is_over(total, walk.from(first, 0).begin, round, meeting))
        break;
    }
  }

  // The last block waits for the others, which wait for nothing.
  const tile_board<state> board{reinterpret_cast<std::uint64_t*>(meeting + 1)};
  const unsigned last = meeting == nullptr ? 0 : gridDim.x - 1;
  if (blockIdx.x == last) {
    for (unsigned block = threadIdx.x; block < last; block += block_threads)
      assign(total, folder.merge(total, board.take(block)));
  }
  merge_into_first(folder, total);
  if (threadIdx.x > 0) return;
  if (blockIdx.x < last) return board.post(blockIdx.x, board.own, total);
  if (is_search<Folder> && meeting != nullptr) meeting->best_match = 0;
  deliver(finished(folder, total));
}

/// The blocks that fill the device.
template <class State>
index fold_grid(const cuda_context& context) {
  return smaller(index{context.multiprocessors()} * fold_blocks_per_multiprocessor,
                 workspace_lease::partial_bytes / tile_board<State>::bytes_per_tile);
}

template <class State, class Walk, class... In>
index fold_blocks(const cuda_context& context, const Walk& walk, const In&... /*in*/) {
  const index tiles = divide_up(walk.pieces(), index{fold_batch_size<In...>} * block_threads);
  return larger(1, smaller(tiles, fold_grid<State>(context)));
}

/// Gives each block that delivers a place of its own, counted from the last.
template <class T>
struct store_at {
  T* address;

  __device__ void operator()(const T& value) const {
    assign(address[gridDim.x - 1 - blockIdx.x], value);
  }
};

template <class Walk, class Folder, class... In>
state_of<Folder> fold_over(gpu_executor gpu, const Walk& walk, const Folder& folder, In... in) {
  using state = state_of<Folder>;
  static_assert(size_of<state> <= 1024, "dstl: a reduction's value can be 1,000 bytes at most");
  cuda_context& context = cuda_context::current();
  workspace_lease lease(context);
  const index blocks = fold_blocks<state>(context, walk, in...);
  // A few shares reach the host sooner than their blocks could meet.
  const bool delivers_shares =
      blocks == 1 || (merges_on_host<Folder> && blocks < fold_grid<state>(context) &&
                      blocks * size_of<state> <= workspace_lease::result_bytes);
  const store_at<state> result{static_cast<state*>(lease.result())};
  launch(fold_kernel<Walk, Folder, store_at<state>, In...>, blocks, gpu.stream, walk, folder,
         delivers_shares ? nullptr : lease.meeting(gpu.stream), result, in...);
  wait(gpu.stream);
  state total = *result.address;
  if constexpr (merges_on_host<Folder>) {
    Folder on_host = folder;
    for (index block = 1; delivers_shares && block < blocks; ++block)
      assign(total, on_host.merge(total, result.address[block]));
  }
  return total;
}

template <class Folder, class... In>
state_of<Folder> fold(gpu_executor gpu, index n, const Folder& folder, In... in) {
  return with_best_walk(
      n, [&](const auto& walk) { return fold_over(gpu, walk, folder, in...); }, in...);
}

/// Takes its meeting point in stream order, since the host does not learn when the kernel ends.
template <class Walk, class Folder, class Deliver, class... In>
void launch_fold(gpu_executor gpu, const Walk& walk, const Folder& folder, const Deliver& deliver,
                 In... in) {
  using state = state_of<Folder>;
  const index blocks = fold_blocks<state>(cuda_context::current(), walk, in...);
  const index points =
      1 + divide_up(blocks * tile_board<state>::bytes_per_tile, size_of<meeting_point>);
  const auto meeting = scratch<meeting_point>(gpu, blocks > 1 ? points : 0);
  if (blocks > 1) set_bytes(meeting.data(), 0, points * size_of<meeting_point>, gpu.stream);
  launch(fold_kernel<Walk, Folder, Deliver, In...>, blocks, gpu.stream, walk, folder,
         meeting.data(), deliver, in...);
}

template <class Folder, class Deliver, class... In>
void fold_into(gpu_executor gpu, index n, const Folder& folder, const Deliver& deliver, In... in) {
  with_best_walk(
      n, [&](const auto& walk) { launch_fold(gpu, walk, folder, deliver, in...); }, in...);
}

template <class T, class F>
__global__ void evaluate_kernel(F f, T* result) {
  if (threadIdx.x == 0) assign(*result, f());
}

template <class T, class F>
T evaluate(gpu_executor gpu, const F& f) {
  return wait_for_result<T>(
      gpu.stream, [&](T* result) { launch(evaluate_kernel<T, F>, 1, gpu.stream, f, result); });
}

inline constexpr int strided_batch = 8;

/// Adds the elements at `begin`, `begin + step`, and so on, with `Count` of them in flight.
template <int Count, class Folder, class... In>
__device__ void add_every(int step, index begin, index end, Folder& folder, state_of<Folder>& total,
                          const In&... in) {
  const auto add_some = [&](auto exists) {
    const auto load = [&]<class I>(I next) {
      pack<value_of<I>, Count> elements;
#pragma unroll
      for (int k = 0; k < Count; ++k, next = next + step) {
        if (exists(k)) assign(elements[k], *next);
      }
      return elements;
    };
    const auto add_loaded = [&](auto... packs) {
      add_batch(
          folder, total, [&](int k) { return begin + k * step; },
          [&](auto add_slot) {
#pragma unroll
            for (int k = 0; k < Count; ++k) {
              if (exists(k)) add_slot(k, packs[k]...);
            }
          });
    };
    add_loaded(load(in + begin)...);
  };
  // Rounding up keeps neighbouring threads together: all have a whole batch, or none takes this
  // loop.
#pragma unroll 1
  for (; (begin | (step - 1)) + (Count - 1) * step < end; begin += Count * step)
    add_some([](int /*k*/) { return true; });
#pragma unroll 1
  for (; begin < end; begin += Count * step) {
    const int left = static_cast<int>(end - begin);
    add_some([&](int k) { return k * step < left; });
  }
}

/// Only plain arrays are read in batches: anything else takes more registers than a block of 1,024
/// threads has.
template <team Team, class Folder, class... In>
__device__ state_of<Folder> fold(Team /*team*/, index n, Folder folder, In... in) {
  constexpr int count = (std::is_pointer_v<In> && ...)
                            ? larger(1, smaller(strided_batch, 48 / (size_of<value_of<In>> + ...)))
                            : 1;
  state_of<Folder> total = folder.start();
  if constexpr (is_search<Folder>) {
    const index tile = index{count} * Team::size();
    for (index first = 0; first < n && !Team::any(total != no_match); first += tile) {
      add_every<count>(Team::size(), first + Team::rank(), smaller(first + tile, n), folder, total,
                       in...);
    }
  } else {
    add_every<count>(Team::size(), Team::rank(), n, folder, total, in...);
  }
  merger<Folder> merge{folder};
  const state_of<Folder> result = Team::reduce(total, merge);
  Team::sync();
  return finished(folder, result);
}

template <team Team, class Folder, class Deliver, class... In>
__device__ void fold_into(Team team, index n, Folder folder, Deliver deliver, In... in) {
  const state_of<Folder> result = fold(team, n, folder, in...);
  if (Team::rank() == 0) deliver(result);
  Team::sync();
}

template <class T, team Team, class F>
__device__ T evaluate(Team /*team*/, F f) {
  slot<T> result;
  if (Team::rank() == 0) assign(result.value, f());
  Team::sync();
  return Team::share(result.value);
}

}  // namespace dstl::detail

#endif
