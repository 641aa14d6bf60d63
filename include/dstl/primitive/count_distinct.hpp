// The primitive that estimates the number of distinct keys in a batch, to size a hash table.
//
//   most_distinct(executor, n, hashes)
//
// It returns a probable upper bound on the number of distinct values among `n` well-mixed hashes.
// The bound comes from a HyperLogLog sketch of one in 64 of the values, whose standard error is 3%.
#pragma once

#include <cmath>

#include <dstl/memory/transfer.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// More cells make the estimate more accurate, but take longer to copy to the host.
inline constexpr int sketch_cells = 1024;
/// Only one in this many distinct hashes enters the sketch, which saves memory accesses.
inline constexpr int sketch_sampling = 64;

template <class Hashes>
struct add_to_sketch {
  Hashes hashes;
  unsigned* sketch;

  DSTL_FN void operator()(index i) const {
    std::uint64_t bits = hashes[i];
    if (bits % sketch_sampling != 0) return;
    bits /= sketch_sampling;
    unsigned& cell = sketch[bits % sketch_cells];
    unsigned rank = 1;
    for (bits /= sketch_cells; bits % 2 != 0; bits /= 2) ++rank;
    if (rank > load_word(cell)) update_atomically(cell, rank, maximum<>{});
  }
};

template <allocating Executor, class Hashes>
index most_distinct(Executor executor, index n, Hashes hashes) {
  const auto sketch = scratch<unsigned>(executor, sketch_cells);
  set_bytes(sketch.data(), 0, sketch_cells * size_of<unsigned>, executor.stream);
  detail::for_each_index(executor, n, add_to_sketch<Hashes>{hashes, sketch.data()});
  unsigned ranks[sketch_cells];
  transfer(sketch.begin(), sketch_cells, &ranks[0], {executor.stream});

  double sum = 0;
  for (const unsigned rank : ranks) sum += std::ldexp(1.0, -static_cast<int>(rank));
  // The formula overestimates small numbers: it never returns less than 0.72 of the number of
  // cells.
  const double estimate = 0.7213 * sketch_cells * sketch_cells / sum * sketch_sampling;
  return static_cast<index>(std::min(static_cast<double>(n), 1.125 * estimate));
}

/// Returns the smallest number of distinct values for which `most_distinct` might return `most`.
inline index fewest_distinct(index most) { return most / 2 - sketch_cells * sketch_sampling; }

}  // namespace dstl::detail
