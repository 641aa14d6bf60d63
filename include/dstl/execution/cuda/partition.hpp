// Partitioning for the GPU and for teams. The contract is in ../partition.hpp.
#pragma once

#include <dstl/execution/cuda/compact.hpp>
#include <dstl/execution/elementwise.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// How many elements have gone to each end of the output.
struct split_counts {
  unsigned long long front;
  unsigned long long back;
};

/// A block claims its room with one atomic addition at each end, so that none waits for another.
template <int Rounds, class In, class Out, class Keep>
__global__ void __launch_bounds__(block_threads, 4)
    split_kernel(index n, In in, Out out, Keep keep, split_counts* counts) {
  constexpr int warps = block_threads / warp_threads;
  __shared__ int counted[2][warps];
  __shared__ index claimed[2][warps];
  const int warp = static_cast<int>(threadIdx.x) / warp_threads;
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
  ballot_share<Rounds, In> share(n, in, keep);
  const int kept = share.kept();
  if (lane < 2) counted[lane][warp] = lane == 0 ? kept : share.size() - kept;
  __syncthreads();
  if (warp < 2) {
    plus<int> add;
    const int own = counted[warp][lane % warps];
    const int through = scan_lanes(own, add, warps);
    const auto start =
        lane == warps - 1 ? atomicAdd(warp == 0 ? &counts->front : &counts->back, through) : 0;
    const auto block_start = static_cast<index>(shuffle(start, warps - 1));
    if (lane < warps) claimed[warp][lane] = block_start + through - own;
  }
  __syncthreads();
  const Out front = out + claimed[0][warp];
  const Out back = out + (n - 1 - claimed[1][warp]);
  const int others = share.size() - kept;
  share.for_each([&](bool is_kept, int rank, const value_of<In>& element) {
    if (is_kept || rank < others) assign((is_kept ? front : back)[is_kept ? rank : -rank], element);
  });
}

/// Copies the matches to the front of `out` and the rest to its back, and gives the number of
/// matches.
template <class In, class Out, class Predicate>
index split_into(gpu_executor gpu, index n, In in, Out out, const Predicate& matches) {
  if (n == 0) return 0;
  constexpr int rounds = ballot_rounds<32, In, keep_if<Predicate>>;
  const auto counts = scratch<split_counts>(gpu, 1);
  set_bytes(counts.data(), 0, sizeof(split_counts), gpu.stream);
  launch(split_kernel<rounds, In, Out, keep_if<Predicate>>,
         divide_up(n, index{rounds} * block_threads), gpu.stream, n, in, out,
         keep_if<Predicate>{matches}, counts.data());
  return wait_for_result<index>(gpu.stream, [&](index* front) {
    copy_bytes(front, &counts.data()->front, size_of<index>, gpu.stream);
  });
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
    if (tile + rank < end)
      assign(data[is_match ? front + votes.before : end - 1 - (rank - votes.before)], own.value);
    if (rank < moved) assign(data[tile + votes.total - moved + rank], displaced.value);
    front += votes.total;
    Team::sync();
  }
  return front;
}

}  // namespace dstl::detail

#endif
