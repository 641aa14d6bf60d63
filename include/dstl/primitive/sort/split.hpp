// A block's two passes over a chunk of a segment: it counts the keys of each bin, and later moves
// them to their bins in the other array.
#pragma once

#include <dstl/primitive/sort/work.hpp>
#include <dstl/utility/bisect.hpp>

namespace dstl::detail {

template <class Tile>
class sort_chunk {
  using keys_type = typename Tile::keys_type;
  using key = typename Tile::key;
  static constexpr bool is_stable = keys_type::is_stable;
  using rank_type = std::conditional_t<is_stable, stable_rank, unstable_rank<split_counters>>;
  template <class Bins>
  static constexpr bool is_linear = std::is_same_v<Bins, linear_bins<keys_type>>;

 public:
  /// Takes one of `parts` equal parts of a chunk.
  __device__ sort_chunk(const sort_work<Tile>& work, int list, index number, int parts)
      : work_(work),
        segment_(work.list(list)[work.segment_of_chunk[static_cast<unsigned>(number) / parts]]),
        part_(number - segment_.first_chunk * parts),
        chunk_(static_cast<unsigned>(number) / parts - segment_.first_chunk),
        begin_(segment_.piece.begin + part_ * (work.chunk_size / parts)),
        size_(static_cast<int>(
            smaller(work.chunk_size / parts, segment_.piece.begin + segment_.piece.size - begin_))),
        bins_(segment_.bins) {}

  __device__ void count() const {
    if (segment_.method == split_method::copy) return;
    with_bins(work_.sample_of(segment_.piece), segment_.sample_step,
              [&](const auto& bins) { count(bins); });
  }

  __device__ void move() const {
    const split_method method = segment_.method;
    if (size_ <= 0) return;
    if (method == split_method::copy) {
      for (int done = 0; done < size_; done += work_.job_size)
        Tile::copy(work_.spare + (begin_ + done), work_.home + (begin_ + done), tile_size(done));
    } else if (method == split_method::fill) {
      if constexpr (!is_stable && requires { segment_.linear.bounds; }) fill();
    } else if (method != split_method::nothing) {
      if constexpr (numeric_keys<keys_type>) {
        with_bins(tables().splitters, 1, [&](const auto& bins) { scatter(bins); });
      } else {
        scatter(as_counted{});
      }
    }
  }

 private:
  /// Stands for the bins that `count` recorded.
  struct as_counted {};

  template <class Use>
  __device__ void with_bins(const key* splitters, int step, Use use) const {
    if constexpr (numeric_keys<keys_type>) {
      if (segment_.method != split_method::splitters)
        return use(linear_bins<keys_type>(segment_.linear));
    }
    use(splitter_bins<Tile>(work_.tile, splitters, step, bins_));
  }

  [[nodiscard]] __device__ int tile_size(int done) const {
    return ::min(work_.job_size, size_ - done);
  }

  /// Each bin has `1 << spread()` counters, as in `unstable_rank`.
  [[nodiscard]] __device__ int spread() const { return spread_for(bins_, split_counters); }

  /// Calls `use(batch, first, size)` for each tile. Linear bins are so cheap that whole tiles get
  /// code of their own, with no test for each item.
  template <class Bins, class Use>
  __device__ void for_each_tile(const Bins& /*bins*/, Use use) const {
    constexpr int whole = Tile::items * rank_threads;
    int done = 0;
    if constexpr (is_linear<Bins>) {
      for (; work_.job_size == whole && done + whole <= size_; done += whole)
        use(spread_over_block<Tile::items>(whole).template as<coverage::full>(), done, whole);
    }
    for (; done < size_; done += work_.job_size)
      use(spread_over_block<Tile::items>(tile_size(done)), done, tile_size(done));
  }

  template <class Bins, class Batch>
  __device__ void classify(const Bins& bins, [[maybe_unused]] Batch own, [[maybe_unused]] int first,
                           typename Tile::held_keys& held, unsigned (&found)[Tile::items]) const {
    if constexpr (std::is_same_v<Bins, as_counted>) {
      const std::uint16_t* counted = work_.counted_bins + (begin_ + first + own.begin);
      DSTL_UNROLL
      for (int i = 0; i < Tile::items; ++i) found[i] = own.has(i) ? counted[own.offset(i)] : 0;
    } else if constexpr (is_linear<Bins>) {
      DSTL_UNROLL
      for (int i = 0; i < Tile::items; ++i) found[i] = bins(held[i]);
    } else {
      bins.classify(own, held, found);
    }
  }

  [[nodiscard]] __device__ bin_tables<keys_type> tables() const {
    return work_.tables_of(segment_);
  }

  template <class Bins>
  __device__ void count(const Bins& bins) const {
    unsigned* words = Tile::shared().counters.words;
    const unsigned copies = 1U << spread();
    for (unsigned i = threadIdx.x; i < bins_ * copies; i += rank_threads) words[i] = 0;
    __syncthreads();
    const key* from = work_.side(segment_.piece.is_away).keys + begin_;
    unsigned* of_lane = words + (threadIdx.x & (copies - 1));
    const auto total_of_bin = [&] {
      unsigned total = 0;
      for (unsigned i = 0; i < copies; ++i)
        total += words[threadIdx.x * copies + ((threadIdx.x + i) & (copies - 1))];
      return total;
    };
    std::uint16_t* before_tile = tables().before_tile + chunk_ * work_.moves_per_chunk() * bins_;
    for_each_tile(bins, [&](auto own, int first, int /*size*/) {
      auto held = Tile::load(own, from + first);
      if (is_stable && first > 0) {
        before_tile += bins_;
        __syncthreads();
        if (thread_id() < bins_)
          before_tile[thread_id()] = static_cast<std::uint16_t>(total_of_bin());
        __syncthreads();
      }
      unsigned found[Tile::items];
      classify(bins, own, first, held, found);
      if constexpr (!numeric_keys<keys_type>) {
        std::uint16_t* counted = work_.counted_bins + (begin_ + first + own.begin);
        for_each_item(
            own, [&](int i) { counted[own.offset(i)] = static_cast<std::uint16_t>(found[i]); });
      }
      for_each_item(own, [&](int i) { atomicAdd(add_bytes(of_lane, found[i] * (4 * copies)), 1); });
    });
    __syncthreads();
    if (thread_id() >= bins_) return;
    const unsigned total = total_of_bin();
    unsigned long long* sums =
        is_stable ? tables().before_group + chunk_ / chunks_per_group * bins_ : tables().starts;
    if (total > 0) atomicAdd(sums + thread_id(), total);
    if constexpr (is_stable) tables().chunk_counts[chunk_ * bins_ + thread_id()] = total;
  }

  /// Where this tile's keys of this thread's bin go, after those of the segment's earlier tiles.
  [[nodiscard]] __device__ index start_in_bin() const {
    const auto all = tables();
    const index group = chunk_ / chunks_per_group;
    auto earlier =
        batch_within<chunks_per_group - 1>(group * chunks_per_group * bins_, bins_, chunk_ * bins_)
            .load(all.chunk_counts + thread_id());
    unsigned in_group =
        part_ > chunk_ * work_.moves_per_chunk() ? all.before_tile[part_ * bins_ + thread_id()] : 0;
    DSTL_UNROLL
    for (int i = 0; i + 1 < chunks_per_group; ++i) in_group += earlier[i];
    return static_cast<index>(all.starts[thread_id()] +
                              all.before_group[group * bins_ + thread_id()]) +
           in_group;
  }

  /// Orders each tile by bin in shared memory, so that a bin's elements are written side by side.
  template <class Bins>
  __device__ void scatter(const Bins& bins) const {
    constexpr bool keeps_bins = Tile::has_values || !is_linear<Bins>;
    const auto from = work_.side(segment_.piece.is_away) + begin_;
    const auto to = work_.side(!segment_.piece.is_away);
    const bool has_bin = thread_id() < bins_;
    unsigned long long* cursors = tables().starts;
    index* offsets = Tile::shared().offsets;
    if constexpr (is_stable) {
      Tile::prefetch(from.keys, size_);
      if constexpr (Tile::has_values) Tile::prefetch(from.values, size_);
      if (has_bin) offsets[threadIdx.x] = start_in_bin();
    }
    std::uint16_t* tags = work_.tile.tags();

    for_each_tile(bins, [&](auto own, int done, int size) {
      auto held = Tile::load(own, from.keys + done);

      unsigned tickets[Tile::items];
      classify(bins, own, done, held, tickets);
      const rank_type ranks(Tile::shared().counters, size, spread());
      ranks.count(own, tickets);
      __syncthreads();
      ranks.scan();

      const int first = has_bin ? ranks.start(threadIdx.x) : 0;
      const int count = has_bin ? ranks.end(threadIdx.x) - first : 0;
      const index start = count == 0  ? 0
                          : is_stable ? offsets[threadIdx.x]
                                      : static_cast<index>(atomicAdd(cursors + threadIdx.x, count));
      for_each_item(own, [&](int i) {
        const int position = ranks.position_of(tickets[i]);
        Tile::cells()[position] = held[i];
        if (keeps_bins) tags[position] = static_cast<std::uint16_t>(ranks.bin_of(tickets[i]));
        tickets[i] = position;
      });
      offsets[threadIdx.x] = start - first;
      __syncthreads();

      const auto write_cells = [&]<class T>(T* column) {
        const T* cells = Tile::template cells<T>() + own.begin;
        for_each_item(own, [&](int i) {
          const T element = cells[own.offset(i)];
          if constexpr (keeps_bins) {
            (column + offsets[(tags + own.begin)[own.offset(i)]])[own.offset(i)] = element;
          } else {
            (column + offsets[bins(element)])[own.offset(i)] = element;
          }
        });
      };
      if constexpr (Tile::has_values) {
        auto carried = own.load(from.values + done);
        write_cells(to.keys + own.begin);
        __syncthreads();
        for_each_item(own, [&](int i) {
          Tile::template cells<typename Tile::value>()[tickets[i]] = carried[i];
        });
        __syncthreads();
        write_cells(to.values + own.begin);
      } else {
        write_cells(to.keys + own.begin);
      }
    });
  }

  /// Writes each bin's one value over its part of the chunk.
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
      // Whole lines are written twice as quickly as parts of two.
      for (int i = first - static_cast<int>((begin_ + first) % warp_threads) + thread_id(); i < end;
           i += rank_threads) {
        if (i >= first) to[i] = value;
      }
    }
  }

  const sort_work<Tile>& work_;
  const typename sort_work<Tile>::segment& segment_;
  index part_;  ///< Its number within the segment, and its chunk's.
  index chunk_;
  index begin_;
  int size_;
  int bins_;
};

}  // namespace dstl::detail
