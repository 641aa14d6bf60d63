// The tuning constants of the sorts. kernel.hpp explains rounds, segments, bins and jobs.
#pragma once

#include <dstl/utility/integer.hpp>

namespace dstl::detail {

struct sort_tuning {
  /// With two blocks on a multiprocessor, one works while the other waits for memory.
  static constexpr int blocks_per_sm = 2;
  /// Elements of more bytes than this are sorted by position, and then moved once.
  static constexpr index largest_element = 64;
  /// The sort gives up after this many rounds. A round cuts a segment into at least four bins, so
  /// only an inconsistent comparison, which might cut off a few keys each time, gets this far.
  static constexpr int most_rounds = 48;

  /// A segment has at most this many bins for each tile of its keys. This bounds the work lists.
  static constexpr int bins_per_tile = 16;
  /// With this many tiles in a chunk, a count of the keys in its earlier tiles fits 16 bits.
  static constexpr int most_chunk_tiles = 8;
  /// A stable sort adds up its counts for groups of this many chunks. Larger groups leave fewer
  /// rows for `place_bins` to add up, but more for each tile to read.
  static constexpr int group_chunks = 16;
  /// The fewest keys in a task. Below this, a task's fixed cost outweighs the gain from using more
  /// blocks.
  static constexpr index least_task = 2048;
  /// With this many chunks for each block, few blocks are idle while the last chunks finish.
  static constexpr index chunks_per_block = 4;
  /// When there are many jobs, a task holds several, so that a block can prefetch its next job.
  DSTL_FN static constexpr int jobs_per_task(index jobs, index blocks) {
    return jobs > blocks * 32 ? 4 : 1;
  }

  /// The keys that each thread draws to test linear bins. More give a better estimate, but each is
  /// a random read.
  static constexpr int samples_per_thread = 2;
  /// The number of equal cells in which that sample is counted. More cells show finer skew, but
  /// hold fewer keys each.
  static constexpr int sample_cells = 256;
  /// Linear bins are used up to this `crowding`. They are cheaper to apply than splitters, but
  /// crowded keys need more of them.
  static constexpr float most_crowding = 3;
  /// Linear bins reach past each end of the sample by its span divided by this, which is eight of
  /// the gaps between sampled keys. With four gaps, some end bin of a large sort would overflow and
  /// cost another round.
  static constexpr int margins_in_span = 128;
  /// The most keys that are sampled for each splitter. More give more even bins, but take longer to
  /// sort.
  static constexpr int samples_per_splitter = 16;
  /// Comparing a key with this many others costs about as much as one pass of a radix sort.
  static constexpr int comparisons_per_digit = 16;

  /// Two steps of merge_runs.hpp beat a round up to this many keys for each multiprocessor, while
  /// the GPU is not yet busy. The limit is higher where a round would have to sort a sample.
  DSTL_FN static constexpr index merged_per_sm(bool is_numeric) { return is_numeric ? 2048 : 3072; }
  /// If only the device knows the length, this many blocks of merge_runs.hpp fill a multiprocessor.
  static constexpr int merging_blocks = 8;
  /// merge_pairs.hpp is used above this many keys for each multiprocessor. It makes fewer
  /// comparisons than merge_runs.hpp, but takes more launches.
  static constexpr int paired_per_sm = 1024;
  /// From this many 16-bit floats for each multiprocessor, counting them repays adding up the
  /// counts.
  static constexpr index counted_per_sm = 1 << 15;
  /// The keys for each thread in merge_pairs.hpp. A little over a power of two makes the last tile
  /// of a short run nearly full.
  static constexpr int paired_items = 17;
  /// The kernel that undoes a failed merge seldom has work, and a few blocks start and end sooner
  /// than many.
  static constexpr index undo_blocks = 16;

  /// One thread's stable sort sorts tiles of this length by insertion, which takes quadratic time
  /// but needs no rotations.
  static constexpr index serial_tile = 16;
  /// Up to this many elements, one thread sorts faster than it partitions. That covers a 3 by 3
  /// window, and the code of a sorting network grows quickly with its length.
  static constexpr index serial_few = 9;
  /// Above this length one thread uses heapsort, which makes fewer comparisons than merge exchange
  /// but lets the lanes of a warp diverge.
  static constexpr index most_exchanged = 256;
  /// The CPU's merge sort uses insertion up to this length, trading more comparisons for fewer
  /// merges.
  static constexpr index most_by_insertion = 24;
};

}  // namespace dstl::detail
