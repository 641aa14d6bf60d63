// `histogram` for a warp or a block.
//
// A block of known size counts in shared memory if the bins fit there. A team without shared memory
// counts a few bins in registers. Otherwise each sample is an atomic addition to the output.
#pragma once

#include <dstl/primitive/team_packs.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

template <class T>
__device__ void add_atomically(T& total, unsigned amount) {
  update_atomically(total, static_cast<T>(amount), wrapping_sum{});
}

/// Adds each bin of a batch to `counts` atomically.
template <class Counts>
struct count_action {
  index size;
  Counts counts;

  template <class Batch, class Bins>
  __device__ void operator()(Batch work, const Bins& bins) const {
    auto items = work.load(bins);
    DSTL_UNROLL
    for (int i = 0; i < Batch::size; ++i) {
      const index bin = items[i];
      if (bin >= 0 && bin < size) add_atomically(counts[bin], 1);
    }
  }
};

/// Counts in registers, without shared memory. Lane `i` owns the bins `i`, `32 + i` and so on. One
/// ballot for each bit of the bin numbers tells every lane which of the warp's samples fall in its
/// bins. The team must consist of complete warps.
template <any_team Team, class Bins, class Counts>
__device__ void count_by_votes(index n, const Bins& bins, int size, const Counts& counts) {
  constexpr int each = team_tuning::voted_bins / warp_threads;
  const int lane = any_block::lane();
  unsigned totals[each] = {};
  for (index tile = Team::rank() - lane; tile < n; tile += Team::size()) {
    const index sample = tile + lane < n ? static_cast<index>(bins[tile + lane]) : -1;
    const auto bin = static_cast<unsigned>(sample);
    unsigned matches[each] = {__ballot_sync(all_lanes, sample >= 0 && sample < size)};
    DSTL_UNROLL
    for (unsigned bit = 1; bit < warp_threads; bit *= 2)
      matches[0] &=
          __ballot_sync(all_lanes, (bin & bit) != 0) ^ ((lane & bit) != 0 ? 0 : all_lanes);
    DSTL_UNROLL
    for (int known = 1; known < each; known *= 2) {
      const unsigned set = __ballot_sync(all_lanes, (bin & known * warp_threads) != 0);
      DSTL_UNROLL
      for (int i = 0; i < known; ++i) {
        matches[known + i] = matches[i] & set;
        matches[i] &= ~set;
      }
    }
    DSTL_UNROLL
    for (int i = 0; i < each; ++i) totals[i] += __popc(matches[i]);
  }
  DSTL_UNROLL
  for (int i = 0; i < each; ++i) {
    if (totals[i] != 0) add_atomically(counts[i * warp_threads + lane], totals[i]);
  }
}

template <any_team Team, class Bins, class Counts>
__device__ void histogram(Team /*team*/, index n, Bins bins, index size, Counts counts) {
  if constexpr (Team::shared_bytes > 0) {
    if (size <= smaller(n, cell_count<Team, unsigned>) && n <= UINT32_MAX) {
      auto* own = Team::template cells<unsigned>();
      for (int bin = Team::rank(); bin < size; bin += Team::size()) own[bin] = 0;
      Team::sync();
      detail::visit_all<Team>(n, count_action<unsigned*>{size, own}, bins);
      Team::sync();
      for (int bin = Team::rank(); bin < size; bin += Team::size()) counts[bin] += own[bin];
      return Team::sync();
    }
  } else if constexpr (Team::warp::group == warp_threads) {
    if (size <= team_tuning::voted_bins && n >= 4 * Team::size() && n <= UINT32_MAX &&
        Team::size() % warp_threads == 0) {
      detail::count_by_votes<Team>(n, bins, static_cast<int>(size), counts);
      return Team::sync();
    }
  }
  detail::visit_all<Team>(n, count_action<Counts>{size, counts}, bins);
  Team::sync();
}

}  // namespace dstl::detail
