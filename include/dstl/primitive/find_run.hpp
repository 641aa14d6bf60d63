// Finds a run of matches on the GPU, in one pass.
//
// Cut the range into stretches. A run lies within one, where a warp sees it, or else reaches an
// edge, and so shows in the first and last mismatch of each.
#pragma once

#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/scan.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// For one warp. Each lane has 16 elements in flight.
inline constexpr int run_stretch = 16 * warp_threads;

/// Whether `find_long_run` can, and should. It misses a run within a lane's 16 elements, and takes
/// more launches than a thread that follows each run.
inline bool is_long_run(index n, index length) {
  return length >= run_stretch / warp_threads && (length >= run_stretch || n >= index{1} << 16U);
}

/// Notes where each stretch's first mismatch is, and the position after its last. With none, they
/// are its end and 0. What lies past `n` is a mismatch. `within` falls to the start of each run of
/// `length` between two of a stretch's mismatches.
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
  // Each lane gathers the mismatches among `rows` neighbours.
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

struct earlier_run {
  const index* across;  ///< Null if no run reaches an edge.
  const std::size_t* within;
  index n;

  DSTL_FN index operator()() const {
    const index start = across == nullptr ? n : *across;
    return static_cast<std::size_t>(start) > *within ? static_cast<index>(*within) : start;
  }
};

/// Where the first `length` matches in a row begin, or `n`.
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
