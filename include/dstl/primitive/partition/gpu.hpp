// Unstable partitioning on the GPU.
//
// One kernel copies the matches to the front of a scratch array and the other elements to its back.
// The array is then copied over the input.
#pragma once

#include <dstl/primitive/compact/gpu.hpp>
#include <dstl/primitive/map.hpp>

namespace dstl::detail {

/// How many elements have gone to each end of the output.
struct split_counts {
  unsigned long long front;
  unsigned long long back;

  __device__ split_counts operator+(split_counts other) const {
    return {front + other.front, back + other.back};
  }
};

/// Each block claims its room with one atomic addition for each end, so no block waits for another.
template <int Rounds, class In, class Out, class Keep>
__global__ void __launch_bounds__(block_threads, resident_blocks(compact_tuning::partition_blocks))
    split_kernel(index n, In in, Out out, Keep keep, split_counts* counts) {
  flagged_items<Rounds, In> items(n, in, keep, block_threads, blockIdx.x);
  const unsigned kept = items.kept();
  const auto claim = [&](split_counts own) -> maybe<split_counts> {
    const bool is_front = lane_id() == 0;
    const auto start = lane_id() < 2 ? atomicAdd(is_front ? &counts->front : &counts->back,
                                                 is_front ? own.front : own.back)
                                     : 0;
    return {split_counts{detail::shuffle(start, 0), detail::shuffle(start, 1)}, true};
  };
  plus<> add;
  constexpr int warps = block_threads / warp_threads;
  const split_counts before =
      block_scan<warps>(split_counts{kept, items.size() - kept}, warps, add, claim)[warp_id() - 1];

  const Out front = out + static_cast<index>(before.front);
  const Out back = out + (n - 1 - static_cast<index>(before.back));
  const int others = items.size() - items.kept();
  items.for_each([&](bool is_kept, int rank, const value_of<In>& element) {
    if (is_kept || rank < others) assign((is_kept ? front : back)[is_kept ? rank : -rank], element);
  });
}

/// Copies the matches to the front of `out` and the other elements to its back, and returns the
/// number of matches. It allocates nothing: `counts` must point to device memory for one value.
template <class In, class Out, class Predicate>
index split_into(gpu_executor gpu, index n, In in, Out out, const Predicate& matches,
                 split_counts* counts) {
  if (n == 0) return 0;
  constexpr int rounds =
      compact_tuning::rounds<compact_tuning::partition_words, In, keep_if<Predicate>>;
  return wait_for_result<index>(gpu.stream, [&](index* front) {
    set_bytes(counts, 0, sizeof(split_counts), gpu.stream);
    launch_kernel(split_kernel<rounds, In, Out, keep_if<Predicate>>,
                  divide_up(n, index{rounds} * block_threads), gpu.stream, n, in, out,
                  keep_if<Predicate>{matches}, counts);
    copy_bytes(front, &counts->front, size_of<index>, gpu.stream);
  });
}

template <class I, class Predicate>
index partition_elements(gpu_executor gpu, index n, I data, const Predicate& matches) {
  const auto parts = scratch<value_of<I>>(gpu, n);
  const index front =
      split_into(gpu, n, data, parts.data(), matches, scratch<split_counts>(gpu, 1).data());
  copy_apart(gpu, n, parts.data(), data);
  return front;
}

}  // namespace dstl::detail
