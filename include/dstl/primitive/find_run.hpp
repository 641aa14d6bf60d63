// Finds the first run of consecutive matches of a given length on the GPU, in one pass.
//
// The range is cut into stretches, one for each warp. A run that lies within a stretch is found by
// that warp. Any other run reaches the edge of a stretch, and is found afterwards from the first
// and last mismatch of each stretch.
#pragma once

#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// The length of one warp's stretch. Each lane has 16 loads in flight.
inline constexpr int run_stretch = 16 * warp_threads;

/// Returns whether `find_long_run` is both correct and worthwhile. It would miss a run that lies
/// within one lane's 16 elements, and it takes more launches than following each run with a thread.
inline bool is_long_run(index n, index length) {
  return length >= run_stretch / warp_threads && (length >= run_stretch || n >= index{1} << 16U);
}

/// Writes the position of each stretch's first mismatch to `firsts`, and the position after its
/// last mismatch to `afters`. A stretch with no mismatch writes its own end and 0. Positions past
/// `n` count as mismatches. `*within` is lowered to the start of any run of at least `length` that
/// lies between two mismatches of one stretch.
template <class In, class Predicate>
__global__ void __launch_bounds__(block_threads)
    stretch_edges_kernel(index n, In in, index length, Predicate matches, index* firsts,
                         index* afters, std::size_t* within) {
  constexpr int rows = run_stretch / warp_threads;
  auto own = warp_striped<rows>(n);
  const index begin = own.begin - lane_id();
  if (begin >= n) return;
  if (load_word(*within) < static_cast<std::size_t>(begin)) own.left = 0;
  auto items = own.template operands_for<Predicate>(in);
  // Each lane collects the mismatch bits of `rows` consecutive elements.
  unsigned misses = 0;
  DSTL_UNROLL
  for (int i = 0; i < rows; ++i) {
    const unsigned row = __ballot_sync(all_lanes, !(own.has(i) && matches(items.at(i))));
    if (lane_id() / 2 == i) misses = row >> lane_id() % 2 * rows & ((1U << rows) - 1);
  }
  const int place = lane_id() * rows;
  const int first = misses == 0 ? run_stretch : place + __ffs(static_cast<int>(misses)) - 1;
  maximum<int> later;
  const int after =
      warp_scan(misses == 0 ? 0 : place + 32 - __clz(static_cast<int>(misses)), later);
  const int run = shuffle_up(after, 1);
  if (misses != 0 && lane_id() > 0 && run > 0 && first - run >= length)
    update_atomically(*within, static_cast<std::size_t>(begin + run), minimum<>{});
  const unsigned earliest = warp_least(static_cast<unsigned>(first));
  if (lane_id() < warp_threads - 1) return;
  firsts[begin / run_stretch] = begin + earliest;
  afters[begin / run_stretch] = after == 0 ? 0 : begin + after;
}

struct ends_long_run {
  index length;
  DSTL_FN bool operator()(index first_mismatch, index run_begin) const {
    return first_mismatch - run_begin >= length;
  }
};

/// Returns the earlier start of two runs: one that reaches an edge, and one within a stretch.
struct earlier_run {
  const index* across;  ///< Null if no long enough run reaches an edge.
  const std::size_t* within;
  index n;

  DSTL_FN index operator()() const {
    const index start = across == nullptr ? n : *across;
    return static_cast<std::size_t>(start) > *within ? static_cast<index>(*within) : start;
  }
};

/// Returns the position where the first `length` consecutive matches begin, or `n` if there is
/// none.
template <class In, class Predicate>
index find_long_run(gpu_executor gpu, index n, In in, index length, const Predicate& matches) {
  const index stretches = divide_up(n, run_stretch);
  const auto firsts = scratch<index>(gpu, stretches);
  const auto begins = scratch<index>(gpu, stretches);
  const auto within = scratch<std::size_t>(gpu, 1);
  set_bytes(within.data(), 0xff, sizeof(std::size_t), gpu.stream);
  launch_kernel(stretch_edges_kernel<In, Predicate>,
                divide_up(stretches, block_threads / warp_threads), gpu.stream, n, in, length,
                matches, firsts.data(), begins.data(), within.data());
  scan(gpu, stretches, begins.data(), begins.data(), maximum<index>{}, exclusive_from(index{0}));
  const index found =
      find_first(gpu, stretches, ends_long_run{length}, firsts.data(), begins.data());
  return evaluate<index>(
      gpu, earlier_run{found == stretches ? nullptr : begins.data() + found, within.data(), n});
}

}  // namespace dstl::detail
