// The element-wise primitives for the GPU and for teams. Contracts are in ../elementwise.hpp.
#pragma once

#include <dstl/execution/cuda/launch.hpp>
#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/cuda/walk.hpp>
#include <dstl/execution/executor.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// Gives each thread one batch. Many short blocks reach more bandwidth than a few that loop.
template <int Count, class Walk, class Action, class... Operands>
__global__ void __launch_bounds__(block_threads)
    elementwise_kernel(index first_block, Walk walk, Action action, Operands... operands) {
  const index first = (first_block + blockIdx.x) * (Count * block_threads) + threadIdx.x;
  action(batch<Walk, Count>(walk, first, block_threads), operands...);
}

template <int Count, class Walk, class Action, class... Operands>
void launch_elementwise(gpu_executor gpu, const Walk& walk, const Action& action,
                        const Operands&... operands) {
  const index blocks = divide_up(walk.pieces(), index{Count} * block_threads);
  for (index first = 0; first < blocks; first += largest_grid) {
    launch(elementwise_kernel<Count, Walk, Action, Operands...>,
           smaller(blocks - first, largest_grid), gpu.stream, first, walk, action, operands...);
  }
}

struct call_action {
  template <int Count, class F>
  __device__ void operator()(const batch<flat_walk<1>, Count>& work, F& f) const {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (work.is_whole(i)) f(work.pieces[i].begin);
    }
  }
};

struct map_action {
  template <class Walk, int Count, class Out, class F, class... In>
  __device__ void operator()(const batch<Walk, Count>& work, Out& out, F& f, In&... in) const {
    store_results(work, out, f, work.load(in)...);
    for (int i = 0; i < Count; ++i) {
      if (work.is_whole(i)) continue;
      for (index at = work.pieces[i].begin; at < work.pieces[i].end; ++at) assign(out[at], f(in[at]...));
    }
  }

  template <class Walk, int Count, class Out, class F, class... Packs>
  __device__ static void store_results(const batch<Walk, Count>& work, Out& out, F& f, Packs... packs) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (!work.is_whole(i)) continue;
      pack<value_of<Out>, Walk::length> results;
#pragma unroll
      for (int k = 0; k < Walk::length; ++k) assign(results[k], f(packs[i][k]...));
      store_pack(out + work.pieces[i].begin, results);
    }
  }
};

struct exchange_action {
  template <class Walk, int Count, class A, class B>
  __device__ void operator()(const batch<Walk, Count>& work, A& a, B& b) const {
    auto from_a = work.load(a);
    auto from_b = work.load(b);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const piece part = work.pieces[i];
      if (work.is_whole(i)) {
        store_pack(a + part.begin, from_b[i]);
        store_pack(b + part.begin, from_a[i]);
      } else {
        for (index at = part.begin; at < part.end; ++at) swap_elements(a + at, b + at);
      }
    }
  }
};

template <class F>
void for_each_index(gpu_executor gpu, index n, const F& f) {
  // A short loop may have a long body, so it gets a thread for each index.
  if (n <= index{1} << 20U) return launch_elementwise<1>(gpu, flat_walk<1>{n, 0}, call_action{}, f);
  launch_elementwise<4>(gpu, flat_walk<1>{n, 0}, call_action{}, f);
}

template <class Out, class F, class... In>
void map(gpu_executor gpu, index n, Out out, const F& f, In... in) {
  launch_elementwise<batch_size<pack_bytes, 4, Out, In...>>(gpu, walk_over(n, out, in...), map_action{}, out, f, in...);
}

template <class A, class B>
void exchange(gpu_executor gpu, index n, A a, B b) {
  launch_elementwise<batch_size<pack_bytes, 4, A, B>>(gpu, walk_over(n, a, b), exchange_action{}, a, b);
}

template <team Team, class F>
__device__ void for_each_index(Team /*team*/, index n, F f) {
  for (index i = Team::rank(); i < n; i += Team::size()) f(i);
  Team::sync();
}

template <team Team, class Out, class F, class... In>
__device__ void map(Team /*team*/, index n, Out out, F f, In... in) {
  for (index i = Team::rank(); i < n; i += Team::size()) assign(out[i], f(in[i]...));
  Team::sync();
}

template <team Team, class A, class B>
__device__ void exchange(Team /*team*/, index n, A a, B b) {
  for (index i = Team::rank(); i < n; i += Team::size()) swap_elements(a + i, b + i);
  Team::sync();
}

/// Reads each tile in full before writing it, so the output may start before the input.
template <team Team, class In, class Out>
__device__ void copy_forward(Team /*team*/, index n, In in, Out out) {
  for (index tile = 0; tile < n; tile += Team::size()) {
    const index i = tile + Team::rank();
    slot<value_of<In>> element;
    if (i < n) assign(element.value, in[i]);
    Team::sync();
    if (i < n) assign(out[i], element.value);
  }
  Team::sync();
}

}  // namespace dstl::detail

#endif
