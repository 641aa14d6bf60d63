// The tuning constants of the select_*.hpp headers and of segmented_select.hpp.
#pragma once

#include <dstl/utility/integer.hpp>

namespace dstl::detail {

struct select_tuning {
  /// A selection by random pivots gives up after this many rounds. It needs about `3 * ln(n)`, so
  /// only an inconsistent comparison gets this far, and that would otherwise take quadratic time.
  static constexpr index most_rounds = 160;
  /// The size of the sample from which `select_nth` takes two bounds on the GPU. A larger sample
  /// gives closer bounds, but takes longer to sort.
  static constexpr index samples = 65536;
  /// How far each bound is from the wanted rank in that sample: four standard deviations.
  static constexpr index margin = 512;

  /// `select_few` finds at most this many elements. Its single block has more to read for each one.
  static constexpr int most_few = 256;
  /// Elements of more bytes than this would not fit the shared memory of `select_few`.
  static constexpr index widest_few = 32;
  /// The number of minima in the top level of `select_few`. One block reads all of them.
  static constexpr int top_level = 1024;
  /// At each lower level, that block reads up to this many elements for each one that is wanted.
  /// Shorter stripes would need more levels, and so more launches.
  static constexpr int longest_few_stripe = 128;

  /// `select_least` makes stripes longer than 128 only if that leaves this many for each
  /// multiprocessor, which is enough threads to fill the GPU.
  static constexpr int stripes_per_sm = 2048;
  /// With shorter stripes or fewer elements than this, sorting is faster than using stripes.
  static constexpr bool stripes_beat_sort(index count, index length) {
    return length >= 8 && count * length > 8192;
  }
  /// `select_least` stops narrowing its candidates at this many, because sorting them takes only
  /// two launches.
  static constexpr index most_to_sort = 32'768;

  /// A team selects in shared memory only if an element has at most this many bytes. Wider
  /// candidates would not fit the registers of the sorting network.
  static constexpr index widest_in_team = 16;
  /// The longest range that a team selects from, so that a candidate's position fits in an `int`.
  static constexpr index longest_read = index{1} << 30;
  /// One block selects from this many elements in less time than `select_few` needs for its
  /// launches.
  static constexpr index longest_for_one_block = 16'384;
  /// The elements that each thread of such a team loads at once. A warp gets short segments, which
  /// would leave most of a longer tile empty. A single thread takes a whole cache line.
  template <class T>
  DSTL_FN static constexpr int items_in_team(int threads) {
    const int usual = sizeof(T) <= 4 ? 16 : (sizeof(T) <= 8 ? 8 : 4);
    return threads == 1 ? 2 * usual : (threads == 32 ? usual / 2 : usual);
  }
  /// Up to this many candidates are sorted by counting, which takes quadratic time but one barrier.
  static constexpr int most_to_count = 128;
  /// The counters for each thread in a search for one rank among candidates, and among a segment's
  /// elements. More counters need fewer passes, but take longer to add up.
  static constexpr int bins_for_candidates = 4;
  static constexpr int bins_for_quantile = 8;
  /// The shared memory of a team in `segmented::top_k`. A block can then select 2,048 floats.
  static constexpr int bytes_for_block = 37 << 10;
  static constexpr int bytes_for_warp = 3 << 10;
  /// The elements for each thread that a quantile's search may go on with in shared memory.
  static constexpr int kept_for_quantile = 8;
  /// A warp would spend most of its time on the counters of a shorter segment, so those are sorted.
  static constexpr index shortest_for_quantile = 72;
  /// Four blocks leave each thread 64 registers, for its items and for the sorting network.
  static constexpr int blocks_per_sm = 4;
  /// One thread can keep this many candidates in its registers.
  static constexpr int most_in_registers = 8;
  /// Such a thread shares a warp's fixed costs with 31 others, but its reads are not coalesced. So
  /// threads take the segments if those are short and many, or if they are a matrix's columns.
  static constexpr bool prefers_threads(index length, index segments_per_sm, bool are_interleaved) {
    return length <= larger(32, smaller(256, segments_per_sm)) ||
           (are_interleaved && segments_per_sm >= 64);
  }
  /// A segment that is much longer than the average would hold up the other threads of its warp.
  static constexpr index longest_for_thread(index average) {
    return smaller(4 * larger(average, 32), longest_read);
  }
  /// A warp needs no barriers, but reads a long segment slowly. So warps take the segments only if
  /// those are short, or are enough to keep every multiprocessor busy.
  static constexpr bool prefers_warps(index length, index segments_per_sm) {
    return length <= (segments_per_sm >= 16 ? 2048 : 512);
  }
  /// A piece of a long segment has at least 16 elements for each thread and for each one that is
  /// wanted, so that the second kernel has little to read.
  static constexpr index shortest_piece(index wanted, index threads) {
    return 16 * larger(wanted, threads);
  }
  /// A quantile's piece has four elements for each of the counters that it must add to the total.
  static constexpr index shortest_quantile_piece = 8192;
  /// Rounds the length of a piece so that its loads stay aligned. A piece has up to three times the
  /// returned length.
  static constexpr index window_for(index length) {
    constexpr index alignment = 256;
    return smaller(divide_up(length, alignment) * alignment, longest_read / 4);
  }
};

}  // namespace dstl::detail
