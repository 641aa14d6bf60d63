// Selects the least elements of many segments on the GPU, in one read and with no wait.
//
// A thread, a warp or a block takes each segment. A segment that would keep one team busy for too
// long is cut into pieces. A team selects from each piece, and a second kernel then selects from
// the pieces' results.
#pragma once

#include <dstl/primitive/segmented_select/serial.hpp>
#include <dstl/primitive/select_in_team.hpp>

namespace dstl::detail {

/// Cuts long segments into pieces, without knowing their lengths on the host. The elements of all
/// segments, end to end, are divided into windows of one length. If two or more whole windows lie
/// in a segment, each is a piece, and the outer two also take the segment's ends.
template <class Segments>
struct segment_cuts {
  Segments segments;
  index count;
  divisor window;

  /// The windows `[first, last)` that are the pieces of a segment. There are none if it is not cut.
  struct pieces {
    index segment;
    index first;
    index last;
  };

  [[nodiscard]] __device__ pieces pieces_of(index s) const {
    const index start = segment_start(segments, s);
    const index first = window.divide(start + window.value() - 1).quotient;
    const index last = window.divide(segment_start(segments, s + 1)).quotient;
    return {s, first, last - first >= 2 ? last : first};
  }

  /// Returns the pieces of which window `w` is one, or none.
  [[nodiscard]] __device__ pieces pieces_around(index w) const {
    const index s = segment_holding(segments, count, w * window.value());
    const pieces all = pieces_of(smaller(s, count - 1));
    return w >= all.first && all.last > w ? all : pieces{};
  }
};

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
  index windows;
  index shortest;  ///< Single threads have taken the shorter segments.
  Rows rows;
  piece_results<value_of<in>> results;

  template <class Select>
  __device__ void run(index job, const Select& select) const {
    const bool is_piece = job < windows;
    const auto all = is_piece ? cuts.pieces_around(job) : cuts.pieces_of(job - windows);
    if (is_piece != (all.last > all.first)) return;
    const segment<in> whole = segment_at(cuts.segments, all.segment);
    if (shortest > whole.size) return;
    const index at = job * cuts.window.value() - segment_start(cuts.segments, all.segment);
    const index from = is_piece && job > all.first ? at : 0;
    const index to = is_piece && all.last > job + 1 ? at + cuts.window.value() : whole.size;
    select(to - from, whole.first + from, [&](int rank, int position) {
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
    if (all.last == all.first || job != all.first) return;
    const index start = job * rows.width;
    select((all.last - all.first) * rows.width, results.elements + start,
           [&](int rank, int position) {
             rows.store(all.segment, rank, segment_at(cuts.segments, all.segment).first,
                        results.positions[start + position]);
           });
  }
};

/// How a block of the selection kernel is divided into teams of `Threads` threads.
template <int Threads, class T, class Less>
struct selecting_teams {
  using team = std::conditional_t<Threads == warp_threads, warp_team<Threads>, block_team<Threads>>;
  using selection = team_selection<team, T, Less>;
  static constexpr int threads = Threads;
  static constexpr int in_block = block_threads / Threads;
  static constexpr int room =
      (in_block > 1 ? select_tuning::bytes_for_warp : select_tuning::bytes_for_block) /
      static_cast<int>(sizeof(typename selection::key));

  static bool fit(index wanted) { return selection::fits(wanted, Threads, room); }
};

template <class Teams, class Jobs, class Less>
__global__ void __launch_bounds__(block_threads, resident_blocks(select_tuning::blocks_per_sm))
    select_in_segments_kernel(index count, Jobs jobs, int wanted, Less less) {
  using team = typename Teams::team;
  using selection = typename Teams::selection;
  const int own = thread_id() / Teams::threads;
  auto* cells = shared_array<typename selection::key, Teams::room * Teams::in_block,
                             this_kernel<Teams, Jobs, Less>, pack_bytes>();
  selection least(cells + own * Teams::room, Teams::room, wanted, less);
  for (index job = index{blockIdx.x} * Teams::in_block + own; job < count;
       job += index{gridDim.x} * Teams::in_block) {
    jobs.run(job, [&](index size, const auto& first, const auto& store) {
      least.find(static_cast<int>(size), first);
      for (int rank = team::rank(); rank < wanted; rank += Teams::threads)
        store(rank, least.position(rank));
      team::sync();
    });
  }
}

template <class Teams, class Jobs, class Less>
void launch_selections(gpu_executor gpu, index count, const Jobs& jobs, const Less& less) {
  launch_kernel(select_in_segments_kernel<Teams, Jobs, Less>,
                smaller(divide_up(count, Teams::in_block), largest_grid), gpu.stream, count, jobs,
                static_cast<int>(jobs.rows.width), less);
}

/// Fills the rows of the segments that have at least `shortest` elements, with `Teams`.
template <class Teams, class Segments, class Rows, class Less>
void select_with(gpu_executor gpu, index count, const Segments& segments, index shortest,
                 const Rows& rows, const Less& less) {
  using element = value_of<segment_iterator_of<Segments>>;
  const index total = elements_in_segments(count, segments);
  const index teams =
      current_card().multiprocessors * select_tuning::blocks_per_sm * Teams::in_block;
  const index window = select_tuning::window_for(total / teams, rows.width, Teams::threads);
  const index windows = 2 * window > longest_segment(segments) ? 0 : total / window;
  const auto elements = scratch<element>(gpu, windows * rows.width);
  const auto places = scratch<index>(gpu, windows * rows.width);
  const segment_cuts<Segments> cuts{segments, count, divisor(window)};
  const piece_results<element> results{elements.data(), places.data()};
  detail::launch_selections<Teams>(
      gpu, windows + count,
      first_selections<Segments, Rows>{cuts, windows, shortest, rows, results}, less);
  if (windows > 0) {
    detail::launch_selections<selecting_teams<block_threads, element, Less>>(
        gpu, windows, final_selections<Segments, Rows>{cuts, rows, results}, less);
  }
}

/// Chooses the teams by the average length of a segment. Returns false, and does nothing, if the
/// rows are too wide for shared memory.
template <class Segments, class Rows, class Less>
bool select_with_teams(gpu_executor gpu, index count, const Segments& segments, const Rows& rows,
                       const Less& less) {
  using element = value_of<segment_iterator_of<Segments>>;
  using warps = selecting_teams<warp_threads, element, Less>;
  using blocks = selecting_teams<block_threads, element, Less>;
  if (!blocks::fit(rows.width)) return false;
  const index average = elements_in_segments(count, segments) / count;
  index shortest = 0;
  if (average <= select_tuning::longest_for_thread) {
    shortest = select_tuning::longest_for_thread + 1;
    detail::for_each_index(
        gpu, count, select_by_thread<Segments, Rows, Less>{segments, rows, less, shortest - 1});
    if (shortest > longest_segment(segments)) return true;
  }
  if (warps::fit(rows.width) &&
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
