// `map_adjacent` on the GPU, in one pass.
//
// Each warp loads a stretch of elements, and every lane gets the previous element by a shuffle.
#pragma once

#include <dstl/iterator/strided_iterator.hpp>
#include <dstl/primitive/map/gpu.hpp>
#include <dstl/simt/scan.hpp>

namespace dstl::detail {

/// Each warp reads its whole stretch before it writes any of it. The element before the stretch
/// belongs to another warp, so an in-place call reads it from the copy in `edges`.
template <int Rounds, class In, class Out, class Op>
__global__ void __launch_bounds__(block_threads)
    map_adjacent_kernel(index n, In in, Out out, Op op, const value_of<In>* edges) {
  constexpr int stretch = Rounds * warp_threads;
  const auto own = warp_striped<Rounds>(n);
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

template <class In, class Out, class Op>
void map_adjacent(gpu_executor gpu, index n, In in, Out out, const Op& op) {
  if (n <= 0) return;
  constexpr int rounds = items_in_flight<value_of<In>>;
  constexpr index stretch = index{rounds} * warp_threads;
  const index count = may_overlap(in, out, n) ? (n - 1) / stretch : 0;
  const strided_iterator<In> last_of_each(in + (smaller(n, stretch) - 1), stretch);
  const auto edges = scratch<value_of<In>>(gpu, count);
  map(gpu, count, edges.data(), identity{}, last_of_each);
  launch_kernel(map_adjacent_kernel<rounds, In, Out, Op>,
                divide_up(n, index{rounds} * block_threads), gpu.stream, n, in, out, op,
                edges.data());
}

}  // namespace dstl::detail
