// The host's side of the GPU's sort. It chooses a method, allocates the work lists and launches the
// kernels, and it never waits for them.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/sort/kernel.hpp>
#include <dstl/primitive/sort/merge_pairs.hpp>
#include <dstl/primitive/sort/merge_runs.hpp>

namespace dstl::detail {

/// Sorts an array of `n` keys, and optionally their values. It allocates all its scratch memory
/// before it moves any element, so a failed allocation leaves the array unchanged.
template <sort_keys Keys, class Value = no_values>
class sorter {
  using tile_type = sort_tile<Keys, Value>;
  using key = typename Keys::key;
  using tables = bin_tables<Keys>;

 public:
  sorter(gpu_executor gpu, index n, const Keys& keys, key* home, Value* values = nullptr)
      : gpu_(gpu),
        n_(n),
        work_(work_on(n, {keys, capacity()}, {home, values})),
        memory_(scratch<char>(gpu, 0)) {}

  /// Whether a tile fits on every supported GPU. Turing allows a block only 64 KiB of shared
  /// memory.
  static constexpr bool fits_every_card = tile_type::widest <= 32;

  /// Returns the most elements that one block can sort, or 0 if this GPU has no room for a tile.
  static int capacity() { return tile_type::largest_capacity(); }

  /// Puts in `[wanted_begin, wanted_end)` the elements that a full sort would put there. No greater
  /// element comes before that range, and no lesser one after it.
  ///
  /// One tile is sorted by one block. Short arrays are sorted as separate runs, which are then
  /// merged. Anything longer goes through the rounds of kernel.hpp.
  void sort(index wanted_begin, index wanted_end) {
    if (n_ <= work_.tile.capacity) return launch(1, {n_, static_cast<int>(n_)});
    if constexpr (!numeric_keys<Keys> && !tile_type::has_values && sizeof(key) <= 4) {
      if (n_ > larger(index{work_.tile.capacity} * most_merged_runs,
                      current_card().multiprocessors * sort_tuning::paired_per_sm) &&
          n_ * size_of<key> * 5 / 2 <= current_card().cache_bytes)
        return sort_and_merge_pairs();
    }
    if (n_ <= most_to_merge()) return sort_and_merge_runs();
    work_.wanted_begin = wanted_begin;
    work_.wanted_end = wanted_end;
    empty_lists(0);
    launch(blocks(), {n_});
  }

  /// Allocates empty work lists and returns them, so that the caller's kernel can `add` pieces. At
  /// most `jobs` of those pieces may be short enough to fit a tile. `sort_listed` then sorts each
  /// piece.
  const sort_work<tile_type>& empty_lists(index jobs) {
    const index segments = n_ / work_.tile.capacity;
    const index bins = n_ * sort_tuning::bins_per_tile / work_.tile.capacity;
    const index whole_chunks = n_ / work_.chunk_size;
    // Besides the whole ones, each segment may have one partial tile, chunk and group.
    const index table_bytes =
        bins * tables::bytes_per_bin(1, 1, 1) + segments * tables::padding +
        most_bins * (tables::bytes_per_bin(whole_chunks / sort_tuning::group_chunks + 1,
                                           whole_chunks, n_ / work_.job_size));
    work_.most_segments = segments;
    allocate([&](auto take) {
      take(work_.counters, 1);
      take(work_.jobs, jobs + bins + segments);
      take(work_.segments, 2 * segments);
      take(work_.segment_of_chunk, whole_chunks + segments);
      take(work_.tables, table_bytes);
      take(work_.counted_bins, numeric_keys<Keys> ? 0 : n_);
    });
    set_bytes(work_.counters, 0, sizeof(sort_counters), gpu_.stream);
    return work_;
  }
  void sort_listed() { launch(blocks(), {}); }

 private:
  static index blocks() { return current_card().multiprocessors * sort_tuning::blocks_per_sm; }

  /// Returns a `sort_work` without lists, whose jobs and chunks are sized to keep all blocks busy.
  static sort_work<tile_type> work_on(index n, const tile_type& tile,
                                      typename tile_type::columns home) {
    const index share =
        larger(sort_tuning::least_task, divide_up(n, blocks() * rank_threads) * rank_threads);
    const auto job = static_cast<int>(smaller(share, tile.capacity));
    const index tiles = smaller(divide_up(share, sort_tuning::chunks_per_block * job),
                                sort_tuning::most_chunk_tiles);
    return {tile, home, {}, 0, n, static_cast<int>(tiles) * job, job, {}, {}, {}, 0, {}, {}, {}};
  }

  /// Makes one allocation for the spare arrays and for each array that `list_arrays` passes to
  /// `take`. The first pass measures the total, and the second sets the pointers.
  template <class ListArrays>
  void allocate(ListArrays list_arrays) {
    for (const bool is_measuring : {true, false}) {
      index used = 0;
      const auto take = [&]<class T>(T*& array, index count) {
        constexpr index alignment = 256;
        if (!is_measuring) array = reinterpret_cast<T*>(memory_.data() + used);
        used += divide_up(count * size_of<T>, alignment) * alignment;
      };
      take(work_.spare.keys, n_);
      if constexpr (tile_type::has_values) take(work_.spare.values, n_);
      list_arrays(take);
      if (is_measuring) memory_ = scratch<char>(gpu_, used);
    }
  }

  /// Returns the longest array for `sort_and_merge_runs`. One step of merging is always faster than
  /// the phases of a round, and two steps are faster while the GPU is not yet busy.
  [[nodiscard]] index most_to_merge() const {
    const index in_one_step = index{work_.tile.capacity} * most_merged_runs;
    const index in_two =
        current_card().multiprocessors * sort_tuning::merged_per_sm(numeric_keys<Keys>);
    return std::clamp(in_two, in_one_step + work_.tile.capacity, in_one_step * most_merged_runs);
  }

  /// Sorts up to 8 or 64 runs with a block for each, and merges them in one or two steps.
  void sort_and_merge_runs() {
    const bool takes_one_step = n_ <= index{work_.tile.capacity} * most_merged_runs;
    const index runs = takes_one_step ? most_merged_runs : most_merged_runs * most_merged_runs;
    const auto run = static_cast<int>(divide_up(n_, runs * rank_threads) * rank_threads);
    merge_audit audit = allocate_for_merges();
    const auto merge = [&](auto from, auto to, int length) {
      launch_kernel(merge_runs_kernel<Keys, typename tile_type::columns>,
                    starting_early(divide_up(n_, warp_threads)), gpu_.stream, work_.tile.keys, from,
                    to, static_cast<int>(n_), length, audit);
      ++audit.step;
    };
    launch(divide_up(n_, run), {n_, run, takes_one_step, audit.balances});
    if (!takes_one_step) merge(work_.home, work_.spare, run);
    merge(work_.spare, work_.home, takes_one_step ? run : run * most_merged_runs);
    undo_if_failed(audit);
  }

  /// Sorts runs with a block for each, and merges them in pairs. The passes alternate between the
  /// two arrays, starting so that the last one writes to `home`.
  void sort_and_merge_pairs() {
    int passes = 0;
    while (divide_up(n_, index{1} << passes) > work_.tile.capacity) ++passes;
    auto run = static_cast<int>(divide_up(n_, index{rank_threads} << passes) * rank_threads);
    merge_audit audit = allocate_for_merges();
    launch(divide_up(n_, run), {n_, run, passes % 2 != 0, audit.balances});
    for (; passes > 0; --passes, run *= 2, ++audit.step) {
      const bool is_away = passes % 2 != 0;
      const index tiles = divide_up(2 * index{run}, paired_tile);
      launch_kernel(merge_pairs_kernel<Keys, key>,
                    starting_early(divide_up(n_, 2 * index{run}) * tiles), gpu_.stream,
                    work_.tile.keys, is_away ? work_.spare.keys : work_.home.keys,
                    is_away ? work_.home.keys : work_.spare.keys, static_cast<int>(n_), run,
                    static_cast<unsigned>(tiles), audit);
    }
    undo_if_failed(audit);
  }

  merge_audit allocate_for_merges() {
    merge_audit audit;
    allocate([&](auto take) { take(audit.balances, merge_audit::most_steps); });
    return audit;
  }

  /// Launches the kernel that undoes a merge which lost elements. Numeric keys cannot fail.
  void undo_if_failed([[maybe_unused]] const merge_audit& audit) const {
    if constexpr (!numeric_keys<Keys>) {
      launch_kernel(undo_failed_merge_kernel<typename tile_type::columns>,
                    starting_early(sort_tuning::undo_blocks), gpu_.stream, audit, work_.spare,
                    work_.home, static_cast<int>(n_));
    }
  }

  void launch(index block_count, const sort_request& request) const {
    launch_kernel(sort_kernel<tile_type>, work_.tile.shape_for(block_count), gpu_.stream, work_,
                  request);
  }

  gpu_executor gpu_;
  index n_;
  sort_work<tile_type> work_;
  device_scratch<char> memory_;
};

}  // namespace dstl::detail
