// The ranking step of a counting sort within one block. It computes the position that each item
// takes when the tile is ordered by bin.
#pragma once

#include <dstl/simt/scan.hpp>
#include <dstl/simt/tile.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl::detail {

/// The number of threads in a block that ranks items. Two such blocks fit on a multiprocessor with
/// 64 registers per thread, so one can work while the other waits for memory.
inline constexpr int rank_threads = 512;
inline constexpr int rank_warps = rank_threads / warp_threads;

/// Returns this thread's batch of a tile of `size` items. The warps take equal, consecutive parts
/// of the tile.
template <int Items>
__device__ batch<coverage::partial, Items> spread_over_block(int size) {
  const int stretch = (size + rank_threads - 1) / rank_threads * warp_threads;
  const int first = warp_id() * stretch + lane_id();
  return {first, warp_threads, ::min(stretch, size - first)};
}

/// Returns the sum of `total` over the first `warps` warps, taking each warp's value from its last
/// lane. The block must pass a barrier before it calls this function again.
__device__ inline unsigned sum_of_warps(unsigned total, int warps) {
  auto* totals = shared_array<unsigned, rank_warps, struct warp_totals>();
  if (lane_id() == warp_threads - 1) totals[warp_id()] = total;
  __syncthreads();
  return warp_sum(lane_id() < warps ? totals[lane_id()] : 0);
}

/// Returns the sum of `value` over the whole block. The block must pass a barrier before it
/// computes another sum.
__device__ inline unsigned sum_of_block(unsigned value) {
  return sum_of_warps(warp_sum(value), rank_warps);
}

/// Returns the sum of `value` over all earlier threads of the block. The block must pass a barrier
/// before it computes another sum.
__device__ inline unsigned sum_of_earlier(unsigned value) {
  plus<unsigned> add;
  const unsigned through = warp_scan(value, add);
  return sum_of_warps(through, warp_id()) + through - value;
}

/// Returns log2 of the number of counters that each bin can have when `bins` bins share `counters`
/// counters. A bin never gets more than 32, which is one per warp lane.
__device__ inline int spread_for(int bins, int counters) {
  return ::min(5, __clz(bins - 1) - __clz(counters - 1));
}

inline constexpr int most_rank_counters = 8192;

/// The shared-memory counters that `unstable_rank` and `stable_rank` are built on. The low 16 bits
/// of a counter hold its count, and the high 16 bits start as the counter's own byte offset. A
/// single addition therefore returns a "ticket" that holds both an item's counter and its "turn",
/// which is the number of items counted there before it.
class rank_counters {
 public:
  struct alignas(pack_bytes) storage {
    unsigned words[most_rank_counters + 1];
  };

  __device__ static int turn_of(unsigned ticket) { return static_cast<int>(ticket & low_half); }
  /// Returns the rank in the tile of the item that holds `ticket`. Call it after `scan`.
  [[nodiscard]] __device__ int position_of(unsigned ticket) const {
    return turn_of(ticket + *add_bytes(words_, ticket >> 16U));
  }

 protected:
  static constexpr unsigned low_half = 0xffff;

  __device__ rank_counters(storage& memory, int size) : words_(memory.words), size_(size) {}

  __device__ static unsigned first_ticket(unsigned counter) { return counter << 18U; }
  __device__ static unsigned counter_of(unsigned ticket) { return ticket >> 18U; }

  unsigned* words_;
  int size_;
};

/// Ranks items with atomic additions, so the order within a bin depends on timing. Each bin has
/// `1 << spread` counters, and a warp lane picks one by its lane number. Lanes then seldom collide
/// on a counter or on a shared-memory bank.
///
/// Every thread of the block must run these steps in order: a barrier, `count`, a barrier, `scan`.
template <int Counters>
class unstable_rank : public rank_counters {
  static constexpr int rows = Counters / rank_threads / 4;

 public:
  __device__ unstable_rank(storage& memory, int size, int spread = 0)
      : rank_counters(memory, size), spread_(spread) {}

  /// Counts the items. Each entry of `items` holds a bin on entry, and a ticket on return.
  template <class Batch>
  __device__ void count(Batch own, unsigned (&items)[Batch::size]) const {
    thread_items<unsigned, rows, 4> fresh;
    DSTL_UNROLL
    for (int i = 0; i < 4 * rows; ++i) fresh[i] = first_ticket(first_own() + own_words_.offset(i));
    own_words_.store(words_ + first_own(), fresh);
    if (threadIdx.x == 0) words_[Counters] = size_;
    __syncthreads();
    unsigned* of_lane = words_ + (threadIdx.x & ((1U << spread_) - 1));
    for_each_item(own, [&](int i) {
      items[i] = atomicAdd(add_bytes(of_lane, items[i] * (4U << spread_)), 1);
    });
  }

  /// Turns the counts into starting positions. Returns whether any group of four adjacent counters
  /// holds more than `crowd` items.
  __device__ bool scan(unsigned crowd = low_half) const {
    auto own = own_words_.load(words_ + first_own());
    const auto sum_of = [&](int row) {
      return (own[4 * row] + own[4 * row + 1] + own[4 * row + 2] + own[4 * row + 3]) & low_half;
    };
    // One warp scan serves two rows, whose sums are packed into the two halves of a word.
    unsigned before[rows];
    unsigned in_warp = 0;
    unsigned most = 0;
    plus<unsigned> add;
    DSTL_UNROLL
    for (int row = 0; row < rows; row += 2) {
      const unsigned sums = sum_of(row) | sum_of(row + 1) << 16U;
      most = ::max(most, ::max(sum_of(row), sum_of(row + 1)));
      const unsigned through = warp_scan(sums, add);
      const unsigned totals = detail::shuffle(through, warp_threads - 1);
      before[row] = in_warp + through - sums;
      before[row + 1] = in_warp + totals + ((through - sums) >> 16U);
      in_warp += totals + (totals >> 16U);
    }
    const unsigned earlier = sum_of_warps(in_warp, warp_id());
    DSTL_UNROLL
    for (int i = 0; i < 4 * rows; ++i) {
      const unsigned count = own[i];
      own[i] = earlier + before[i / 4];
      before[i / 4] += count;
    }
    own_words_.store(words_ + first_own(), own);
    return __syncthreads_or(most > crowd) != 0;
  }

  /// After `scan`, sets each counter that had any items to one, and returns how many such counters
  /// there are. Another `scan` then numbers them.
  [[nodiscard]] __device__ unsigned keep_one_each() const {
    auto own = own_words_.load(words_ + first_own());
    unsigned total = 0;
    DSTL_UNROLL
    for (int i = 0; i < 4 * rows; ++i) {
      const unsigned next = i % 4 < 3 ? own[i + 1] : words_[first_own() + own_words_.offset(i) + 1];
      own[i] = turn_of(next - own[i]) != 0 ? 1 : 0;
      total += own[i];
    }
    total = sum_of_block(total);
    own_words_.store(words_ + first_own(), own);
    __syncthreads();
    return total;
  }

  [[nodiscard]] __device__ unsigned bin_of(unsigned ticket) const {
    return counter_of(ticket) >> spread_;
  }
  [[nodiscard]] __device__ int start(unsigned bin) const { return turn_of(words_[bin << spread_]); }
  [[nodiscard]] __device__ int end(unsigned bin) const { return start(bin + 1); }

 private:
  __device__ static unsigned first_own() { return static_cast<unsigned>(first_pack<rows>(0)) * 4; }

  batch<coverage::aligned, rows, 4> own_words_{0, 4 * warp_threads};
  int spread_;
};

/// Ranks items into 512 bins, and preserves their order within each bin. Each warp counts in its
/// own row of counters, and then each thread sums one column. Call it in the same way as
/// `unstable_rank`.
class stable_rank : public rank_counters {
 public:
  static constexpr int bits = 9;
  static constexpr unsigned radix = 1U << bits;

  __device__ stable_rank(storage& memory, int size, int /*spread*/ = 0)
      : rank_counters(memory, size) {}

  template <class Batch>
  __device__ void count(Batch own, unsigned (&items)[Batch::size]) const {
    DSTL_UNROLL
    for (int w = 0; w < rank_warps; ++w)
      of_column(w) = first_ticket(w * rank_threads + threadIdx.x);
    __syncthreads();
    unsigned* row = words_ + warp_id() * rank_threads;
    DSTL_UNROLL
    for (int i = 0; i < Batch::size; ++i) {
      const unsigned present = Batch::is_partial ? __ballot_sync(all_lanes, own.has(i)) : all_lanes;
      if (present == 0) break;
      const unsigned peers = present & lanes_that_match<bits>(items[i]);
      unsigned& counter = row[items[i]];
      items[i] = counter + __popc(peers & ((1U << lane_id()) - 1));
      __syncwarp();
      if (peers >> lane_id() == 1) counter = items[i] + 1;
      __syncwarp();
    }
  }

  __device__ void scan() const {
    unsigned sum = 0;
    DSTL_UNROLL
    for (int w = 0; w < rank_warps; ++w) sum += of_column(w);
    unsigned before = sum_of_earlier(sum);
    DSTL_UNROLL
    for (int w = 0; w < rank_warps; ++w) {
      const unsigned count = of_column(w);
      of_column(w) = before;
      before += count;
    }
    __syncthreads();
  }

  __device__ static unsigned bin_of(unsigned ticket) { return counter_of(ticket) % rank_threads; }
  [[nodiscard]] __device__ int start(unsigned bin) const { return turn_of(words_[bin]); }
  [[nodiscard]] __device__ int end(unsigned bin) const {
    return bin + 1 < rank_threads ? start(bin + 1) : size_;
  }

 private:
  [[nodiscard]] __device__ unsigned& of_column(int warp) const {
    return words_[warp * rank_threads + threadIdx.x];
  }
};

}  // namespace dstl::detail
