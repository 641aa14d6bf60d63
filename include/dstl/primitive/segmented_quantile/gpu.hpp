// Finds a quantile of each segment of numbers on the GPU, by a `word_search` among their codes.
//
// A warp or a block takes each segment. The pieces of a long segment are searched together instead:
// one kernel for each digit adds up their counts in global memory.
#pragma once

#include <dstl/primitive/segmented_select/pieces.hpp>
#include <dstl/primitive/select/word_search.hpp>
#include <dstl/utility/order.hpp>

namespace dstl::detail {

/// The codes of a range of numbers, as a source for a `word_search`.
template <any_team Team, class In>
struct codes_of_numbers {
  using number = value_of<In>;
  using word = unsigned_of<larger(sizeof(number), 4)>;

  In in;
  int size;

  __device__ static word encode(number x) {
    return code_for<number>().encode(same_bits<word_of<number>>(x));
  }
  __device__ static number decode(word code) {
    return same_bits<number>(code_for<number>().decode(static_cast<word_of<number>>(code)));
  }

  __device__ word operator[](int i) const { return encode(in[i]); }

  template <class Use>
  __device__ void share_out(const Use& use) const {
    using tile = selection_tile<Team, In>;
    DSTL_NO_UNROLL
    for (int t = 0; t < tile::count(size); ++t) {
      tile own(size, in, t);
      tile::prefetch(size, in, t + 1);
      DSTL_UNROLL
      for (int i = 0; i < tile::items; ++i) {
        if (own.has(i)) use(encode(own[i]));
      }
    }
  }
};

/// The work of one call. A segment that is cut has the `long_search` with half the number of its
/// first piece.
template <class Segments, class Out>
struct quantile_job {
  using in = segment_iterator_of<Segments>;
  using block = block_team<block_threads>;
  using word = typename codes_of_numbers<block, in>::word;
  template <class Team>
  using search = word_search<Team, word, select_tuning::bins_for_quantile>;

  struct long_search {
    word_bracket<word, index> bracket;
    unsigned long long counters[select_tuning::bins_for_quantile * block_threads];
    unsigned pieces_done;
  };

  segment_cuts<Segments> cuts;
  double q;
  bool is_ascending;
  Out out;
  long_search* long_searches;

  /// Returns the wanted rank in ascending order.
  [[nodiscard]] __device__ index rank_among(index size) const {
    const index rank = rank_of_quantile(q, size);
    return is_ascending ? rank : size - 1 - rank;
  }
  __device__ void store(index s, word code) const {
    assign(out[s], codes_of_numbers<block, in>::decode(code));
  }
};

/// Finds the quantile of each segment that is not cut, and prepares the search of each that is.
template <class Teams, class Job>
__global__ void __launch_bounds__(block_threads, resident_blocks(select_tuning::blocks_per_sm))
    quantile_kernel(Job job) {
  using team = typename Teams::team;
  using word = typename Job::word;
  constexpr int room = select_tuning::kept_for_quantile * team::fixed_size;
  struct memory {
    typename Job::template search<team> search;
    word kept[room];
  };
  auto& [search, kept] =
      shared_array<memory, Teams::in_block, this_kernel<Teams, Job>>()[Teams::own()];
  for (index s = Teams::first_job(); s < job.cuts.count; s += Teams::in_grid()) {
    const auto [first, size] = segment_at(job.cuts.segments, s);
    if (size == 0) continue;
    if (const auto all = job.cuts.pieces_of(s); all.is_cut()) {
      auto& whole = job.long_searches[all.first / 2];
      for (int i = team::rank(); i < size_of<decltype(whole.counters)> / 8; i += team::size())
        whole.counters[i] = 0;
      if (team::rank() > 0) continue;
      constexpr auto greatest = static_cast<word_of<value_of<typename Job::in>>>(-1);
      whole.bracket = {0, greatest, job.rank_among(size), size};
      whole.pieces_done = 0;
      continue;
    }
    const codes_of_numbers<team, typename Job::in> codes{first, static_cast<int>(size)};
    const auto found = search.narrow(codes, static_cast<int>(job.rank_among(size)), room);
    word code = found.low;
    if (found.low != found.high) {
      search.collect(found, codes, kept, room);
      code = search.find({kept, ::min(found.count, room)}, found.rank);
    }
    if (team::rank() == 0) job.store(s, code);
    team::sync();
  }
}

/// Counts one piece in each block. The last block of a segment narrows its bracket.
template <class Job>
__global__ void __launch_bounds__(block_threads, resident_blocks(select_tuning::blocks_per_sm))
    quantile_of_pieces_kernel(Job job) {
  wait_for_earlier_kernel();
  using block = typename Job::block;
  using search = typename Job::template search<block>;
  const auto all = job.cuts.pieces_around(blockIdx.x);
  if (!all.is_cut()) return;
  auto& whole = job.long_searches[all.first / 2];
  auto bracket = whole.bracket;
  const typename search::bins bins{bracket.low, bracket.high};
  const auto [from, to] = job.cuts.part_of(all, blockIdx.x);
  search& piece = *shared_array<search, 1, this_kernel<Job>>();
  piece.count(
      bracket, bins,
      codes_of_numbers<block, typename Job::in>{
          segment_at(job.cuts.segments, all.segment).first + from, static_cast<int>(to - from)});
  constexpr int own = select_tuning::bins_for_quantile;
  for (int i = thread_id(); i < own * block_threads; i += block_threads) {
    if (piece.counters[i] > 0)
      atomicAdd(&whole.counters[i], static_cast<unsigned long long>(piece.counters[i]));
  }
  acquire_release_fence();
  __syncthreads();
  const auto last = static_cast<unsigned>(all.last - all.first - 1);
  if (!block::any(thread_id() == 0 && atomicInc(&whole.pieces_done, last) == last)) return;
  acquire_release_fence();

  index counts[own];
  DSTL_UNROLL
  for (int i = 0; i < own; ++i)
    counts[i] = static_cast<index>(atomicExch(&whole.counters[thread_id() * own + i], 0ULL));
  detail::narrow_bracket<block>(bracket, bins, counts, *shared_array<decltype(bracket), 1>());
  if (thread_id() > 0) return;
  whole.bracket = bracket;
  if (bracket.low == bracket.high) job.store(all.segment, bracket.low);
}

template <class Teams, class Segments, class Out>
void find_quantiles(gpu_executor gpu, index count, const Segments& segments, double q,
                    const Out& out, bool is_ascending) {
  using job_type = quantile_job<Segments, Out>;
  using search = typename job_type::template search<typename job_type::block>;
  const auto cuts = Teams::cut(count, segments, select_tuning::shortest_quantile_piece);
  const auto long_searches = scratch<typename job_type::long_search>(gpu, cuts.windows / 2);
  const job_type job{cuts, q, is_ascending, out, long_searches.data()};
  launch_kernel(quantile_kernel<Teams, job_type>, Teams::blocks_for(count), gpu.stream, job);
  if (cuts.windows == 0) return;
  constexpr index bits = CHAR_BIT * size_of<value_of<typename job_type::in>>;
  for (index known = 0; known < bits; known += search::bins::bits)
    launch_kernel(quantile_of_pieces_kernel<job_type>, starting_early(cuts.windows), gpu.stream,
                  job);
}

template <class Segments, class Out, bool Ascending>
bool try_quantiles_by_counting(gpu_executor gpu, index count, const Segments& segments, double q,
                               const Out& out, const numeric_order<Ascending>& /*less*/) {
  if (count == 0) return true;
  const index average = elements_in_segments(count, segments) / count;
  if (average < select_tuning::shortest_for_quantile) return false;
  if (select_tuning::prefers_warps(average, count / current_card().multiprocessors)) {
    detail::find_quantiles<teams_of<warp_threads>>(gpu, count, segments, q, out, Ascending);
  } else {
    detail::find_quantiles<teams_of<block_threads>>(gpu, count, segments, q, out, Ascending);
  }
  return true;
}

}  // namespace dstl::detail
