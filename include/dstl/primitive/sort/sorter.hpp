// The host's side of the GPU's sort. It chooses a method, allocates the work lists and launches the
// kernels, and it never waits for them.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/primitive/clear.hpp>
#include <dstl/primitive/sort/kernel.hpp>
#include <dstl/primitive/sort/merge_pairs.hpp>
#include <dstl/primitive/sort/merge_runs.hpp>
#include <dstl/primitive/sort/presorted.hpp>

namespace dstl::detail {

/// Sorts an array of up to `n` keys, and optionally their values. It allocates all its scratch
/// memory before it moves any element, so a failed allocation leaves the array unchanged.
template <sort_keys Keys, class Value = no_values>
class sorter {
  using tile_type = sort_tile<Keys, Value>;
  using key = typename Keys::key;
  using tables = bin_tables<Keys>;

 public:
  sorter(gpu_executor gpu, index n, const Keys& keys, key* home, Value* values = nullptr)
      : gpu_(gpu),
        n_(n),
        sizes_{capacity(), current_card().multiprocessors * sort_tuning::blocks_per_sm,
               most_to_merge(capacity())},
        work_{{keys, sizes_.capacity},
              {home, values},
              {},
              0,
              n,
              sizes_.chunk_size(n),
              sizes_.job_size(n),
              {},
              {},
              {},
              0,
              {},
              {},
              {}},
        memory_(scratch<char>(gpu, 0)) {}

  /// Whether a tile fits on every supported GPU. Turing allows a block only 64 KiB of shared
  /// memory.
  static constexpr bool fits_every_card = tile_type::widest <= 32;

  /// Returns the most elements that one block can sort, or 0 if this GPU has no room for a tile.
  static int capacity() { return tile_type::largest_capacity(); }

  /// Puts in `[wanted_begin, wanted_end)` the elements that a full sort would put there. No greater
  /// element comes before that range, and no lesser one after it.
  ///
  /// If only the device knows the length, all the kernels that it might need are launched.
  template <extent N>
  void sort(N n, index wanted_begin, index wanted_end) {
    if (n_ <= sizes_.capacity) return launch(1, request_for(sizes_, n, nullptr));
    if constexpr (known_to_host<N> && !numeric_keys<Keys> && !tile_type::has_values &&
                  sizeof(key) <= 4) {
      if (n_ > larger(index{sizes_.capacity} * most_merged_runs,
                      current_card().multiprocessors * sort_tuning::paired_per_sm) &&
          n_ * size_of<key> * 5 / 2 <= current_card().cache_bytes)
        return sort_and_merge_pairs();
    }
    work_.wanted_begin = wanted_begin;
    work_.wanted_end = wanted_end;
    const bool may_take_rounds = n_ > sizes_.most_to_merge;
    may_take_rounds
        ? allocate_lists(0, unsettled<N> ? sizes_.most_chunks(n_) : n_ / work_.chunk_size)
        : allocate([](auto /*take*/) {});
    if constexpr (known_to_host<N>) {
      if (may_take_rounds) {
        // For keys that fit in the cache, two more launches would be a visible part of the time.
        if (n_ * size_of<key> > current_card().cache_bytes)
          settle_if_presorted(gpu_, n_, work_.tile.keys, work_.home, &work_.counters->directions);
        return launch(sizes_.blocks, request_for(sizes_, n, nullptr));
      }
    }

    const index merged = smaller(n_, sizes_.most_to_merge);
    const index runs = unsettled<N> ? most_merged_runs * most_merged_runs
                                    : divide_up(n_, sizes_.request(n_, nullptr).run);
    launch(larger(runs, may_take_rounds ? sizes_.blocks : 0),
           request_for(sizes_, n, audit_.balances));
    const auto merge = [&](auto from, auto to, bool is_last) {
      const auto step = step_for(sizes_, n, is_last);
      launch_kernel(
          merge_runs_kernel<Keys, typename tile_type::columns, std::remove_const_t<decltype(step)>>,
          starting_early(
              blocks_for(n, divide_up(merged, warp_threads), sort_tuning::merging_blocks)),
          gpu_.stream, work_.tile.keys, from, to, step, audit_);
      ++audit_.step;
    };
    if (sizes_.merge_steps(merged) == 2) merge(work_.home, work_.spare, false);
    merge(work_.spare, work_.home, true);
    undo_if_failed(n);
  }

  /// Allocates empty work lists and returns them, so that the caller's kernel can `add` pieces. At
  /// most `jobs` of those pieces may be short enough to fit a tile. `sort_listed` then sorts each
  /// piece.
  const sort_work<tile_type>& empty_lists(index jobs) {
    allocate_lists(jobs, n_ / work_.chunk_size);
    return work_;
  }
  void sort_listed() { launch(sizes_.blocks, sort_request{}); }

 private:
  void allocate_lists(index jobs, index whole_chunks) {
    const index segments = n_ / work_.tile.capacity;
    const index bins = n_ * sort_tuning::bins_per_tile / work_.tile.capacity;

    // Besides the whole ones, each segment may have one partial tile, chunk and group.
    const index table_bytes =
        bins * tables::bytes_per_bin(1, 1, 1) + segments * tables::padding +
        most_bins *
            (tables::bytes_per_bin(whole_chunks / sort_tuning::group_chunks + 1, whole_chunks,
                                   larger(n_ / work_.job_size, sizes_.blocks)));
    work_.most_segments = segments;
    allocate([&](auto take) {
      take(work_.counters, 1);
      take(work_.jobs, jobs + bins + segments);
      take(work_.segments, 2 * segments);
      take(work_.segment_of_chunk, whole_chunks + segments);
      take(work_.tables, table_bytes);
      take(work_.counted_bins, numeric_keys<Keys> ? 0 : n_);
    });
    clear_objects(work_.counters, 1, gpu_.stream);
  }

  /// Makes one allocation for the spare arrays, for the audit and for each array that `list_arrays`
  /// passes to `take`. The first pass measures the total, and the second sets the pointers.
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
      take(audit_.balances, merge_audit::most_steps);
      list_arrays(take);
      if (is_measuring) memory_ = scratch<char>(gpu_, used);
    }
  }

  /// Returns the longest array that is merged. One step of merging is always faster than
  /// the phases of a round, and two steps are faster while the GPU is not yet busy.
  static index most_to_merge(int tile) {
    const index in_one_step = index{tile} * most_merged_runs;
    const index in_two =
        current_card().multiprocessors * sort_tuning::merged_per_sm(numeric_keys<Keys>);
    return std::clamp(in_two, in_one_step + tile, in_one_step * most_merged_runs);
  }

  /// Sorts runs with a block for each, and merges them in pairs. The passes alternate between the
  /// two arrays, starting so that the last one writes to `home`.
  void sort_and_merge_pairs() {
    int passes = 0;
    while (divide_up(n_, index{1} << passes) > work_.tile.capacity) ++passes;
    auto run = static_cast<int>(divide_up(n_, index{rank_threads} << passes) * rank_threads);
    allocate([](auto /*take*/) {});
    launch(divide_up(n_, run), sort_request{n_, run, passes % 2 != 0, audit_.balances});
    for (; passes > 0; --passes, run *= 2, ++audit_.step) {
      const bool is_away = passes % 2 != 0;
      const index tiles = divide_up(2 * index{run}, paired_tile);
      launch_kernel(merge_pairs_kernel<Keys, key>,
                    starting_early(divide_up(n_, 2 * index{run}) * tiles), gpu_.stream,
                    work_.tile.keys, is_away ? work_.spare.keys : work_.home.keys,
                    is_away ? work_.home.keys : work_.spare.keys, static_cast<int>(n_), run,
                    static_cast<unsigned>(tiles), audit_);
    }
    undo_if_failed(n_);
  }

  /// Launches the kernel that undoes a merge which lost elements. Numeric keys cannot fail.
  template <extent N>
  void undo_if_failed([[maybe_unused]] N n) const {
    if constexpr (!numeric_keys<Keys>) {
      launch_kernel(undo_failed_merge_kernel<typename tile_type::columns, length_type<N>>,
                    starting_early(sort_tuning::undo_blocks), gpu_.stream, audit_, work_.spare,
                    work_.home, n);
    }
  }

  template <class Request>
  void launch(index block_count, const Request& request) const {
    launch_kernel(sort_kernel<tile_type, Request>,
                  starting_early_in_graph(work_.tile.shape_for(block_count)), gpu_.stream, work_,
                  request);
  }

  merge_audit audit_;
  gpu_executor gpu_;
  index n_;
  sort_sizes sizes_;
  sort_work<tile_type> work_;
  device_scratch<char> memory_;
};

}  // namespace dstl::detail
