#pragma once

#include <dstl/primitive/team_packs.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

template <class T>
__device__ void add_atomically(T& total, unsigned amount) {
  update_atomically(total, static_cast<T>(amount), wrapping_sum{});
}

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
  }
  detail::visit_all<Team>(n, count_action<Counts>{size, counts}, bins);
  Team::sync();
}

}  // namespace dstl::detail
