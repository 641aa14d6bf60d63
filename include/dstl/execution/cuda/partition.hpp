// Partitioning for the GPU and for teams. The contract is in ../partition.hpp.
#pragma once

#include <dstl/execution/cuda/launch.hpp>
#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/elementwise.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// How many elements have gone to each end of the output.
struct split_counts {
  unsigned long long front;
  unsigned long long back;
};

/// Each warp takes `Rounds` rows of 32 elements. A block claims its room with one atomic addition at
/// each end, so that no block waits for another.
template <int Rounds, class In, class Out, class Predicate>
__global__ void __launch_bounds__(block_threads)
    split_kernel(index n, In in, Out out, Predicate matches, split_counts* counts) {
  constexpr int warp_share = Rounds * warp_threads;
  constexpr int warps = block_threads / warp_threads;
  __shared__ int matched_in_warp[warps];
  __shared__ split_counts claimed;
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
  const int warp = static_cast<int>(threadIdx.x) / warp_threads;
  const index block_first = blockIdx.x * index{warps * warp_share};
  const int block_size = static_cast<int>(smaller(n - block_first, warps * warp_share));
  const int first = warp * warp_share + lane;

  slot<value_of<In>> elements[Rounds];
#pragma unroll
  for (int round = 0; round < Rounds; ++round) {
    const int i = first + round * warp_threads;
    if (i < block_size) assign(elements[round].value, in[block_first + i]);
  }
  unsigned votes[Rounds];
  int matched = 0;
#pragma unroll
  for (int round = 0; round < Rounds; ++round) {
    votes[round] = __ballot_sync(~0U, first + round * warp_threads < block_size && matches(elements[round].value));
    matched += __popc(votes[round]);
  }

  if (lane == 0) matched_in_warp[warp] = matched;
  __syncthreads();
  int before = 0;
  for (int other = 0; other < warp; ++other) before += matched_in_warp[other];
  if (threadIdx.x == block_threads - 1) {
    claimed = {atomicAdd(&counts->front, before + matched), atomicAdd(&counts->back, block_size - before - matched)};
  }
  __syncthreads();

  const auto front = static_cast<index>(claimed.front);
  const index back = n - 1 - static_cast<index>(claimed.back);
#pragma unroll
  for (int round = 0; round < Rounds; ++round) {
    const int i = first + round * warp_threads;
    const int rank = before + __popc(votes[round] & ((1U << lane) - 1));
    const bool is_match = (votes[round] >> lane & 1U) != 0;
    if (i < block_size) assign(out[is_match ? front + rank : back - (i - rank)], elements[round].value);
    before += __popc(votes[round]);
  }
}

/// Copies the matches to the front of `out` and the rest to its back, and gives the number of matches.
template <class In, class Out, class Predicate>
index split_into(gpu_executor gpu, index n, In in, Out out, const Predicate& matches) {
  if (n == 0) return 0;
  constexpr int rounds = static_cast<int>(larger(1, smaller(16, 64 / size_of<value_of<In>>)));
  const auto counts = scratch<split_counts>(gpu, 1);
  set_bytes(counts.data(), 0, sizeof(split_counts), gpu.stream);
  launch(split_kernel<rounds, In, Out, Predicate>, divide_up(n, index{rounds} * block_threads), gpu.stream, n,
         in, out, matches, counts.data());
  split_counts result{};
  copy_bytes(&result, counts.data(), sizeof result, gpu.stream);
  wait(gpu.stream);
  return static_cast<index>(result.front);
}

template <class I, class Predicate>
index partition_elements(gpu_executor gpu, index n, I data, const Predicate& matches) {
  return split_into(gpu, n, scratch_copy(gpu, n, data).data(), data, matches);
}

/// Keeps `[0, front)` matching and `[front, tile)` not. A tile's matches go to `front`, and what
/// they displace fills the room that they leave.
template <team Team, class I, class Predicate>
__device__ index partition_elements(Team /*team*/, index n, I data, Predicate matches) {
  index front = 0;
  for (index tile = 0; tile < n; tile += Team::size()) {
    const int rank = Team::rank();
    const index end = smaller(n, tile + Team::size());
    slot<value_of<I>> own;
    slot<value_of<I>> displaced;
    if (tile + rank < end) assign(own.value, data[tile + rank]);
    if (front + rank < tile) assign(displaced.value, data[front + rank]);
    const bool is_match = tile + rank < end && matches(own.value);
    const vote_count votes = count_votes<Team>(is_match);
    const index moved = smaller(votes.total, tile - front);
    if (tile + rank < end) assign(data[is_match ? front + votes.before : end - 1 - (rank - votes.before)], own.value);
    if (rank < moved) assign(data[tile + votes.total - moved + rank], displaced.value);
    front += votes.total;
    Team::sync();
  }
  return front;
}

}  // namespace dstl::detail

#endif
