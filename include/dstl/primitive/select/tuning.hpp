// The tuning constants of selection: select_nth.hpp, select_few.hpp and select_least.hpp.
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
};

}  // namespace dstl::detail
