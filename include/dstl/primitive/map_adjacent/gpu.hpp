// `map_adjacent` on the GPU, in one pass.
//
// Each warp loads a stretch of elements, and every lane gets the previous element by a shuffle.
#pragma once

#include <dstl/iterator/strided_iterator.hpp>
#include <dstl/primitive/sizes.hpp>
#include <dstl/simt/scan.hpp>

namespace dstl::detail {

/// Each warp reads its whole stretch before it writes any of it. The element before the stretch
/// belongs to another warp, so an in-place call reads it from the copy in `edges`.
template <int Rounds, class In, class Out, class Op>
__device__ void map_adjacent_tile(index n, unsigned tile, const In& in, const Out& out, Op& op,
                                  const value_of<In>* edges) {
  constexpr int stretch = Rounds * warp_threads;
  const auto own = warp_striped<Rounds>(n, block_threads, tile);
  const index warp = own.begin / stretch;
  if (warp * stretch >= n) return;
  slot<value_of<In>> carried;
  if (edges != nullptr) assign(carried.value, edges[larger(warp - 1, 0)]);
  if (edges == nullptr) assign(carried.value, in[larger(warp * stretch - 1, 0)]);
  auto items = own.load_widest(in);
  __syncwarp();

  constexpr bool is_direct = !replaced_by<value_of<Out>, value_of<In>>;
  thread_items<value_of<Out>, Rounds> results;
  DSTL_UNROLL
  for (int round = 0; round < Rounds; ++round) {
    const auto write = [&](auto&& result) {
      if constexpr (is_direct) {
        assign(out[own.begin + own.offset(round)], result);
      } else {
        assign(results[round], result);
      }
    };
    slot<value_of<In>> previous = shift_lanes(items[round], carried);
    if (round == 0 && own.begin == 0) {
      write(items[0]);
    } else if (own.has(round)) {
      write(op(items[round], previous.value));
    }
  }
  if constexpr (!is_direct) own.store_widest(out, results);
}

template <int Rounds, class Size, class In, class Out, class Op>
__global__ void __launch_bounds__(block_threads)
    map_adjacent_kernel(Size size, In in, Out out, Op op, const value_of<In>* edges) {
  const index n = detail::settled(size);
  for_each_tile<Size>(divide_up(n, Rounds * block_threads), [&](tile_place at) {
    detail::map_adjacent_tile<Rounds>(n, at.number, in, out, op, edges);
  });
}

/// Returns how many stretches of `n` elements are followed by another.
struct inner_edges {
  DSTL_FN index operator()(index n, index stretch) const { return larger(n - 1, 0) / stretch; }
};

template <extent N, class In, class Out, class Op>
void map_adjacent(gpu_executor gpu, N n, In in, Out out, const Op& op) {
  const index most = most_of(n);
  if (most <= 0) return;
  constexpr int rounds = items_in_flight<value_of<In>>;
  constexpr index stretch = index{rounds} * warp_threads;
  const index count = may_overlap(in, out, most) ? inner_edges{}(most, stretch) : 0;
  const strided_iterator<In> last_of_each(in + (smaller(most, stretch) - 1), stretch);
  const auto edges = scratch<value_of<In>>(gpu, count);
  if (count > 0)
    map(gpu, derived_size(gpu, count, inner_edges{}, n, stretch), edges.data(), identity{},
        last_of_each);
  launch_kernel(
      map_adjacent_kernel<rounds, length_type<N>, In, Out, Op>,
      blocks_for(n, divide_up(most, index{rounds} * block_threads), map_tuning::looping_blocks),
      gpu.stream, n, in, out, op, edges.data());
}

}  // namespace dstl::detail
