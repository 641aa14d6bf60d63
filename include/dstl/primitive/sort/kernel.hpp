// The kernel of the GPU's sort. It splits the keys into ordered bins, again and again, until each
// bin is small enough for one block to sort in shared memory.
//
//   tile      as many elements as one block holds in shared memory
//   job       a range that fits a tile, which one block sorts
//   segment   a longer range, which all blocks split into up to 512 bins
//   chunk     the tiles of a segment that one block counts in one task
//
// The kernel repeats a round of five phases until no segment is left:
//
//   choose_bins   samples each segment and chooses its bins (plan.hpp)
//   jobs          sorts the samples, and the jobs that the last round left (block_*.hpp)
//   count         counts each chunk's keys by bin (chunk.hpp)
//   place_bins    finds where each bin starts, and lists the next jobs and segments (plan.hpp)
//   move          moves the elements to their bins in the other array (chunk.hpp)
//
// Blocks take their tasks from a `task_queue`, which starts a phase only after the previous one has
// finished. Two rounds are enough for 2^30 keys of any width.
#pragma once

#include <dstl/primitive/sort/audit.hpp>
#include <dstl/primitive/sort/block_merge.hpp>
#include <dstl/primitive/sort/block_numbers.hpp>
#include <dstl/primitive/sort/chunk.hpp>
#include <dstl/primitive/sort/plan.hpp>
#include <dstl/primitive/sort/sizes.hpp>

namespace dstl::detail {

/// The phases of a round in order, between `start` and `leave`. The `kind` of a `phase` is twice
/// its step, plus the number (0 or 1) of the segment list that the round uses.
enum class sort_step : unsigned char { start, choose_bins, jobs, count, place_bins, move, leave };

/// Returns the next phase that has tasks, after the phase of kind `ended`, and empties the lists
/// that are finished with. The sort is over when a round has no chunk to count.
template <class Tile>
__device__ phase next_sort_phase(const sort_work<Tile>& work, index first_size, int ended) {
  using enum sort_step;
  volatile sort_counters& lengths = *work.counters;
  auto step = static_cast<sort_step>(ended / 2);
  int list = ended % 2;
  if (step == start && first_size > 0 && lengths.directions.is_sorted == 0)
    work.add({0, first_size, false, piece_kind::unsorted});
  for (;;) {
    if (step == jobs) lengths.jobs = 0;
    if (step == move) {
      lengths.segments[list] = 0;
      lengths.chunks = 0;
      lengths.table_bytes = 0;
      lengths.rounds = lengths.rounds + 1;
      list = 1 - list;
    }
    step = step == move ? choose_bins : static_cast<sort_step>(static_cast<int>(step) + 1);
    auto tasks = static_cast<index>(step == jobs                    ? lengths.jobs
                                    : step == count || step == move ? lengths.chunks
                                                                    : lengths.segments[list]);
    if (step == move) tasks *= work.moves_per_chunk();
    if (step == jobs) tasks = divide_up(tasks, sort_tuning::jobs_per_task(tasks, gridDim.x));
    if (tasks > 0) return {2 * static_cast<int>(step) + list, tasks};
    if (step == count) return {2 * static_cast<int>(leave), phase::endless};
  }
}

/// Runs task `number` of the `jobs` phase, which sorts or copies one or more jobs.
template <class Tile>
__device__ void run_jobs(const sort_work<Tile>& work, const sort_request& request, index number) {
  const bool is_listed = request.run == 0;
  const index jobs = is_listed ? static_cast<index>(work.counters->jobs) : gridDim.x;
  const int each = is_listed ? sort_tuning::jobs_per_task(jobs, gridDim.x) : 1;
  const index end = smaller((number + 1) * each, jobs);
  for (index j = number * each; j < end; ++j) {
    const sort_piece job =
        is_listed
            ? work.jobs[j]
            : sort_piece{j * request.run, smaller(request.run, request.size - j * request.run),
                         false, piece_kind::unsorted};
    const auto size = static_cast<int>(job.size);
    auto from = work.side(job.is_away) + job.begin;
    auto to = work.side(request.leaves_runs_away) + job.begin;
    if (job.kind == piece_kind::sample) to = from = {from.keys, nullptr};
    if (from.values != nullptr) prefetch_lines(from.values, size);
    if (j + 1 < end) {
      const sort_piece next = work.jobs[j + 1];
      prefetch_lines(work.side(next.is_away).keys + next.begin, static_cast<int>(next.size));
    }
    if (job.kind == piece_kind::settled) {
      Tile::copy(from, to, size);
    } else {
      sort_in_block(work.tile, from, to, size);
    }
    __syncthreads();
  }
}

template <class Tile, class Request>
__global__ void __launch_bounds__(rank_threads, resident_blocks(sort_tuning::blocks_per_sm))
    sort_kernel(sort_work<Tile> work, Request given) {
  wait_for_earlier_kernel();
  using enum sort_step;
  const sort_request& request = detail::settled(given);
  const task_queue<this_kernel<Tile>> queue(
      request.run == 0 && work.counters != nullptr ? &work.counters->phases : nullptr);
  if constexpr (!numeric_keys<typename Tile::keys_type>) {
    if (request.balances != nullptr && blockIdx.x == 0 && thread_id() < merge_audit::most_steps)
      request.balances[threadIdx.x] = 0;
  }
  if constexpr (unsettled<Request>) {
    if (request.size <= 1 || (request.run > 0 && index{blockIdx.x} * request.run >= request.size))
      return;
    work.job_size = given.sizes.job_size(request.size);
    work.chunk_size = given.sizes.chunk_size(request.size);
  }
  const auto after = [&](int ended) { return next_sort_phase(work, request.size, ended); };
  do {
    const task own =
        request.run == 0 ? queue.next(after) : task{2 * static_cast<int>(jobs), blockIdx.x};
    const int list = own.kind % 2;
    switch (static_cast<sort_step>(own.kind / 2)) {
      case choose_bins:
        detail::choose_bins(work, list, own.number);
        break;
      case jobs:
        run_jobs(work, request, own.number);
        break;
      case count:
        sort_chunk<Tile>(work, list, own.number, 1).count();
        break;
      case place_bins:
        detail::place_bins(work, list, own.number);
        break;
      case move:
        sort_chunk<Tile>(work, list, own.number, work.moves_per_chunk()).move();
        break;
      default:
        return;
    }
  } while (request.run == 0);
}

}  // namespace dstl::detail
