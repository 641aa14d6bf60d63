// How the GPU's sort divides an array of a given length. The host decides this if it knows the
// length, and otherwise each kernel does, in the same way.
#pragma once

#include <dstl/primitive/sort/tuning.hpp>
#include <dstl/simt/block_rank.hpp>
#include <dstl/utility/device_size.hpp>

namespace dstl::detail {

/// A block of merge_runs.hpp has one warp for each run.
inline constexpr int most_merged_runs = block_threads / warp_threads;

/// The work that the host asks for: either one range of `size` elements to sort, or runs that each
/// fit a tile and are sorted separately. With a `size` of 0, the kernel sorts what is already
/// listed.
struct sort_request {
  index size = 0;
  /// If this is not 0, it is the length of a run. Block `b` sorts run `b`, and no lists are used.
  int run = 0;
  /// Whether the sorted runs are written to the spare array.
  bool leaves_runs_away = false;
  /// The balances of the `merge_audit` for those runs, which the kernel sets to zero.
  unsigned long long* balances = nullptr;
};

/// One step that merges the runs of length `run` in an array of `size` elements.
struct merge_step {
  int size;
  int run;
};

struct sort_sizes {
  int capacity;  ///< The most elements in a tile.
  index blocks;  ///< The blocks that fill the GPU.
  index most_to_merge;

  /// Returns the number of steps that merge runs: 0 for one tile or for rounds, otherwise 1 or 2.
  [[nodiscard]] DSTL_FN int merge_steps(index n) const {
    if (n <= capacity || n > most_to_merge) return 0;
    return n <= index{capacity} * most_merged_runs ? 1 : 2;
  }

  /// One tile is sorted by one block. Short arrays are sorted as up to 8 or 64 runs, which are then
  /// merged. Anything longer goes through the rounds of kernel.hpp.
  [[nodiscard]] DSTL_FN sort_request request(index n, unsigned long long* balances) const {
    const int steps = merge_steps(n);
    if (steps == 0) return {n, n <= capacity ? static_cast<int>(n) : 0, false, balances};
    const index runs = steps == 1 ? most_merged_runs : most_merged_runs * most_merged_runs;
    return {n, static_cast<int>(divide_up(n, runs * rank_threads) * rank_threads), steps == 1,
            balances};
  }

  /// Returns the last step of merging, or the one before it. A step that is not needed is empty.
  [[nodiscard]] DSTL_FN merge_step step(index n, bool is_last) const {
    const int steps = merge_steps(n);
    if (steps < (is_last ? 1 : 2)) return {0, 0};
    const int run = request(n, nullptr).run;
    return {static_cast<int>(n), is_last && steps == 2 ? run * most_merged_runs : run};
  }

  // Jobs and chunks are sized to keep all blocks busy.
  [[nodiscard]] DSTL_FN int job_size(index n) const {
    return static_cast<int>(smaller(share(n), capacity));
  }
  [[nodiscard]] DSTL_FN int chunk_size(index n) const {
    const index tiles = divide_up(share(n), sort_tuning::chunks_per_block * job_size(n));
    return static_cast<int>(smaller(tiles, sort_tuning::most_chunk_tiles)) * job_size(n);
  }

  /// Returns the most whole chunks that an array of up to `n` elements has.
  [[nodiscard]] index most_chunks(index n) const {
    return larger(n / chunk_size(n),
                  smaller(n / job_size(0), sort_tuning::chunks_per_block * blocks));
  }

 private:
  [[nodiscard]] DSTL_FN index share(index n) const {
    return larger(sort_tuning::least_task, divide_up(n, blocks * rank_threads) * rank_threads);
  }
};

struct unsettled_request {
  sort_sizes sizes;
  device_size n;
  unsigned long long* balances;

  [[nodiscard]] DSTL_FN sort_request settled() const {
    return sizes.request(n.settled(), balances);
  }
};

struct unsettled_step {
  sort_sizes sizes;
  device_size n;
  bool is_last;

  [[nodiscard]] DSTL_FN merge_step settled() const { return sizes.step(n.settled(), is_last); }
};

// These return a kernel's parameter for either kind of length.
inline sort_request request_for(const sort_sizes& sizes, index n, unsigned long long* balances) {
  return sizes.request(n, balances);
}
inline unsettled_request request_for(const sort_sizes& sizes, device_size n,
                                     unsigned long long* balances) {
  return {sizes, n, balances};
}
inline merge_step step_for(const sort_sizes& sizes, index n, bool is_last) {
  return sizes.step(n, is_last);
}
inline unsettled_step step_for(const sort_sizes& sizes, device_size n, bool is_last) {
  return {sizes, n, is_last};
}

}  // namespace dstl::detail
