// Combines neighbours on the GPU in one pass, even in place. The contract is in
// ../map_adjacent.hpp.
#pragma once

#include <dstl/execution/cuda/elementwise.hpp>
#include <dstl/execution/cuda/look_back.hpp>
#include <dstl/execution/functional.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// A warp reads its whole stretch before it writes. The element before that belongs to another
/// warp, so in place it comes from `edges`.
template <int Rounds, class In, class Out, class Op>
__global__ void __launch_bounds__(block_threads)
    map_adjacent_kernel(index n, In in, Out out, Op op, const value_of<In>* edges) {
  constexpr int stretch = Rounds * warp_threads;
  const index first = first_piece<Rounds>(blockIdx.x);
  const index warp = first / stretch;
  if (warp * stretch >= n) return;
  const auto left = static_cast<int>(smaller(n - first, stretch));
  const In own = in + first;
  slot<value_of<In>> elements[Rounds];
#pragma unroll
  for (int round = 0; round < Rounds; ++round)
    assign(elements[round].value, own[::min(round * warp_threads, left - 1)]);
  slot<value_of<In>> carried = elements[0];
  if (warp > 0 && edges != nullptr) assign(carried.value, edges[warp - 1]);
  if (warp > 0 && edges == nullptr) assign(carried.value, in[warp * stretch - 1]);
  __syncwarp();
  const Out to = out + first;
#pragma unroll
  for (int round = 0; round < Rounds; ++round) {
    slot<value_of<In>> previous = shift_lanes(elements[round].value, carried);
    if (round == 0 && first == 0) {
      assign(to[0], elements[0].value);
    } else if (round * warp_threads < left) {
      assign(to[round * warp_threads], op(elements[round].value, previous.value));
    }
  }
}

template <class In>
struct read_edge {
  In in;
  index stretch;

  __device__ value_of<In> operator()(index warp) const { return in[(warp + 1) * stretch - 1]; }
};

template <class In, class Out, class Op>
void map_adjacent(gpu_executor gpu, index n, In in, Out out, const Op& op) {
  if (n <= 0) return;
  constexpr auto rounds = static_cast<int>(larger(1, smaller(16, 64 / size_of<value_of<In>>)));
  constexpr index stretch = index{rounds} * warp_threads;
  const index count = may_overlap(in, out, n) ? (n - 1) / stretch : 0;
  const auto edges = scratch<value_of<In>>(gpu, count);
  map(gpu, count, edges.data(), read_edge<In>{in, stretch}, positions());
  launch(map_adjacent_kernel<rounds, In, Out, Op>, divide_up(n, index{rounds} * block_threads),
         gpu.stream, n, in, out, op, edges.data());
}

}  // namespace dstl::detail

#endif
