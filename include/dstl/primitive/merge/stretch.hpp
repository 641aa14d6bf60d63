// One thread's part of the merge of two neighbouring runs, without a branch.
#pragma once

#include <dstl/primitive/merge/sorted_pair.hpp>
#include <dstl/simt/intrinsics.hpp>

namespace dstl::detail {

/// Calls `take(i, element, position)` for the `Items` elements from place `skipped` in the stable
/// merge of `[first, middle)` and `[middle, end)`. Those past the merge's end repeat real elements.
template <int Items, class T, class Cells, class Less, class Take>
__device__ void merge_stretch(const Cells& cells, int first, int middle, int end, int skipped,
                              Less less, Take take) {
  const auto split = sorted_pair<Cells, Cells, Less, int>{cells + first, middle - first,
                                                          cells + middle, end - middle, less}
                         .after(skipped);
  int a = first + split.a;
  int b = middle + split.b;
  T of_a = cells[::min(a, end - 1)];
  T of_b = cells[::min(b, end - 1)];
  DSTL_UNROLL
  for (int i = 0; i < Items; ++i) {
    const bool is_b = (b < end) & ((a >= middle) | static_cast<bool>(less(of_b, of_a)));
    const int taken = is_b ? b : a;
    take(i, is_b ? of_b : of_a, ::min(taken, end - 1));
    const T next = cells[::min(taken + 1, end - 1)];
    a += is_b ? 0 : 1;
    b += is_b ? 1 : 0;
    assign(of_a, is_b ? of_a : next);
    assign(of_b, is_b ? next : of_b);
  }
}

}  // namespace dstl::detail
