// The lists in device memory that hold the remaining work of the GPU's sort.
//
// Elements move back and forth between the caller's array, called home, and a spare array. A range
// of positions, called a piece, means the same part of the result in both. A piece that fits a tile
// is a job for one block. A longer piece is a segment, which all blocks split together.
#pragma once

#include <dstl/primitive/sort/bins.hpp>
#include <dstl/simt/phases.hpp>

namespace dstl::detail {

enum class piece_kind : unsigned char {
  unsorted,
  settled,  ///< Needs no more sorting, only copying to the home array.
  sample    ///< A sample of keys without values, which is sorted where it is.
};

struct sort_piece {
  index begin;
  index size : 48;
  bool is_away : 8;  ///< Whether the elements are in the spare array.
  piece_kind kind : 8;
};

/// How a segment's keys are assigned to bins, or what the `move` phase does instead of splitting.
enum class split_method : unsigned char {
  linear,     ///< Bins of equal width.
  exact,      ///< Linear bins, with one bin for each value.
  splitters,  ///< Bins that are bounded by keys from a sorted sample.
  fill,       ///< The keys are rewritten from the counts of exact bins.
  copy,       ///< The segment is finished, but must be copied to the home array.
  nothing     ///< The segment is finished, and is already in the home array.
};

/// A segment, and the plan that `choose_bins` made for splitting it.
template <class Keys>
struct sort_segment {
  sort_piece piece;
  split_method method;
  int bins;
  /// The distance between splitters in the sorted sample.
  int sample_step;
  index chunks;
  index first_chunk;
  index tables;  ///< The byte offset of the segment's `bin_tables`.
  linear_bins<Keys> linear;
};

/// What presorted.hpp has found out about the input.
struct key_directions {
  unsigned falls;
  unsigned rises;
  unsigned is_sorted;
};

/// The state that all blocks share, most of which is the lengths of the lists. It must be zero
/// before the sort starts.
struct sort_counters {
  phase_state phases;
  alignas(128) unsigned long long jobs;
  unsigned long long segments[2];
  unsigned long long chunks;
  unsigned long long table_bytes;
  int rounds;  ///< The number of rounds that have ended.
  key_directions directions;
};

/// The tables that a segment keeps, with a column for each bin. A stable sort adds up the counts by
/// tile, by chunk and by group of chunks, so that a tile finds its place by reading a few rows and
/// never waits for another tile.
template <class Keys>
struct bin_tables {
  using key = typename Keys::key;

  key* splitters;
  /// Each bin's count, which `place_bins` replaces with the position where the bin starts.
  unsigned long long* starts;

  // Only a stable sort has the remaining tables, which have a row for each group, chunk or tile.

  /// Each group's counts, and later the sums over the earlier groups.
  unsigned long long* before_group;
  unsigned* chunk_counts;
  std::uint16_t* before_tile;  ///< The sums over the earlier tiles of the same chunk.

  __device__ bin_tables(void* memory, index bins, index groups, index chunks)
      : splitters(static_cast<key*>(memory)),
        starts(static_cast<unsigned long long*>(memory) + divide_up(bins * size_of<key>, 8)),
        before_group(starts + bins),
        chunk_counts(reinterpret_cast<unsigned*>(before_group + groups * bins)),
        before_tile(reinterpret_cast<std::uint16_t*>(chunk_counts + chunks * bins)) {}

  /// Alignment adds at most this many bytes to a segment's tables.
  static constexpr index padding = 2 * pack_bytes;
  DSTL_FN static index bytes_per_bin(index groups, index chunks, index tiles) {
    return size_of<key> + 8 + (Keys::is_stable ? 8 * groups + 4 * chunks + 2 * tiles : 0);
  }
};

/// Everything that the sort's kernel needs: the arrays, the task sizes and the lists.
template <class Tile>
struct sort_work {
  using key = typename Tile::key;
  using columns = typename Tile::columns;
  using segment = sort_segment<typename Tile::keys_type>;

  Tile tile;
  columns home;
  columns spare;
  /// The range of positions that must end up sorted. Other elements need only be on the correct
  /// side of it.
  index wanted_begin;
  index wanted_end;
  /// The number of keys that a block counts in one task. It is a multiple of `job_size`.
  int chunk_size;
  /// The preferred size of a tile or job. It may be below the capacity, so that all blocks have
  /// work.
  int job_size;

  sort_counters* counters;
  sort_piece* jobs;
  /// Two lists of `most_segments` each: the segments that this round splits, and the segments that
  /// it leaves for the next round.
  segment* segments;
  index most_segments;
  index* segment_of_chunk;
  char* tables;
  /// With a user's comparison, the bin in which each key was counted. Comparing again might return
  /// a different bin.
  std::uint16_t* counted_bins;

  [[nodiscard]] __device__ columns side(bool is_away) const {
    return {is_away ? spare.keys : home.keys, is_away ? spare.values : home.values};
  }
  [[nodiscard]] __device__ segment* list(int number) const {
    return segments + number * most_segments;
  }
  /// Returns the number of `move` tasks for each chunk. A stable sort has one for each tile, so
  /// that neighbouring parts of a bin are written at about the same time.
  [[nodiscard]] __device__ int moves_per_chunk() const {
    return Tile::keys_type::is_stable ? chunk_size / job_size : 1;
  }

  [[nodiscard]] __device__ bin_tables<typename Tile::keys_type> tables_of(
      const segment& one) const {
    return {tables + one.tables, one.bins, divide_up(one.chunks, sort_tuning::group_chunks),
            one.chunks};
  }

  /// Returns where a segment's sample is stored: in the other array, at the positions that the
  /// segment's elements will later move to.
  [[nodiscard]] __device__ key* sample_of(const sort_piece& piece) const {
    return side(!piece.is_away).keys + piece.begin;
  }

  /// Lists a piece as a job or as a segment, unless it is already settled in the home array.
  __device__ void add(const sort_piece& piece, int list_number = 0) const {
    if (piece.kind == piece_kind::settled && !piece.is_away) return;
    if (piece.size > tile.capacity) {
      list(list_number)[atomicAdd(&counters->segments[list_number], 1)].piece = piece;
    } else {
      jobs[atomicAdd(&counters->jobs, 1)] = piece;
    }
  }
};

}  // namespace dstl::detail
