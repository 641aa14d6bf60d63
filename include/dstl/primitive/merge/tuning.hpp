// The tuning constants of merges and set operations.
#pragma once

#include <dstl/utility/integer.hpp>

namespace dstl::detail {

struct merge_tuning {
  /// More blocks on a multiprocessor hide more latency, but leave each a smaller tile.
  static constexpr int blocks_per_sm = 5;
  /// The elements for each thread: as many as let those blocks share the multiprocessor's shared
  /// memory. The number is odd, so that the threads start in different banks.
  template <class Cell>
  static constexpr int items = static_cast<int>(smaller(27, 112 / size_of<Cell>)) | 1;
  /// The same for the steps of `merge_entries`, each of which needs `Bytes`.
  template <index Bytes>
  static constexpr int entry_steps = static_cast<int>(smaller(11, 180 / Bytes) - 1) | 1;
  /// The elements that one thread merges when they are too large for a tile. Longer chunks need
  /// fewer binary searches, but keep fewer threads busy.
  static constexpr index wide_chunk_length = 16;
  /// The fewest elements that a thread of a team merges, since each chunk costs a binary search.
  static constexpr index least_team_chunk = 4;
  /// One block checks all the splits, so it is as large as a block can be.
  static constexpr int checking_threads = 1024;
};

}  // namespace dstl::detail
