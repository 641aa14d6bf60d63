// Selects a few elements from each short segment with one thread, which keeps them in registers.
#pragma once

#include <dstl/primitive/segments.hpp>
#include <dstl/primitive/select/candidates.hpp>
#include <dstl/primitive/select/tile.hpp>

namespace dstl::detail {

/// Writes the positions of the `wanted` least of `n` elements to `found`, and -1 past the end.
template <class In, class Less>
__device__ void select_in_registers(int n, const In& in, int wanted, const Less& less, int* found) {
  using key_policy = candidate_keys<value_of<In>, Less>;
  using key = typename key_policy::key;
  using tile = selection_tile<warp_team<1>, In>;
  constexpr int room = select_tuning::most_in_registers;
  key_policy keys(less);
  auto precedes = keys.comparison();
  pack<slot<key>, room> least;
  DSTL_UNROLL
  for (int i = 0; i < room; ++i) least[i] = keys.padding();
  DSTL_NO_UNROLL
  for (int t = 0; t < tile::count(n); ++t) {
    tile own(n, in, t);
    unsigned pending = own.present();
    slot<key> threshold = least[0];
    DSTL_UNROLL
    for (int i = 1; i < room; ++i) {
      if (i < wanted) threshold = least[i];
    }
    // All the items come after the threshold, so the first one's position breaks their ties too.
    DSTL_UNROLL
    for (int i = 0; i < tile::items; ++i) {
      if ((trusted_order<Less> || own.has(i)) &&
          !precedes(keys.encode(own[i], own.position(0)), threshold.value))
        pending &= ~(1U << i);
    }
    // A warp repeats this loop only as often as its busiest lane needs.
    DSTL_NO_UNROLL
    for (; pending != 0; pending &= pending - 1) {
      const int at = own.position(__ffs(static_cast<int>(pending)) - 1);
      key next = keys.encode(in[at], at);
      DSTL_UNROLL
      for (int i = 0; i < room; ++i) {
        if (i % 2 == 0 && i >= wanted) break;
        keys.order(least[i].value, next);
      }
    }
  }
  DSTL_UNROLL
  for (int i = 0; i < room; ++i) {
    if (i < wanted) found[i] = i < n ? keys.position_in(least[i].value) : -1;
  }
}

/// Fills the row of each segment that has at most `longest` elements.
template <class Segments, class Rows, class Less>
__global__ void __launch_bounds__(block_threads)
    select_in_registers_kernel(index count, Segments segments, index longest, Rows rows,
                               Less less) {
  constexpr int skipped = -2;
  const auto wanted = static_cast<int>(rows.width);
  // A warp exchanges its results, so that it stores consecutive cells of the outputs.
  int* found = shared_array<int, block_threads * select_tuning::most_in_registers,
                            this_kernel<Segments, Rows, Less>>() +
               (thread_id() - lane_id()) * wanted;
  const index s = index{blockIdx.x} * block_threads + thread_id();
  const auto [first, size] = segment_at(segments, smaller(s, count - 1));
  if (s < count && size <= longest) {
    detail::select_in_registers(static_cast<int>(size), first, wanted, less,
                                found + lane_id() * wanted);
  } else {
    for (int rank = 0; rank < wanted; ++rank) found[lane_id() * wanted + rank] = skipped;
  }
  __syncwarp();
  for (int cell = lane_id(); cell < warp_threads * wanted; cell += warp_threads) {
    const index row = s - lane_id() + cell / wanted;
    if (found[cell] != skipped)
      rows.store(row, cell % wanted, segment_at(segments, row).first, found[cell]);
  }
}

}  // namespace dstl::detail
