// `histogram` on the GPU.
//
// Each block counts the first bins in shared memory, along with any later bins that a sample shows
// to be busy, and adds those counts to the output at the end. All other bins are counted directly
// in the output by atomic additions.
#pragma once

#include <dstl/primitive/histogram/team.hpp>
#include <dstl/primitive/reduce/gpu.hpp>
#include <dstl/simt/block_rank.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl::detail {

/// The tuning constants of the histogram. Its grid follows `reduce_tuning`.
struct histogram_tuning {
  /// The counters that a block keeps in shared memory. They take 32 KiB, the largest power of two
  /// that fits in static shared memory.
  static constexpr int counters = 8192;
  /// The slots for busy bins beyond those. More slots collide less often, but take more shared
  /// memory.
  static constexpr int busy_slots = 1024;
};

/// Counts the lowest-numbered bins in shared memory. If there are few bins, each has `1 << spread_`
/// counters and each lane uses the one for its number, which avoids bank conflicts.
template <class Kernel>
class first_bins {
 public:
  __device__ explicit first_bins(index size)
      : size_(static_cast<unsigned>(smaller(size, histogram_tuning::counters))),
        spread_(spread_for(static_cast<int>(size_), histogram_tuning::counters)),
        own_(counters() + threadIdx.x % (1U << spread_)) {
    for (unsigned i = threadIdx.x; i < (size_ + 1) << spread_; i += block_threads)
      counters()[i] = 0;
  }

  /// Counts `bin` if it is one of these bins, and returns whether it is.
  __device__ bool add(index bin) const {
    const bool is_here = bin >> 32U == 0 && static_cast<unsigned>(bin) < size_;
    // All other bins go to one extra counter, which costs less than a branch.
    const unsigned slot = bin >> 32U == 0 ? ::min(static_cast<unsigned>(bin), size_) : size_;
    atomicAdd(add_bytes(own_, slot * (4U << spread_)), 1);
    return is_here;
  }

  template <class Counts>
  __device__ void flush(const Counts& counts) const {
    const unsigned mask = (1U << spread_) - 1;
    for (unsigned bin = threadIdx.x; bin < size_; bin += block_threads) {
      unsigned total = 0;
      for (unsigned i = 0; i <= mask; ++i) total += counters()[bin << spread_ | ((bin + i) & mask)];
      if (total != 0) add_atomically(counts[bin], total);
    }
  }

 private:
  __device__ static unsigned* counters() {
    return shared_array<unsigned, histogram_tuning::counters + warp_threads, Kernel>();
  }

  unsigned size_;
  int spread_;
  unsigned* own_;
};

/// Counts in shared memory those later bins that a sample shows to be busy. Without this, all
/// blocks would contend for the same counters in global memory.
template <class Kernel>
class busy_bins {
  static constexpr int slots = histogram_tuning::busy_slots;

 public:
  /// Chooses the busy bins. Every thread of the block passes the bin of one random sample.
  __device__ static void choose(index sampled) {
    for (int slot = thread_id(); slot < slots; slot += block_threads)
      bins()[slot] = counters()[slot] = 0;
    const bool repeats = __popc(lanes_that_match<16>(hash_of(sampled) >> 16U)) > 1;
    // A bin that a warp drew more than once is stored last, so that it wins its slot.
    for (int turn = 0; turn < 2; ++turn) {
      __syncthreads();
      if (repeats == (turn == 1) && sampled >= histogram_tuning::counters)
        atomicExch(&bins()[slot_of(sampled)], sampled);
    }
  }

  __device__ static bool add(index bin) {
    const bool is_here = bins()[slot_of(bin)] == static_cast<unsigned long long>(bin);
    if (is_here) atomicAdd(&counters()[slot_of(bin)], 1);
    return is_here;
  }

  template <class Counts>
  __device__ static void flush(const Counts& counts) {
    for (int slot = thread_id(); slot < slots; slot += block_threads) {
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
template <bool HasLaterBins, class Kernel, class BinOf, class Counts>
struct bin_counter : library_function {
  using state = bool;
  static constexpr reduction_hooks hooks{};
  BinOf bin_of;
  first_bins<Kernel> first;
  Counts counts;
  index size;

  template <class Sample>
  __device__ void add(state& /*unused*/, index /*position*/, const Sample& sample) const {
    const index bin = bin_of(sample);
    if (first.add(bin) || !HasLaterBins || bin < 0 || bin >= size) return;
    if (!busy_bins<Kernel>::add(bin)) add_atomically(counts[bin], 1);
  }
};

template <bool HasLaterBins, class Tiling, class Bins, class Counts>
__global__ void __launch_bounds__(block_threads, resident_blocks(reduce_tuning::blocks_per_sm))
    histogram_kernel(Tiling given, Bins bins, index size, Counts counts) {
  constexpr int count = batch_size<256, 4, Bins>;
  const auto& tiling = detail::settled(given);
  if (unsettled<Tiling> &&
      (tiling.size == 0 || index{blockIdx.x} * count * block_threads >= tiling.pieces()))
    return;
  using bin_of = std::remove_reference_t<decltype(bins.function())>;
  using kernel = this_kernel<std::bool_constant<HasLaterBins>, Tiling, Bins, Counts>;
  bin_counter<HasLaterBins, kernel, bin_of, Counts> counter{
      {}, bins.function(), first_bins<kernel>(size), counts, size};
  if constexpr (HasLaterBins)
    busy_bins<kernel>::choose(
        bins[random_below(tiling.size, random_bits(blockIdx.x, threadIdx.x))]);
  __syncthreads();
  bool unused = false;
  const reduce_action<decltype(counter)> add{counter, unused};
  for (index tile = blockIdx.x; tile * count * block_threads < tiling.pieces(); tile += gridDim.x) {
    visit_pieces<count>(tiling, first_pack<count>(tile), warp_threads, add, bins.base());
  }
  __syncthreads();
  counter.first.flush(counts);
  if constexpr (HasLaterBins) busy_bins<kernel>::flush(counts);
}

template <class Bins, class Counts>
void histogram(gpu_executor gpu, extent auto length, Bins bins, index size, Counts counts) {
  const index n = most_of(length);
  if (n == 0 || size == 0) return;
  auto tiling = with_length(tiling_of(n, bins), length);
  // There must be enough blocks that no counter in shared memory can overflow 32 bits.
  const index blocks = larger(reduce_blocks<bool, Bins>(tiling), n >> 31U);
  launch_kernel(size > histogram_tuning::counters
                    ? histogram_kernel<true, decltype(tiling), Bins, Counts>
                    : histogram_kernel<false, decltype(tiling), Bins, Counts>,
                blocks, gpu.stream, tiling, bins, size, counts);
}

}  // namespace dstl::detail
