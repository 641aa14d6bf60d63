// The work that the GPU's sort has yet to do, as lists in device memory.
//
// Elements pass between their home and a spare array, and have the same positions in both. A piece
// that fits a tile is a job for one block. A longer one is a segment, which all blocks split.
#pragma once

#include <dstl/primitive/sort/bins.hpp>
#include <dstl/simt/phases.hpp>

namespace dstl::detail {

enum class piece_kind : unsigned char {
  unsorted,
  settled,  ///< It needs only to go home.
  sample    ///< Keys alone, to be sorted where they are.
};

struct sort_piece {
  index begin;
  index size : 48;
  bool is_away : 8;  ///< In the spare array.
  piece_kind kind : 8;
};

/// How a segment's keys find their bins, and what is then done with them.
enum class split_method : unsigned char {
  linear,
  exact,  ///< Linear, with a bin for each value.
  splitters,
  fill,  ///< The counts of exact bins say everything.
  copy,
  nothing
};

template <class Keys>
struct sort_segment {
  sort_piece piece;
  split_method method;
  int bins;
  int sample_step;
  index chunks;
  index first_chunk;
  index tables;  ///< The offset of its `bin_tables`.
  linear_bins<Keys> linear;
};

/// Zero before the sort starts. Most are the lengths of lists.
struct sort_counters {
  phase_state phases;
  alignas(128) unsigned long long jobs;
  unsigned long long segments[2];
  unsigned long long chunks;
  unsigned long long table_bytes;
  int rounds;  ///< How many have ended.
};

/// What a segment records for each of its bins. Counts are added up at every level, so that a tile
/// of a stable sort finds its place from a few rows and waits for no other tile.
template <class Keys>
struct bin_tables {
  using key = typename Keys::key;

  key* splitters;
  unsigned long long* starts;  ///< At first the counts.
  /// The rest is for a stable sort, and has a row for each group, chunk or tile.
  unsigned long long* before_group;  ///< At first the counts.
  unsigned* chunk_counts;
  std::uint16_t* before_tile;  ///< Within its chunk.

  __device__ bin_tables(void* memory, index bins, index groups, index chunks)
      : splitters(static_cast<key*>(memory)),
        starts(static_cast<unsigned long long*>(memory) + divide_up(bins * size_of<key>, 8)),
        before_group(starts + bins),
        chunk_counts(reinterpret_cast<unsigned*>(before_group + groups * bins)),
        before_tile(reinterpret_cast<std::uint16_t*>(chunk_counts + chunks * bins)) {}

  /// A segment takes up to `padding` more in all.
  static constexpr index padding = 2 * pack_bytes;
  DSTL_FN static index bytes_per_bin(index groups, index chunks, index tiles) {
    return size_of<key> + 8 + (Keys::is_stable ? 8 * groups + 4 * chunks + 2 * tiles : 0);
  }
};

template <class Tile>
struct sort_work {
  using key = typename Tile::key;
  using columns = typename Tile::columns;
  using segment = sort_segment<typename Tile::keys_type>;

  Tile tile;
  columns home;
  columns spare;
  /// The positions that must end up sorted. Others need only be on the right side of them.
  index wanted_begin;
  index wanted_end;
  int chunk_size;  ///< What a block counts in one task: a whole number of `job_size`.
  int job_size;    ///< What a tile or a job should hold, so that all blocks have some.

  sort_counters* counters;
  sort_piece* jobs;
  /// Two lists: those being split, and the pieces that they leave.
  segment* segments;
  index most_segments;
  index* segment_of_chunk;
  char* tables;
  /// Under a comparison, the bin that each key was counted in. Asking again might give another.
  std::uint16_t* counted_bins;

  [[nodiscard]] __device__ columns side(bool is_away) const {
    return {is_away ? spare.keys : home.keys, is_away ? spare.values : home.values};
  }
  [[nodiscard]] __device__ segment* list(int number) const {
    return segments + number * most_segments;
  }
  /// A stable sort moves a tile at a time, so that neighbours are written together.
  [[nodiscard]] __device__ int moves_per_chunk() const {
    return Tile::keys_type::is_stable ? chunk_size / job_size : 1;
  }

  [[nodiscard]] __device__ bin_tables<typename Tile::keys_type> tables_of(
      const segment& one) const {
    return {tables + one.tables, one.bins, divide_up(one.chunks, sort_tuning::group_chunks),
            one.chunks};
  }

  /// A segment's sample lies in the room that its elements will move to.
  [[nodiscard]] __device__ key* sample_of(const sort_piece& piece) const {
    return side(!piece.is_away).keys + piece.begin;
  }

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
