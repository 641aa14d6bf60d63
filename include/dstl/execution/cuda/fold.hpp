// Reductions and searches for the GPU and for teams. Contracts are in ../fold.hpp.
#pragma once

#include <dstl/execution/cuda/launch.hpp>
#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/cuda/walk.hpp>
#include <dstl/execution/cuda/workspace.hpp>
#include <dstl/execution/executor.hpp>
#include <dstl/execution/folder.hpp>

#ifdef DSTL_HAS_KERNELS

#ifndef DSTL_TUNE_BYTES
#define DSTL_TUNE_BYTES 64
#endif
#ifndef DSTL_TUNE_BLOCKS
#define DSTL_TUNE_BLOCKS 4
#endif

namespace dstl::detail {

inline constexpr int fold_blocks_per_multiprocessor = DSTL_TUNE_BLOCKS;

template <class... In>
inline constexpr int fold_batch_size = batch_size<DSTL_TUNE_BYTES / sizeof...(In), 8, In...>;

template <class Folder>
struct merger {
  Folder& folder;

  __device__ state_of<Folder> operator()(const state_of<Folder>& a, const state_of<Folder>& b) const {
    return folder.merge(a, b);
  }
};

template <int N, class Folder, class... Packs>
__device__ void add_pack(Folder& folder, state_of<Folder>& state, index first, Packs&... packs) {
  if constexpr (requires { folder.affects(state, packs[0]...); }) {
    bool affected = false;
#pragma unroll
    for (int k = 0; k < N; ++k) affected |= folder.affects(state, packs[k]...);
    if (!affected) return;
  }
#pragma unroll
  for (int k = 0; k < N; ++k) folder.add(state, first + k, packs[k]...);
}

template <class Walk, int Count, class Folder, class... In>
struct batch_folder {
  __device__ static void add(const batch<Walk, Count>& work, Folder& folder, state_of<Folder>& state, const In&... in) {
    add_loaded(work, folder, state, in..., work.load(in)...);
  }

  template <class... Packs>
  __device__ static void add_loaded(const batch<Walk, Count>& work, Folder& folder, state_of<Folder>& state,
                                    const In&... in, Packs... packs) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const piece part = work.pieces[i];
      if (work.is_whole(i)) {
        add_pack<Walk::length>(folder, state, part.begin, packs[i]...);
      } else if constexpr (Walk::length > 1) {
#pragma unroll 1
        for (index at = part.begin; at < part.end; ++at) folder.add(state, at, in[at]...);
      }
    }
  }
};

/// Tells the other blocks of this thread's match, and says whether the search is over for it.
__device__ inline bool search_is_over(index match, index reached, meeting_point* meeting) {
  if (meeting == nullptr) return match != no_match;
  if (match != no_match) {
    atomicMax(&meeting->best_match, static_cast<unsigned long long>(largest_index - match));
    return true;
  }
  const auto best = *static_cast<volatile unsigned long long*>(&meeting->best_match);
  return largest_index - static_cast<index>(best) <= reached;
}

/// One launch: each block folds its share, and the last to finish merges the shares in a fixed order,
/// so the same call gives the same bits. `meeting` is null for a single block.
template <class Walk, class Folder, class Deliver, class... In>
__global__ void __launch_bounds__(block_threads, fold_blocks_per_multiprocessor)
    fold_kernel(Walk walk, Folder folder, meeting_point* meeting, Deliver deliver, In... in) {
  using state = state_of<Folder>;
  constexpr int count = fold_batch_size<In...>;
  constexpr index tile = index{count} * block_threads;
  merger<Folder> merge{folder};

  slot<state> total = folder.start();
  const index pieces = walk.pieces();
  for (index first = blockIdx.x * tile + threadIdx.x; first < pieces; first += gridDim.x * tile) {
    const batch<Walk, count> work(walk, first, block_threads);
    batch_folder<Walk, count, Folder, In...>::add(work, folder, total.value, in...);
    if constexpr (is_search<Folder>) {
      if (search_is_over(total.value, work.pieces[0].begin, meeting)) break;
    }
  }
  total = block_team::reduce(total.value, merge);

  if (meeting != nullptr) {
    auto* shares = reinterpret_cast<state*>(meeting + 1);
    bool is_last = false;
    if (threadIdx.x == 0) {
      assign(shares[blockIdx.x], total.value);
      __threadfence();
      is_last = atomicAdd(&meeting->finished_blocks, 1) == gridDim.x - 1;
      __threadfence();
    }
    if (!block_team::any(is_last)) return;
    total = folder.start();
    for (unsigned share = threadIdx.x; share < gridDim.x; share += block_threads) {
      total = merge(total.value, shares[share]);
    }
    total = block_team::reduce(total.value, merge);
    if (threadIdx.x == 0) {
      meeting->finished_blocks = 0;
      meeting->best_match = 0;
    }
  }
  if (threadIdx.x == 0) deliver(finished(folder, total.value));
}

template <class State, class Walk, class... In>
index fold_blocks(const cuda_context& context, const Walk& walk, const In&... /*in*/) {
  const index tiles = divide_up(walk.pieces(), index{fold_batch_size<In...>} * block_threads);
  const index most = smaller(index{context.multiprocessors()} * fold_blocks_per_multiprocessor,
                             workspace_lease::partial_bytes / size_of<State>);
  return larger(1, smaller(tiles, most));
}

template <class T>
struct store_at {
  T* address;

  __device__ void operator()(const T& value) const { assign(*address, value); }
};

template <class Folder, class... In>
state_of<Folder> fold(gpu_executor gpu, index n, const Folder& folder, In... in) {
  using state = state_of<Folder>;
  static_assert(size_of<state> <= 1024, "dstl: a reduction's value can be 1,000 bytes at most");
  cuda_context& context = cuda_context::current();
  workspace_lease lease(context);
  auto walk = walk_over(n, in...);
  const index blocks = fold_blocks<state>(context, walk, in...);
  const store_at<state> result{static_cast<state*>(lease.result())};
  launch(fold_kernel<decltype(walk), Folder, store_at<state>, In...>, blocks, gpu.stream, walk, folder,
         blocks > 1 ? lease.meeting(gpu.stream) : nullptr, result, in...);
  wait(gpu.stream);
  return *result.address;
}

/// Takes its meeting point in stream order, since the host does not learn when the kernel ends.
template <class Folder, class Deliver, class... In>
void fold_into(gpu_executor gpu, index n, const Folder& folder, const Deliver& deliver, In... in) {
  using state = state_of<Folder>;
  auto walk = walk_over(n, in...);
  const index blocks = fold_blocks<state>(cuda_context::current(), walk, in...);
  const index points = 1 + divide_up(blocks * size_of<state>, size_of<meeting_point>);
  const auto meeting = scratch<meeting_point>(gpu, blocks > 1 ? points : 0);
  if (blocks > 1) set_bytes(meeting.data(), 0, sizeof(meeting_point), gpu.stream);
  launch(fold_kernel<decltype(walk), Folder, Deliver, In...>, blocks, gpu.stream, walk, folder,
         meeting.data(), deliver, in...);
}

template <class T, class F>
__global__ void evaluate_kernel(F f, T* result) {
  if (threadIdx.x == 0) assign(*result, f());
}

template <class T, class F>
T evaluate(gpu_executor gpu, const F& f) {
  static_assert(size_of<T> <= workspace_lease::result_bytes, "dstl: this result is over 4 KiB");
  workspace_lease lease(cuda_context::current());
  auto* result = static_cast<T*>(lease.result());
  launch(evaluate_kernel<T, F>, 1, gpu.stream, f, result);
  wait(gpu.stream);
  return *result;
}

template <team Team, class Folder, class... In>
__device__ state_of<Folder> fold(Team /*team*/, index n, Folder folder, In... in) {
  constexpr int count = fold_batch_size<In...>;
  auto walk = walk_over(n, in...);
  using walk_type = decltype(walk);
  state_of<Folder> total = folder.start();
  for (index tile = 0; tile < walk.pieces(); tile += index{count} * Team::size()) {
    const batch<walk_type, count> work(walk, tile + Team::rank(), Team::size());
    batch_folder<walk_type, count, Folder, In...>::add(work, folder, total, in...);
    if constexpr (is_search<Folder>) {
      if (Team::any(total != no_match)) break;
    }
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
