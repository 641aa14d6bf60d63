// The kernel that counts a histogram on the GPU.
//
// Each block counts a window of bins in shared memory, along with any other bins that a sample
// shows to be busy, and adds those counts to the output at the end. The remaining bins are counted
// directly in the output by atomic additions.
#pragma once

#include <dstl/primitive/histogram/team.hpp>
#include <dstl/primitive/reduce/gpu.hpp>
#include <dstl/simt/block_rank.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl::detail {

/// The tuning constants of the histogram. Its grid follows `reduce_tuning`.
struct histogram_tuning {
  /// Up to this many bins, several small blocks share a multiprocessor, with 32 KiB of counters
  /// each.
  static constexpr int counters = 8192;
  /// With more bins, one block of this size takes all the shared memory of a multiprocessor.
  static constexpr int threads_for_many = 1024;
  /// The slots for busy bins beyond those. More slots collide less often, but take more shared
  /// memory.
  static constexpr int busy_slots = 1024;
  /// A window starts at a multiple of this, and so covers bins a little below those in its sample.
  static constexpr index window_step = 4096;
  /// Up to this many blocks read the same values, each with its own window. The second read comes
  /// from the L2 cache, and is cheaper than the atomic additions that it saves.
  static constexpr int most_layers = 3;
  /// The shared memory that those slots take, and some to spare.
  static constexpr index other_bytes = 13 * busy_slots;
};

/// Counts `size` bins, from `base` on, in shared memory. If there are few bins, each has `1 <<
/// spread_` counters and each lane uses the one for its number, which avoids bank conflicts.
class bin_window {
 public:
  __device__ bin_window(index base, unsigned size)
      : base_(base),
        size_(size),
        spread_(::max(0, spread_for(static_cast<int>(size_), histogram_tuning::counters))),
        own_(counters() + threadIdx.x % (1U << spread_)) {
    for (unsigned i = threadIdx.x; i < (size_ + 1) << spread_; i += blockDim.x) counters()[i] = 0;
  }

  /// Returns the shared memory for `size` bins.
  static std::size_t bytes_for(index size) {
    return (larger(size, histogram_tuning::counters) + warp_threads) * sizeof(unsigned);
  }

  /// Counts `bin` if it is one of these bins, and returns whether it is.
  __device__ bool add(index given) const {
    const std::size_t bin = static_cast<std::size_t>(given) - base_;
    const bool is_here = bin >> 32U == 0 && static_cast<unsigned>(bin) < size_;
    // All other bins go to one extra counter, which costs less than a branch.
    const unsigned slot = bin >> 32U == 0 ? ::min(static_cast<unsigned>(bin), size_) : size_;
    atomicAdd(add_bytes(own_, slot * (4U << spread_)), 1);
    return is_here;
  }

  template <class Counts>
  __device__ void flush(const Counts& counts) const {
    const unsigned mask = (1U << spread_) - 1;
    for (unsigned bin = threadIdx.x; bin < size_; bin += blockDim.x) {
      unsigned total = 0;
      for (unsigned i = 0; i <= mask; ++i) total += counters()[bin << spread_ | ((bin + i) & mask)];
      if (total != 0) add_atomically(counts[base_ + bin], total);
    }
  }

 private:
  __device__ static unsigned* counters() {
    return static_cast<unsigned*>(dynamic_shared_storage());
  }

  index base_;
  unsigned size_;
  int spread_;
  unsigned* own_;
};

/// Counts in shared memory those bins outside the window that a sample shows to be busy. Without
/// this, all blocks would contend for the same counters in global memory.
template <class Kernel>
class busy_bins {
  static constexpr int slots = histogram_tuning::busy_slots;

 public:
  /// Chooses the busy bins. Every thread of the block passes the bin of one random sample.
  __device__ static void choose(index sampled, bool needs_slot) {
    for (int slot = thread_id(); slot < slots; slot += histogram_tuning::threads_for_many)
      bins()[slot] = counters()[slot] = 0;
    const bool repeats = __popc(lanes_that_match<16>(hash_of(sampled) >> 16U)) > 1;
    // A bin that a warp drew more than once is stored last, so that it wins its slot.
    for (int turn = 0; turn < 2; ++turn) {
      __syncthreads();
      if (repeats == (turn == 1) && needs_slot) atomicExch(&bins()[slot_of(sampled)], sampled);
    }
  }

  __device__ static bool add(index bin) {
    const bool is_here = bins()[slot_of(bin)] == static_cast<unsigned long long>(bin);
    if (is_here) atomicAdd(&counters()[slot_of(bin)], 1);
    return is_here;
  }

  template <class Counts>
  __device__ static void flush(const Counts& counts) {
    for (int slot = thread_id(); slot < slots; slot += histogram_tuning::threads_for_many) {
      if (counters()[slot] != 0)
        add_atomically(counts[static_cast<index>(bins()[slot])], counters()[slot]);
    }
  }

 private:
  __device__ static unsigned hash_of(index bin) { return static_cast<unsigned>(bin) * 0x9e3779b9U; }
  __device__ static unsigned slot_of(index bin) { return hash_of(bin) / (UINT32_MAX / slots + 1); }
  __device__ static unsigned long long* bins() {
    return shared_array<unsigned long long, slots, busy_bins>();
  }
  __device__ static unsigned* counters() { return shared_array<unsigned, slots, busy_bins>(); }
};

/// A reduction that counts into the bins and has no state of its own. It receives the samples
/// rather than their bins, so that a whole batch is loaded before `bin_of` branches.
template <bool HasMany, class Kernel, class BinOf, class Counts>
struct bin_counter : library_function {
  using state = bool;
  static constexpr reduction_hooks hooks{};
  BinOf bin_of;
  bin_window window;
  Counts counts;
  index size;  ///< Bins from here on are ignored, unless they are in the window.

  template <class Sample>
  __device__ void add(state& /*unused*/, index /*position*/, const Sample& sample) const {
    const index bin = bin_of(sample);
    if (window.add(bin) || !HasMany || bin < 0 || bin >= size) return;
    if (!busy_bins<Kernel>::add(bin)) add_atomically(counts[bin], 1);
  }
};

/// Returns where a block's window of `counted` bins starts, given the bin that each thread sampled.
__device__ inline index window_start(index sampled, index size, unsigned counted) {
  constexpr index step = histogram_tuning::window_step;
  auto& least = *shared_array<unsigned, 1, struct least_sample>();
  if (threadIdx.x == 0) least = UINT32_MAX;
  __syncthreads();
  const unsigned of_warp = warp_least(
      sampled >= 0 && sampled < size ? static_cast<unsigned>(sampled / step) : UINT32_MAX);
  if (lane_id() == 0) atomicMin(&least, of_warp);
  __syncthreads();
  return smaller(least * step, size - counted);
}

/// A window has `counted` bins. If there are many, each group of `layers` blocks takes one stretch
/// of the input, so that a window suits sorted input. If one window holds nearly all of a stretch's
/// values, the blocks share the stretch. Otherwise each reads all of it, for its own window.
template <bool HasMany, class Tiling, class Bins, class Counts>
__global__ void __launch_bounds__(HasMany ? histogram_tuning::threads_for_many : block_threads,
                                  resident_blocks(HasMany ? 1 : reduce_tuning::blocks_per_sm))
    histogram_kernel(Tiling given, Bins bins, index size, unsigned counted, int layers,
                     Counts counts) {
  constexpr int count = batch_size<256, 4, Bins>;
  constexpr int threads = HasMany ? histogram_tuning::threads_for_many : block_threads;
  constexpr index tile_pieces = index{count} * threads;
  using kernel = this_kernel<std::bool_constant<HasMany>, Tiling, Bins, Counts>;
  const auto& tiling = detail::settled(given);
  const index tiles = divide_up(tiling.pieces(), tile_pieces);
  const index stretch = HasMany ? divide_up(tiles, gridDim.x / layers) : 1;
  index first = HasMany ? blockIdx.x / layers * stretch : blockIdx.x;
  const index end = HasMany ? smaller(first + stretch, tiles) : tiles;
  if (tiling.size == 0 || first >= tiles) return;

  index step = gridDim.x;
  index base = 0;
  index others = size;
  if constexpr (HasMany) {
    const index piece = first * tile_pieces +
                        random_below((end - first) * tile_pieces, random_bits(first, threadIdx.x));
    const index sampled = bins[smaller(tiling.from(piece, 0).begin, tiling.size - 1)];
    base = window_start(sampled, size, counted);
    const bool is_outside = sampled < base || sampled >= base + counted;
    busy_bins<kernel>::choose(sampled, is_outside);
    const index layer = blockIdx.x % layers;
    const bool is_layered =
        __syncthreads_count(is_outside && sampled >= 0 && sampled < size) > threads / 16 &&
        layers > 1;
    step = is_layered ? 1 : layers;
    first += is_layered ? 0 : layer;
    if (is_layered) {
      base = layer * counted;
      counted = static_cast<unsigned>(smaller(counted, size - base));
      others = 0;
    }
  }
  using bin_of = std::remove_reference_t<decltype(bins.function())>;
  bin_counter<HasMany, kernel, bin_of, Counts> counter{
      {}, bins.function(), bin_window(base, counted), counts, others};
  __syncthreads();
  bool unused = false;
  const reduce_action<decltype(counter)> add{counter, unused};
  for (index tile = first; tile < end; tile += step)
    visit_pieces<count>(tiling, first_pack<count>(tile, threads), warp_threads, add, bins.base());
  __syncthreads();
  counter.window.flush(counts);
  if constexpr (HasMany) busy_bins<kernel>::flush(counts);
}

/// Returns the most bins in a window.
inline index widest_window() {
  return (most_dynamic_bytes() - histogram_tuning::other_bytes) / size_of<unsigned>;
}

/// Launches `histogram_kernel`. `bins` must be a transform iterator.
template <bool HasMany, class Bins, class Counts>
void count_in_windows(gpu_executor gpu, extent auto length, Bins bins, index size, Counts counts) {
  const index n = most_of(length);
  auto tiling = with_length(tiling_of(n, bins), length);
  const index counted = HasMany ? smaller(size, widest_window()) : size;
  const index windows = divide_up(size, counted);
  const index layers = windows <= histogram_tuning::most_layers ? windows : 1;
  const index groups =
      HasMany ? current_card().multiprocessors / layers : reduce_blocks<bool, Bins>(tiling);
  // There must be enough groups that no counter in shared memory can overflow 32 bits.
  launch_shape shape(larger(groups, (n >> 31U) + 1) * layers,
                     HasMany ? histogram_tuning::threads_for_many : block_threads);
  shape.shared_bytes = bin_window::bytes_for(counted);
  launch_kernel(histogram_kernel<HasMany, decltype(tiling), Bins, Counts>, shape, gpu.stream,
                tiling, bins, size, static_cast<unsigned>(counted), static_cast<int>(layers),
                counts);
}

}  // namespace dstl::detail
