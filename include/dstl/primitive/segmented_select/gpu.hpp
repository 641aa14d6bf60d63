// Selects the least elements of many segments on the GPU, in one read and with no wait.
//
// A thread, a warp or a block takes each segment. A segment that would keep one team busy for too
// long is cut into pieces. A team selects from each piece, and a second kernel then selects from
// the pieces' results.
#pragma once

#include <dstl/primitive/segmented_select/in_registers.hpp>
#include <dstl/primitive/segmented_select/pieces.hpp>
#include <dstl/primitive/segmented_select/serial.hpp>
#include <dstl/primitive/select_in_team.hpp>

namespace dstl::detail {

/// The least elements of each piece, and their positions in its segment.
template <class T>
struct piece_results {
  T* elements;
  index* positions;
};

/// The jobs of the first kernel: one for each window, and then one for each segment. `run(job,
/// select)` calls `select(size, first, store)` if the job has work to do.
template <class Segments, class Rows>
struct first_selections {
  using in = segment_iterator_of<Segments>;

  segment_cuts<Segments> cuts;
  index shortest;  ///< Single threads have taken the shorter segments.
  Rows rows;
  piece_results<value_of<in>> results;

  template <class Select>
  __device__ void run(index job, const Select& select) const {
    const bool is_piece = job < cuts.windows;
    const auto all = is_piece ? cuts.pieces_around(job) : cuts.pieces_of(job - cuts.windows);
    if (is_piece != all.is_cut()) return;
    const segment<in> whole = segment_at(cuts.segments, all.segment);
    if (shortest > whole.size) return;
    const auto part = is_piece ? cuts.part_of(all, job) : pair<index, index>(0, whole.size);
    const index from = part.first;
    select(part.second - from, whole.first + from, [&](int rank, int position) {
      if (!is_piece) return rows.store(all.segment, rank, whole.first, position);
      assign(results.elements[job * rows.width + rank], whole.first[from + position]);
      results.positions[job * rows.width + rank] = from + position;
    });
  }
};

/// The jobs of the second kernel, one for each window. The job of a segment's first piece selects
/// from the results of all its pieces, in which equal elements are still in their original order.
template <class Segments, class Rows>
struct final_selections {
  segment_cuts<Segments> cuts;
  Rows rows;
  piece_results<value_of<segment_iterator_of<Segments>>> results;

  template <class Select>
  __device__ void run(index job, const Select& select) const {
    const auto all = cuts.pieces_around(job);
    if (!all.is_cut() || job != all.first) return;
    const index start = job * rows.width;
    select((all.last - all.first) * rows.width, results.elements + start,
           [&](int rank, int position) {
             rows.store(all.segment, rank, segment_at(cuts.segments, all.segment).first,
                        results.positions[start + position]);
           });
  }
};

/// The teams of the selection kernel, and their shared memory.
template <int Threads, class T, class Less>
struct selecting_teams : teams_of<Threads> {
  static constexpr int bytes =
      Threads == warp_threads ? select_tuning::bytes_for_warp : select_tuning::bytes_for_block;
  using selection = team_selection<typename teams_of<Threads>::team, T, Less, bytes>;
};

template <class Teams, class Jobs, class Less>
__global__ void __launch_bounds__(block_threads, resident_blocks(select_tuning::blocks_per_sm))
    select_in_segments_kernel(index count, Jobs jobs, int wanted, Less less) {
  wait_for_earlier_kernel();
  using team = typename Teams::team;
  auto* memory = shared_array<char, Teams::bytes * Teams::in_block, this_kernel<Teams, Jobs, Less>,
                              pack_bytes>();
  typename Teams::selection least(memory + Teams::own() * Teams::bytes, wanted, less);
  for (index job = Teams::first_job(); job < count; job += Teams::in_grid()) {
    jobs.run(job, [&](index size, const auto& first, const auto& store) {
      least.find(static_cast<int>(size), first);
      for (int rank = team::rank(); rank < wanted; rank += team::size())
        store(rank, least.position(rank));
      team::sync();
    });
  }
}

template <class Teams, class Jobs, class Less>
void launch_selections(gpu_executor gpu, index count, const Jobs& jobs, const Less& less) {
  launch_kernel(select_in_segments_kernel<Teams, Jobs, Less>,
                starting_early(Teams::blocks_for(count)), gpu.stream, count, jobs,
                static_cast<int>(jobs.rows.width), less);
}

/// Fills the rows of the segments that have at least `shortest` elements, with `Teams`.
template <class Teams, class Segments, class Rows, class Less>
void select_with(gpu_executor gpu, index count, const Segments& segments, index shortest,
                 const Rows& rows, const Less& less) {
  using element = value_of<segment_iterator_of<Segments>>;
  const auto cuts = Teams::cut(count, segments,
                               select_tuning::shortest_piece(rows.width, Teams::team::fixed_size));
  const index windows = cuts.windows;
  const auto elements = scratch<element>(gpu, windows * rows.width);
  const auto places = scratch<index>(gpu, windows * rows.width);
  const piece_results<element> results{elements.data(), places.data()};
  detail::launch_selections<Teams>(
      gpu, windows + count, first_selections<Segments, Rows>{cuts, shortest, rows, results}, less);
  if (windows > 0) {
    detail::launch_selections<selecting_teams<block_threads, element, Less>>(
        gpu, windows, final_selections<Segments, Rows>{cuts, rows, results}, less);
  }
}

/// Lets single threads take the segments that suit them. Returns the length of the shortest segment
/// that they leave.
template <class Segments, class Rows, class Less>
index select_with_threads(gpu_executor gpu, index count, const Segments& segments, const Rows& rows,
                          const Less& less) {
  const index average = elements_in_segments(count, segments) / count;
  bool is_across = false;
  if constexpr (regular_segments<Segments>) is_across = detail::are_interleaved(count, segments);
  if (rows.width > select_tuning::most_in_registers ||
      !select_tuning::prefers_threads(average, count / current_card().multiprocessors, is_across))
    return 0;
  const index longest = select_tuning::longest_for_thread(average);
  launch_kernel(select_in_registers_kernel<Segments, Rows, Less>, divide_up(count, block_threads),
                gpu.stream, count, segments, longest, rows, less);
  return longest + 1;
}

/// Chooses the teams by the average length of a segment. Returns false, and does nothing, if the
/// rows are too wide for shared memory.
template <class Segments, class Rows, class Less>
bool select_with_teams(gpu_executor gpu, index count, const Segments& segments, const Rows& rows,
                       const Less& less) {
  using element = value_of<segment_iterator_of<Segments>>;
  using warps = selecting_teams<warp_threads, element, Less>;
  using blocks = selecting_teams<block_threads, element, Less>;
  if (!blocks::selection::fits(rows.width)) return false;
  const index average = elements_in_segments(count, segments) / count;
  const index shortest = detail::select_with_threads(gpu, count, segments, rows, less);
  if (shortest > longest_segment(segments)) return true;
  if (warps::selection::fits(rows.width) &&
      select_tuning::prefers_warps(average, count / current_card().multiprocessors)) {
    detail::select_with<warps>(gpu, count, segments, shortest, rows, less);
  } else {
    detail::select_with<blocks>(gpu, count, segments, shortest, rows, less);
  }
  return true;
}

template <class Segments, class Rows, class Less>
bool select_in_segments([[maybe_unused]] gpu_executor gpu, [[maybe_unused]] index count,
                        [[maybe_unused]] const Segments& segments,
                        [[maybe_unused]] const Rows& rows, [[maybe_unused]] const Less& less) {
  if constexpr (size_of<value_of<segment_iterator_of<Segments>>> <= select_tuning::widest_in_team) {
    return detail::select_with_teams(gpu, count, segments, rows, less);
  } else {
    return false;
  }
}

}  // namespace dstl::detail
