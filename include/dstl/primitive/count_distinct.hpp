// The primitive that estimates the number of distinct keys in a batch, to size a hash table.
//
//   most_distinct(executor, n, hashes)
//
// It returns a probable upper bound on the number of distinct values among `n` well-mixed hashes.
// The bound comes from a HyperLogLog sketch of one in 64 of the values, whose standard error is 3%.
#pragma once

#include <cmath>

#include <dstl/memory/transfer.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// More cells make the estimate more accurate, but take longer to copy to the host.
inline constexpr int sketch_cells = 1024;
/// Only one in this many distinct hashes enters the sketch, which saves memory accesses.
inline constexpr int sketch_sampling = 64;

/// Adds a hash to a sketch that other threads may be adding to.
DSTL_FN inline void add_to_sketch(unsigned* sketch, std::uint64_t bits) {
  if (bits % sketch_sampling != 0) return;
  bits /= sketch_sampling;
  unsigned& cell = sketch[bits % sketch_cells];
  unsigned rank = 1;
  for (bits /= sketch_cells; bits % 2 != 0; bits /= 2) ++rank;
  if (rank > load_word(cell)) update_atomically(cell, rank, maximum<>{});
}

template <class Hashes>
void fill_sketch(thread_executor /*thread*/, index n, const Hashes& hashes, unsigned* sketch) {
  for (index i = 0; i < n; ++i) add_to_sketch(sketch, hashes[i]);
}

#ifdef DSTL_HAS_KERNELS
struct sketch_action {
  unsigned* sketch;

  template <class Batch, class Hashes>
  __device__ void operator()(Batch work, const Hashes& hashes) const {
    auto items = work.load(hashes);
    for_each_item(work, [&](int i) { add_to_sketch(sketch, items[i]); });
  }
};

/// Each block has a sketch in shared memory, so that a frequent key does not hold up the others.
template <class Tiling, class Hashes>
__global__ void __launch_bounds__(block_threads)
    sketch_kernel(Tiling tiling, Hashes hashes, unsigned* sketch) {
  constexpr int count = batch_size<64, 2, Hashes>;
  const sketch_action add{shared_array<unsigned, sketch_cells, this_kernel<Tiling, Hashes>>()};
  for (int i = thread_id(); i < sketch_cells; i += block_threads) add.sketch[i] = 0;
  __syncthreads();
  for (index tile = blockIdx.x; tile * count * block_threads < tiling.pieces(); tile += gridDim.x)
    visit_pieces<count>(tiling, first_pack<count>(tile), warp_threads, add, hashes);
  __syncthreads();
  for (int i = thread_id(); i < sketch_cells; i += block_threads) {
    if (add.sketch[i] > load_word(sketch[i])) atomicMax(&sketch[i], add.sketch[i]);
  }
}

template <class Hashes>
void fill_sketch(gpu_executor gpu, index n, const Hashes& hashes, unsigned* sketch) {
  const auto tiling = tiling_of(n, hashes);
  launch_kernel(sketch_kernel<std::remove_const_t<decltype(tiling)>, Hashes>,
                smaller(divide_up(tiling.pieces(), block_threads),
                        current_card().multiprocessors * map_tuning::looping_blocks),
                gpu.stream, tiling, hashes, sketch);
}
#endif

template <allocating Executor, class Hashes>
index most_distinct(Executor executor, index n, Hashes hashes) {
  const auto sketch = scratch<unsigned>(executor, sketch_cells);
  set_bytes(sketch.data(), 0, sketch_cells * size_of<unsigned>, executor.stream);
  detail::fill_sketch(executor, n, hashes, sketch.data());
  unsigned ranks[sketch_cells];
  transfer(sketch.begin(), sketch_cells, &ranks[0], {executor.stream});

  double sum = 0;
  double empty = 0;
  for (const unsigned rank : ranks) {
    sum += std::ldexp(1.0, -static_cast<int>(rank));
    empty += rank == 0 ? 1 : 0;
  }
  double sampled = 1.125 * 0.7213 * sketch_cells * sketch_cells / sum;
  // That formula overestimates small numbers, which the share of empty cells shows better. The
  // margin allows for a sample that happens to be small.
  if (empty > sketch_cells / 2.0) {
    const double seen = sketch_cells * std::log(sketch_cells / empty);
    sampled = seen + 4 * std::sqrt(seen) + 16;
  }
  return static_cast<index>(std::min(static_cast<double>(n), sampled * sketch_sampling));
}

/// Returns the smallest number of distinct values for which `most_distinct` might return `most`.
inline index fewest_distinct(index most) { return most / 2 - sketch_cells * sketch_sampling; }

}  // namespace dstl::detail
