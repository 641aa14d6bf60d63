// Counting into bins for the GPU and for teams. The contract is in ../tally.hpp.
#pragma once

#include <dstl/execution/cuda/fold.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

template <class T>
__device__ void add_atomically(T& total, unsigned amount) {
  if constexpr (std::is_floating_point_v<T>) {
    atomicAdd(&total, static_cast<T>(amount));
  } else {
    using word = std::conditional_t<sizeof(T) == sizeof(unsigned), unsigned, unsigned long long>;
    atomicAdd(reinterpret_cast<word*>(&total), word{amount});
  }
}

/// The bins that a block counts in shared memory. Any others go straight to the output.
inline constexpr int shared_bins = 8192;

/// A folder whose state is the bins themselves.
template <class Counts>
struct bin_counter {
  using state = bool;
  Counts counts;
  index size;
  unsigned* shared;
  index shared_size;

  __device__ void add(state& /*unused*/, index /*position*/, index bin) const {
    if (bin < 0 || bin >= size) return;
    if (bin < shared_size) {
      atomicAdd(&shared[bin], 1);
    } else {
      add_atomically(counts[bin], 1);
    }
  }
};

template <class Walk, class Bins, class Counts>
__global__ void __launch_bounds__(block_threads)
    tally_kernel(Walk walk, Bins bins, index size, Counts counts) {
  __shared__ unsigned shared[shared_bins];
  bin_counter<Counts> counter{counts, size, shared, smaller(size, shared_bins)};
  for (index bin = threadIdx.x; bin < counter.shared_size; bin += block_threads) shared[bin] = 0;
  __syncthreads();
  constexpr int count = batch_size<256, 4, Bins>;
  bool unused = false;
  const fold_action<bin_counter<Counts>> add{counter, unused};
  for (index tile = blockIdx.x; tile * count * block_threads < walk.pieces(); tile += gridDim.x) {
    visit_pieces<count>(walk, first_piece<count>(tile), warp_threads, add, bins);
  }
  __syncthreads();
  for (index bin = threadIdx.x; bin < counter.shared_size; bin += block_threads) {
    if (shared[bin] != 0) add_atomically(counts[bin], shared[bin]);
  }
}

template <class Bins, class Counts>
void tally(gpu_executor gpu, index n, Bins bins, index size, Counts counts) {
  auto walk = walk_over(n, bins);
  // Enough blocks that no shared count can pass 32 bits.
  const index blocks = larger(fold_blocks<bool>(cuda_context::current(), walk, bins), n >> 31U);
  launch(tally_kernel<decltype(walk), Bins, Counts>, blocks, gpu.stream, walk, bins, size, counts);
}

template <team Team, class Bins, class Counts>
__device__ void tally(Team /*team*/, index n, Bins bins, index size, Counts counts) {
  const bin_counter<Counts> counter{counts, size, nullptr, 0};
  bool unused = false;
  for (index i = Team::rank(); i < n; i += Team::size()) counter.add(unused, i, bins[i]);
  Team::sync();
}

}  // namespace dstl::detail

#endif
