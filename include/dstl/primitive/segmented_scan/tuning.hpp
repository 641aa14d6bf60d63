// The tuning constants of the segmented scan.
#pragma once

#include <dstl/utility/integer.hpp>

namespace dstl::detail {

struct segmented_scan_tuning {
  /// columns.hpp takes totals of up to this many bytes. Wider ones would leave too few registers
  /// for the look-back.
  static constexpr index widest_column_total = 8;
  /// The block size of columns.hpp. Two such blocks leave each thread 64 registers, half of them
  /// for elements.
  static constexpr int column_threads = 512;
  /// A scan by chunks aims for several waves of threads, so that the idle part of the last wave is
  /// small.
  static constexpr int threads_per_sm = 7500;
  /// The fewest elements in a chunk. Shorter chunks keep more threads busy, but leave more totals
  /// to scan.
  static constexpr index least_chunk = 64;
};

}  // namespace dstl::detail
