// The element-wise primitives for the GPU and for teams. Contracts are in ../elementwise.hpp.
#pragma once

#include <dstl/execution/cuda/launch.hpp>
#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/cuda/walk.hpp>
#include <dstl/execution/executor.hpp>
#include <dstl/execution/functional.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// Gives each thread one batch. Many short blocks reach more bandwidth than a few that loop.
template <int Count, class Walk, class Action, class... Iterators>
__global__ void __launch_bounds__(block_threads)
    elementwise_kernel(index first_block, Walk walk, Action action, Iterators... iterators) {
  visit_pieces<Count>(walk, first_piece<Count>(first_block + blockIdx.x), warp_threads, action,
                      iterators...);
}

template <int Count, class Walk, class Action, class... Iterators>
void launch_tiles(gpu_executor gpu, const Walk& walk, const Action& action,
                  const Iterators&... iterators) {
  const index blocks = divide_up(walk.pieces(), index{Count} * block_threads);
  for (index first = 0; first < blocks; first += largest_grid) {
    launch(elementwise_kernel<Count, Walk, Action, Iterators...>,
           smaller(blocks - first, largest_grid), gpu.stream, first, walk, action, iterators...);
  }
}

/// Finding a row costs a division, which a longer batch pays for.
template <class Action, class... Iterators>
void launch_elementwise(gpu_executor gpu, index n, const Action& action,
                        const Iterators&... iterators) {
  const auto launch_over = [&]<class Walk>(const Walk& walk) {
    constexpr int bytes =
        pack_bytes * ((finds_its_rows<Iterators> || ...) ? 4 : (Walk::divides ? 2 : 1));
    constexpr int pieces_in_pack = pack_length<Iterators...> / Walk::length;
    launch_tiles<batch_size<bytes, 4, Iterators...> * pieces_in_pack>(gpu, walk, action,
                                                                      iterators...);
  };
  with_best_walk(n, launch_over, iterators...);
}

template <class F>
struct call_action {
  F function;

  template <class Batch>
  __device__ void operator()(Batch work) {
#pragma unroll
    for (int i = 0; i < Batch::count; ++i) function(work.begin + i * work.step);
  }
};

template <class F>
struct map_action {
  F function;

  template <class Batch, class Out, class... In>
  __device__ void operator()(Batch work, const Out& out, const In&... in) {
    store_results(work, out, work.load(in)...);
  }

  template <class Batch, class Out, class... Packs>
  __device__ void store_results(Batch work, const Out& out, Packs... packs) {
#pragma unroll
    for (int i = 0; i < Batch::count; ++i) {
      pack<value_of<Out>, Batch::length> results;
#pragma unroll
      for (int k = 0; k < Batch::length; ++k) assign(results[k], function(packs[i][k]...));
      work.store(out, i, results);
    }
  }
};

template <class Predicate, class T>
struct overwrite_action {
  Predicate matches;
  T value;

  template <class Batch, class I>
  __device__ void operator()(Batch work, const I& data) {
    auto packs = work.load(data);
#pragma unroll
    for (int i = 0; i < Batch::count; ++i) {
      bool has_changed = false;
#pragma unroll
      for (int k = 0; k < Batch::length; ++k) {
        if (!matches(packs[i][k])) continue;
        assign(packs[i][k], value);
        has_changed = true;
      }
      if (has_changed) work.store(data, i, packs[i]);
    }
  }
};

struct exchange_action {
  template <class Batch, class A, class B>
  __device__ void operator()(Batch work, const A& a, const B& b) const {
    auto from_a = work.load(a);
    auto from_b = work.load(b);
    map_action<identity>{}.store_results(work, a, from_b);
    map_action<identity>{}.store_results(work, b, from_a);
  }
};

/// The indices that a thread takes in a long loop. A function of wide elements may ask for fewer.
template <class F>
inline constexpr int indices_per_thread = 4;

template <class F>
void for_each_index(gpu_executor gpu, index n, const F& f) {
  // A short loop may have a long body, so it gets a thread for each index.
  if (n <= index{1} << 20U) return launch_tiles<1>(gpu, flat_walk<1>{n, 0}, call_action<F>{f});
  launch_tiles<indices_per_thread<F>>(gpu, flat_walk<1>{n, 0}, call_action<F>{f});
}

template <class Out, class F, class... In>
void map(gpu_executor gpu, index n, Out out, const F& f, In... in) {
  launch_elementwise(gpu, n, map_action<F>{f}, out, in...);
}

template <class I, class Predicate, class T>
void overwrite_if(gpu_executor gpu, index n, I data, const Predicate& matches, const T& value) {
  launch_tiles<batch_size<2 * pack_bytes, 4, I>>(
      gpu, walk_over(n, data), overwrite_action<Predicate, T>{matches, value}, data);
}

template <class A, class B>
void exchange(gpu_executor gpu, index n, A a, B b) {
  constexpr int length = pack_length<A, B>;
  const auto walk_a = aligned_walk<length>(n, a);
  const auto walk_b = aligned_walk<length>(n, b);
  if constexpr (length > 1 && !decltype(walk_a)::divides && !decltype(walk_b)::divides) {
    // A pack that is out of line is stored piecemeal, and neighbouring threads do that better.
    if (walk_a.shift != walk_b.shift)
      return launch_tiles<length>(gpu, flat_walk<1>{n, 0}, exchange_action{}, a, b);
  }
  launch_elementwise(gpu, n, exchange_action{}, a, b);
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
