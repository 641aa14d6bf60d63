// Finds a long run of matches on the GPU, in one pass.
//
// Cut the range into stretches no longer than the run. The run then reaches a stretch's edge, so it
// shows in the first and last mismatch of each.
#pragma once

#include <dstl/primitive/reduce.hpp>
#include <dstl/primitive/scan.hpp>

namespace dstl::detail {

/// For one warp. Each lane has 16 elements in flight.
inline constexpr int run_stretch = 16 * warp_threads;

/// Notes where each stretch's first mismatch is, and the position after its last. With none, they
/// are its end and 0. What lies past `n` is a mismatch.
template <class In, class Predicate>
__global__ void __launch_bounds__(block_threads)
    stretch_edges_kernel(index n, In in, Predicate matches, index* firsts, index* afters) {
  constexpr int rows = run_stretch / warp_threads;
  const auto own = warp_striped<rows>(n);
  const index begin = own.begin - lane_id();
  if (begin >= n) return;
  auto items = own.template operands_for<Predicate>(in);
  unsigned first = run_stretch;
  unsigned after = 0;
  DSTL_UNROLL
  for (int i = 0; i < rows; ++i) {
    if (own.has(i) && matches(items.at(i))) continue;
    after = own.offset(i) + lane_id() + 1;
    first = ::min(first, after - 1);
  }
  first = warp_least(first);
  after = ~warp_least(~after);
  if (lane_id() > 0) return;
  firsts[begin / run_stretch] = begin + first;
  afters[begin / run_stretch] = after == 0 ? 0 : begin + after;
}

struct ends_long_run {
  index length;
  DSTL_FN bool operator()(index first_mismatch, index run_begin) const {
    return first_mismatch - run_begin >= length;
  }
};

struct read_position {
  const index* address;
  DSTL_FN index operator()() const { return *address; }
};

/// Where the first `length` matches in a row begin, or `n`. `length` is at least `run_stretch`.
template <class In, class Predicate>
index find_long_run(gpu_executor gpu, index n, In in, index length, const Predicate& matches) {
  const index stretches = divide_up(n, run_stretch);
  const auto firsts = scratch<index>(gpu, stretches);
  const auto begins = scratch<index>(gpu, stretches);
  launch_kernel(stretch_edges_kernel<In, Predicate>,
                divide_up(stretches, block_threads / warp_threads), gpu.stream, n, in, matches,
                firsts.data(), begins.data());
  scan(gpu, stretches, begins.data(), begins.data(), maximum<index>{}, exclusive_from(index{0}));
  const index found =
      find_first(gpu, stretches, ends_long_run{length}, firsts.data(), begins.data());
  return found == stretches ? n : evaluate<index>(gpu, read_position{begins.data() + found});
}

}  // namespace dstl::detail
