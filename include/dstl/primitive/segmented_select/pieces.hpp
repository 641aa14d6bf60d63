// Shares segments among the warps or blocks of a kernel, and cuts the long ones into pieces.
#pragma once

#include <dstl/primitive/segments.hpp>
#include <dstl/primitive/select/tile.hpp>

namespace dstl::detail {

/// Cuts long segments into pieces, without knowing their lengths on the host. The elements of all
/// segments, end to end, are divided into windows of one length. If two or more whole windows lie
/// in a segment, each is a piece, and the outer two also take the segment's ends.
template <class Segments>
struct segment_cuts {
  Segments segments;
  index count;
  divisor window;
  index windows;  ///< It is 0 if no segment can be long enough to be cut.

  /// The windows `[first, last)` that are the pieces of a segment.
  struct pieces {
    index segment;
    index first;
    index last;

    [[nodiscard]] __device__ bool is_cut() const { return last > first; }
  };

  [[nodiscard]] __device__ pieces pieces_of(index s) const {
    if (windows == 0) return {s, 0, 0};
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

  /// Returns where piece `w` begins and ends within its segment.
  [[nodiscard]] __device__ pair<index, index> part_of(const pieces& all, index w) const {
    const index at = w * window.value() - segment_start(segments, all.segment);
    return {w > all.first ? at : 0,
            all.last > w + 1 ? at + window.value() : segment_at(segments, all.segment).size};
  }
};

/// Divides each block of a kernel into teams of `Threads` threads, which take jobs in turn.
template <int Threads>
struct teams_of {
  using team = std::conditional_t<Threads == warp_threads, warp_team<Threads>, block_team<Threads>>;
  static constexpr int in_block = block_threads / Threads;

  __device__ static int own() { return in_block > 1 ? warp_id() : 0; }
  __device__ static index first_job() { return index{blockIdx.x} * in_block + own(); }
  __device__ static index in_grid() { return index{gridDim.x} * in_block; }

  static index blocks_for(index jobs) { return smaller(divide_up(jobs, in_block), largest_grid); }

  /// Cuts any segment that is much more than one team's share of the work. No piece is shorter
  /// than `shortest`.
  template <class Segments>
  static segment_cuts<Segments> cut(index count, const Segments& segments, index shortest) {
    const index total = elements_in_segments(count, segments);
    const index teams = current_card().multiprocessors * select_tuning::blocks_per_sm * in_block;
    const index window = select_tuning::window_for(larger(total / teams, shortest));
    return {segments, count, divisor(window),
            2 * window > longest_segment(segments) ? 0 : total / window};
  }
};

}  // namespace dstl::detail
