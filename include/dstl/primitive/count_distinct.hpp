// The primitive that sizes a hash table for a batch that may repeat its keys.
//
//   most_distinct(executor, n, hashes)
//
// It gives a bound on the number of different values among `n` well-mixed hashes, from a
// HyperLogLog sketch of one in 64 of them. The estimate's standard error is 3%.
#pragma once

#include <cmath>

#include <dstl/memory/transfer.hpp>
#include <dstl/primitive/map.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

inline constexpr int sketch_cells = 1024;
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
  // The formula is too high for few values, and never gives less than 0.72 of the cells.
  const double estimate = 0.7213 * sketch_cells * sketch_cells / sum * sketch_sampling;
  return static_cast<index>(std::min(static_cast<double>(n), 1.125 * estimate));
}

/// The fewest different values for which `most_distinct` might return `most`.
inline index fewest_distinct(index most) { return most / 2 - sketch_cells * sketch_sampling; }

}  // namespace dstl::detail
