// The planning phases of the GPU's sort, in which one block handles one segment. `choose_bins`
// decides how to split the segment, and `place_bins` decides what happens to each bin afterwards.
#pragma once

#include <dstl/primitive/sort/sample.hpp>

namespace dstl::detail {

/// Returns the number of bins for this round, between 4 and `most`. If cutting the segment into
/// `pieces` takes several rounds, they all get the same number. If it takes one, that round aims
/// for `preferred` bins when that is more.
__device__ inline int bins_for(float pieces, float preferred, int most) {
  const auto limit = static_cast<float>(most);
  const float rounds = ceilf(log2f(pieces) / log2f(limit));
  const float bins = rounds > 1 ? exp2f(log2f(pieces) / rounds) : fmaxf(pieces, preferred);
  return static_cast<int>(fminf(limit, fmaxf(4, ceilf(bins))));
}

/// Chooses linear bins if they spread a sample evenly enough, and returns whether it did. If the
/// segment needs another round anyway, outliers are ignored: they fall into the first and last
/// bins, which that round splits.
template <class Tile>
__device__ bool try_linear_bins(const sort_work<Tile>& work, int most,
                                typename sort_work<Tile>::segment& chosen) {
  using keys_type = typename Tile::keys_type;
  using key = typename Tile::key;
  const keys_type& keys = work.tile.keys;
  if (number_sample<Tile>::size > chosen.piece.size) return false;
  number_sample<Tile> sample(keys, work.side(chosen.piece.is_away).keys, chosen.piece);
  DSTL_NO_UNROLL
  for (int retries = chosen.piece.size > index{most} * work.tile.capacity ? 2 : 0;; --retries) {
    const key_bounds<key> bounds = sample.bounds();
    if constexpr (!keys_type::is_real) {
      if (bounds.span() <= static_cast<unsigned>(most - 3)) {
        // Each value gets its own bin. The margin catches rare values that the sample missed.
        const int margin = ::min(8, (most - 1 - static_cast<int>(bounds.span())) / 2);
        chosen.method = split_method::exact;
        chosen.linear = {keys, bounds, static_cast<key>(margin), most};
        chosen.bins = static_cast<int>(chosen.linear.bounds.span()) + 1;
        return true;
      }
    }
    const linear_bins<keys_type> trial(keys, bounds, sample.cells);
    if (!trial.is_usable()) return false;
    if (const float crowding = sample.crowding(trial); crowding <= sort_tuning::most_crowding) {
      // Raising the crowding to this power estimates the fullest bin of a normal distribution.
      // Filling that bin to seven eighths leaves room for a slope that the sample cannot show.
      const float weight =
          static_cast<float>(chosen.piece.size) * exp2f(log2f(crowding) * 1.75F) / 0.875F;
      chosen.method = split_method::linear;
      chosen.bins = bins_for(weight / static_cast<float>(work.tile.capacity),
                             weight / static_cast<float>(work.job_size), most);
      chosen.linear = {keys, bounds, chosen.bins};
      return true;
    }
    if (retries == 0) return false;
    sample.drop_outliers(trial);
  }
}

/// Chooses splitter bins: draws a sample of the segment, and lists a job that sorts the sample.
template <class Tile>
__device__ void draw_splitters(const sort_work<Tile>& work, int most,
                               typename sort_work<Tile>::segment& chosen) {
  // The bins' sizes vary by about a quarter, so few overflow a tile if they are half full on
  // average.
  const float weight = static_cast<float>(chosen.piece.size) * 2;
  const int limit = 1 << (31 - __clz(::min(most, Tile::most_splitters)));
  const int wanted = bins_for(weight / static_cast<float>(work.tile.capacity),
                              weight / 2 / static_cast<float>(work.job_size), limit);
  chosen.method = split_method::splitters;
  chosen.bins = 1 << (32 - __clz(wanted - 1));
  chosen.sample_step = ::min(sort_tuning::samples_per_splitter, work.tile.capacity / chosen.bins);

  const sort_piece& piece = chosen.piece;
  const int samples = chosen.bins * chosen.sample_step;
  const auto sampled = detail::tabulated(
      sampled_keys<typename Tile::key>(work.side(piece.is_away).keys, piece, samples));
  constexpr int in_flight = Tile::items < 4 ? Tile::items : 4;
  DSTL_NO_UNROLL
  for (int first = thread_id(); first < samples; first += in_flight * rank_threads) {
    const auto own = batch_within<in_flight>(first, rank_threads, samples);
    auto sample = own.load(sampled);
    own.store(work.sample_of(piece), sample);
  }
  if (threadIdx.x == 0) work.add({piece.begin, samples, !piece.is_away, piece_kind::sample});
}

/// Chooses the bins for segment `number`, reserves its chunks and tables, and zeroes its counts.
template <class Tile>
__device__ void choose_bins(const sort_work<Tile>& work, int list, index number) {
  auto& listed = work.list(list)[number];
  typename sort_work<Tile>::segment chosen{listed.piece, split_method::copy, 0, 0, 0, 0, 0, {}};
  if (chosen.piece.kind == piece_kind::unsorted) {
    const auto most = static_cast<int>(
        smaller(most_bins, chosen.piece.size * sort_tuning::bins_per_tile / work.tile.capacity));
    bool is_linear = false;
    if constexpr (numeric_keys<typename Tile::keys_type>)
      is_linear = try_linear_bins(work, most, chosen);
    if (!is_linear) draw_splitters(work, most, chosen);
  }

  using tables_type = bin_tables<typename Tile::keys_type>;
  chosen.chunks = divide_up(chosen.piece.size, work.chunk_size);
  const index groups = divide_up(chosen.chunks, sort_tuning::group_chunks);
  const index bytes =
      chosen.bins * tables_type::bytes_per_bin(groups, chosen.chunks,
                                               divide_up(chosen.piece.size, work.job_size));
  index* firsts = Tile::shared().offsets;
  if (const bool is_first = thread_id() == 0; thread_id() < 2) {
    firsts[thread_id()] = static_cast<index>(
        atomicAdd(is_first ? &work.counters->chunks : &work.counters->table_bytes,
                  is_first ? chosen.chunks : (bytes + tables_type::padding) & -pack_bytes));
  }
  __syncthreads();
  chosen.first_chunk = firsts[0];
  chosen.tables = firsts[1];
  if (threadIdx.x == 0) listed = chosen;
  for (index i = thread_id(); i < chosen.chunks; i += rank_threads)
    work.segment_of_chunk[chosen.first_chunk + i] = number;
  const index counts = (Tile::keys_type::is_stable ? 1 + groups : 1) * chosen.bins;
  for (index i = thread_id(); i < counts; i += rank_threads) work.tables_of(chosen).starts[i] = 0;
}

/// Replaces each count in a column with the sum of the counts before it, and returns the sum of
/// all.
__device__ inline index add_up_column(unsigned long long* column, int bins, index groups) {
  index start = 0;
  constexpr int in_flight = 16;
  for (index row = 0; row < groups; row += in_flight) {
    const auto own = batch_within<in_flight>(row * bins, bins, groups * bins);
    auto counts = own.load(column);
    DSTL_UNROLL
    for (int i = 0; i < in_flight; ++i) {
      const auto count = static_cast<index>(counts[i]);
      counts[i] = start;
      start += count;
    }
    own.store(column, counts);
  }
  return start;
}

/// Totals over some bins: the number of their elements, and how many of the bins still need
/// sorting.
struct bin_totals {
  index elements;
  index unsettled;

  __device__ bin_totals operator+(bin_totals other) const {
    return {elements + other.elements, unsettled + other.unsettled};
  }
};

/// Turns a segment's counts into the start of each bin, and lists the jobs and segments that the
/// bins become. Thread `b` handles bin `b`.
template <class Tile>
__device__ void place_bins(const sort_work<Tile>& work, int list, index number) {
  auto& listed = work.list(list)[number];
  const auto segment = listed;
  if (segment.method == split_method::copy) return;
  const sort_piece& piece = segment.piece;
  const int bin = thread_id();
  const bool exists = segment.bins > bin;
  const auto tables = work.tables_of(segment);
  index count = 0;
  if (exists) {
    count = Tile::keys_type::is_stable
                ? add_up_column(tables.before_group + bin, segment.bins,
                                divide_up(segment.chunks, sort_tuning::group_chunks))
                : static_cast<index>(tables.starts[bin]);
  }

  bool holds_equals = false;
  if constexpr (requires { segment.linear.is_closed(bin); })
    holds_equals = segment.method == split_method::exact && segment.linear.is_closed(bin);
  if (segment.method == split_method::splitters && exists) {
    const auto* sample = work.sample_of(piece);
    holds_equals = splitter_bins<Tile>::holds_equals(work.tile.keys, sample, segment.sample_step,
                                                     segment.bins, bin);
    tables.splitters[bin] = sample[bin * segment.sample_step];
  }

  plus<> add;
  const bin_totals in_warp = warp_scan(bin_totals{count, count > 0 && !holds_equals ? 1 : 0}, add);
  const bin_totals* through = block_scan<rank_warps, this_kernel<Tile>>(in_warp, rank_warps, add);
  const bin_totals so_far = warp_id() > 0 ? through[warp_id() - 1] + in_warp : in_warp;
  const bool all_hold_equals = through[rank_warps - 1].unsettled == 0;
  if (exists) tables.starts[bin] = piece.begin + so_far.elements - count;
  index* elements_before = Tile::shared().offsets;
  unsigned* unsettled_before = Tile::shared().counters.words;
  if (bin == 0) elements_before[0] = unsettled_before[0] = 0;
  elements_before[bin + 1] = so_far.elements;
  unsettled_before[bin + 1] = static_cast<unsigned>(so_far.unsettled);

  // Stops sorting this segment if one bin has all its keys, or if the rounds have run out. Unless
  // the comparison is inconsistent, one bin has all the keys only if they are equal.
  if (__syncthreads_or(count == piece.size || work.counters->rounds >= sort_tuning::most_rounds) !=
      0) {
    if (bin == 0) listed.method = piece.is_away ? split_method::copy : split_method::nothing;
    return;
  }
  if (!Tile::keys_type::is_stable && segment.method == split_method::exact && all_hold_equals) {
    if (bin == 0) listed.method = split_method::fill;
    return;
  }

  // Neighbouring bins share a job, in the widest aligned group that fits one. The thread of the
  // group's first bin lists the job.
  const auto size_of_group = [&](int width) {
    return elements_before[(bin & -width) + width] - elements_before[bin & -width];
  };
  int width = 1;
  while (width < most_bins && size_of_group(2 * width) <= work.job_size) width *= 2;
  const index begin = piece.begin + elements_before[bin];
  const index size = size_of_group(width);
  if (bin % width != 0 || size == 0) return;
  const bool is_settled = unsettled_before[bin + width] == unsettled_before[bin] ||
                          begin >= work.wanted_end || work.wanted_begin >= begin + size;
  work.add({begin, size, !piece.is_away, is_settled ? piece_kind::settled : piece_kind::unsorted},
           1 - list);
}

}  // namespace dstl::detail
