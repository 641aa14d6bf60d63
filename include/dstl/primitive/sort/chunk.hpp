// The `count` and `move` phases of the GPU's sort. Each task applies the split primitive to one
// chunk of a segment, using the bins that plan.hpp chose.
#pragma once

#include <dstl/primitive/sort/work.hpp>
#include <dstl/primitive/split/block.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl::detail {

/// Wraps `bins` and records the bin of each key during the count. The move reuses that record,
/// because a user's comparison might return different answers a second time.
template <class Bins>
struct recording_bins {
  const Bins& bins;
  std::uint16_t* record;

  static constexpr bool classifies_batches = true;
  template <class Batch, class Keys>
  __device__ void classify(Batch own, int first, Keys& keys, unsigned (&found)[Batch::size]) const {
    bins.classify(own, first, keys, found);
    std::uint16_t* cells = record + (first + own.begin);
    for_each_item(own, [&](int i) { cells[own.offset(i)] = static_cast<std::uint16_t>(found[i]); });
  }
};

/// Returns the bins that `recording_bins` recorded.
struct recorded_bins {
  const std::uint16_t* record;

  static constexpr bool classifies_batches = true;
  template <class Batch, class Keys>
  __device__ void classify(Batch own, int first, Keys& /*keys*/,
                           unsigned (&found)[Batch::size]) const {
    const std::uint16_t* cells = record + (first + own.begin);
    DSTL_UNROLL
    for (int i = 0; i < Batch::size; ++i) found[i] = own.has(i) ? cells[own.offset(i)] : 0;
  }
};

/// One block's task in the `count` or `move` phase. All the block's threads must make each call.
template <class Tile>
class sort_chunk {
  using keys_type = typename Tile::keys_type;
  using key = typename Tile::key;
  static constexpr bool is_stable = keys_type::is_stable;

 public:
  /// Sets up task `number` of a phase that divides each chunk into `parts` equal parts.
  __device__ sort_chunk(const sort_work<Tile>& work, int list, index number, int parts)
      : work_(work),
        segment_(work.list(list)[work.segment_of_chunk[static_cast<unsigned>(number) / parts]]),
        part_(number - segment_.first_chunk * parts),
        chunk_(static_cast<unsigned>(number) / parts - segment_.first_chunk),
        begin_(segment_.piece.begin + part_ * (work.chunk_size / parts)),
        size_(static_cast<int>(
            smaller(work.chunk_size / parts, segment_.piece.begin + segment_.piece.size - begin_))),
        bins_(segment_.bins) {}

  /// Adds this chunk's keys to the counts of the segment's bins.
  __device__ void count() const {
    if (segment_.method == split_method::copy) return;
    with_bins(work_.sample_of(segment_.piece), segment_.sample_step,
              [&]<class Bins>(const Bins& bins) {
                if constexpr (numeric_keys<keys_type>) {
                  count(bins);
                } else {
                  count(recording_bins<Bins>{bins, work_.counted_bins + begin_});
                }
              });
  }

  /// Moves this chunk's elements to their bins in the other array. If the segment needs no more
  /// sorting, this function writes the elements to their final places instead.
  __device__ void move() const {
    const split_method method = segment_.method;
    if (size_ <= 0) return;
    if (method == split_method::copy) {
      for (int done = 0; done < size_; done += work_.job_size)
        Tile::copy(work_.spare + (begin_ + done), work_.home + (begin_ + done),
                   ::min(work_.job_size, size_ - done));
    } else if (method == split_method::fill) {
      if constexpr (!is_stable && requires { segment_.linear.bounds; }) fill();
    } else if (method != split_method::nothing) {
      if constexpr (numeric_keys<keys_type>) {
        with_bins(tables().splitters, 1, [&](const auto& bins) { move(bins); });
      } else {
        move(recorded_bins{work_.counted_bins + begin_});
      }
    }
  }

 private:
  /// Calls `use` with the segment's bin function, which is linear or uses `splitters`.
  template <class Use>
  __device__ void with_bins(const key* splitters, int step, Use use) const {
    if constexpr (numeric_keys<keys_type>) {
      if (segment_.method != split_method::splitters)
        return use(linear_bins<keys_type>(segment_.linear));
    }
    use(splitter_bins<Tile>(work_.tile, splitters, step, bins_));
  }

  [[nodiscard]] __device__ bin_tables<keys_type> tables() const {
    return work_.tables_of(segment_);
  }
  [[nodiscard]] __device__ block_split<Tile> split() const {
    return {work_.tile, bins_, size_, work_.job_size};
  }

  template <class Bins>
  __device__ void count(const Bins& bins) const {
    const unsigned total =
        split().count(bins, work_.side(segment_.piece.is_away).keys + begin_,
                      tables().before_tile + chunk_ * work_.moves_per_chunk() * bins_);
    if (thread_id() >= bins_) return;
    unsigned long long* sums =
        is_stable ? tables().before_group + chunk_ / sort_tuning::group_chunks * bins_
                  : tables().starts;
    if (total > 0) atomicAdd(sums + thread_id(), total);
    if constexpr (is_stable) tables().chunk_counts[chunk_ * bins_ + thread_id()] = total;
  }

  /// For a stable sort, returns where this tile's keys of bin `threadIdx.x` start. They follow the
  /// keys that the segment's earlier tiles put in that bin.
  [[nodiscard]] __device__ index start_in_bin() const {
    const auto all = tables();
    const index group = chunk_ / sort_tuning::group_chunks;
    auto earlier = batch_within<sort_tuning::group_chunks - 1>(
                       group * sort_tuning::group_chunks * bins_, bins_, chunk_ * bins_)
                       .load(all.chunk_counts + thread_id());
    unsigned in_group =
        part_ > chunk_ * work_.moves_per_chunk() ? all.before_tile[part_ * bins_ + thread_id()] : 0;
    DSTL_UNROLL
    for (int i = 0; i + 1 < sort_tuning::group_chunks; ++i) in_group += earlier[i];
    return static_cast<index>(all.starts[thread_id()] +
                              all.before_group[group * bins_ + thread_id()]) +
           in_group;
  }

  /// A stable sort moves one tile, to the places that the counts determine. An unstable sort moves
  /// the whole chunk, and claims the next free places in each bin by an atomic addition.
  template <class Bins>
  __device__ void move(const Bins& bins) const {
    const auto from = work_.side(segment_.piece.is_away) + begin_;
    unsigned long long* cursors = tables().starts;
    index* starts = Tile::shared().offsets;
    if constexpr (is_stable) {
      prefetch_lines(from.keys, size_);
      if constexpr (Tile::has_values) prefetch_lines(from.values, size_);
      if (thread_id() < bins_) starts[threadIdx.x] = start_in_bin();
    }
    split().move(bins, from, work_.side(!segment_.piece.is_away), [&](int count) {
      return is_stable ? starts[threadIdx.x]
                       : static_cast<index>(atomicAdd(cursors + threadIdx.x, count));
    });
  }

  /// Writes the sorted keys from the counts alone. Each bin holds a single value, which is written
  /// over the part of the bin that lies in this chunk.
  __device__ void fill() const {
    index* starts = Tile::shared().offsets;
    if (thread_id() < bins_)
      starts[thread_id()] = static_cast<index>(tables().starts[thread_id()]) - begin_;
    if (threadIdx.x == 0) starts[bins_] = largest_index;
    __syncthreads();
    key* to = work_.home.keys + begin_;
    for (int bin = detail::bisect(0, bins_, [&](int b) { return starts[b + 1] <= 0; });
         starts[bin] < size_; ++bin) {
      const key value = work_.tile.keys.decode(segment_.linear.bounds.low + bin);
      const auto end = static_cast<int>(smaller(starts[bin + 1], size_));
      const auto first = static_cast<int>(larger(starts[bin], 0));
      // Each warp starts at an aligned position, because writing a whole cache line is twice as
      // fast as writing parts of two.
      for (int i = first - static_cast<int>((begin_ + first) % warp_threads) + thread_id(); i < end;
           i += rank_threads) {
        if (i >= first) to[i] = value;
      }
    }
  }

  const sort_work<Tile>& work_;
  const typename sort_work<Tile>::segment& segment_;
  /// The number of this part within the segment. `chunk_` is the number of its chunk.
  index part_;
  index chunk_;
  index begin_;
  int size_;
  int bins_;
};

}  // namespace dstl::detail
