// One block's part of a split. The block makes two passes over its chunk of the input: the first
// counts the keys in each bin, and the second moves them to their bins.
#pragma once

#include <dstl/primitive/split/tile.hpp>

namespace dstl::detail {

/// A bin function that is so cheap that a block calls it again rather than storing its result.
template <class Bins>
concept cheap_bins = requires { &Bins::operator(); } || Bins::is_cheap;

/// A bin function that finds the bins of all of a thread's keys at once, with `classify(batch,
/// first, keys, found)`. `first` is the position of their tile in the chunk.
template <class Bins>
concept batch_bins = Bins::classifies_batches;

/// Either kind of bin function. It must return the same bin for a key in both passes. These
/// concepts make no call, because clang would then reject a `__device__` function.
template <class Bins>
concept bin_function = cheap_bins<Bins> || batch_bins<Bins>;

/// Splits a chunk of `size` elements into `bins` bins, in tiles of `tile_size`. All the block's
/// threads must make each call.
template <class Tile>
class block_split {
  using key = typename Tile::key;
  using columns = typename Tile::columns;
  using rank_type =
      std::conditional_t<Tile::is_stable, stable_rank, unstable_rank<split_tuning::counters>>;

 public:
  __device__ block_split(const Tile& tile, int bins, int size, int tile_size)
      : tile_(tile), bins_(bins), size_(size), tile_size_(tile_size) {}

  /// Returns how many keys are in bin `threadIdx.x`, or 0 if there is no such bin. A stable split
  /// also writes a row of `before_tile` for each tile but the first, with each bin's count in the
  /// earlier tiles.
  template <bin_function Bins>
  __device__ unsigned count(const Bins& bins, const key* from, std::uint16_t* before_tile) const {
    unsigned* words = Tile::shared().counters.words;
    const unsigned copies = 1U << spread();
    for (unsigned i = threadIdx.x; i < bins_ * copies; i += rank_threads) words[i] = 0;
    __syncthreads();
    unsigned* of_lane = words + (threadIdx.x & (copies - 1));
    const auto total_of_bin = [&] {
      unsigned total = 0;
      for (unsigned i = 0; i < copies; ++i)
        total += words[threadIdx.x * copies + ((threadIdx.x + i) & (copies - 1))];
      return total;
    };
    for_each_tile<Bins>([&](auto own, int first, int /*size*/) {
      auto held = Tile::load(own, from + first);
      if (Tile::is_stable && first > 0) {
        before_tile += bins_;
        __syncthreads();
        if (thread_id() < bins_)
          before_tile[thread_id()] = static_cast<std::uint16_t>(total_of_bin());
        __syncthreads();
      }
      unsigned found[Tile::items];
      classify(bins, own, first, held, found);
      for_each_item(own, [&](int i) { atomicAdd(add_bytes(of_lane, found[i] * (4 * copies)), 1); });
    });
    __syncthreads();
    return thread_id() < bins_ ? total_of_bin() : 0;
  }

  /// Moves the elements to their bins in `to`. For each tile, `claim(count)` returns where to put
  /// its `count` elements of bin `threadIdx.x`. The block first groups the tile by bin in shared
  /// memory, so that the writes to each bin are coalesced.
  template <bin_function Bins, class From, std::invocable<int> Claim>
  __device__ void move(const Bins& bins, From from, columns to, Claim claim) const {
    constexpr bool keeps_bins = Tile::has_values || !cheap_bins<Bins>;
    const bool has_bin = thread_id() < bins_;
    index* offsets = Tile::shared().offsets;
    std::uint16_t* tags = tile_.tags();

    for_each_tile<Bins>([&](auto own, int done, int size) {
      auto held = Tile::load(own, from.keys + done);

      unsigned tickets[Tile::items];
      classify(bins, own, done, held, tickets);
      const rank_type ranks(Tile::shared().counters, size, spread());
      ranks.count(own, tickets);
      __syncthreads();
      ranks.scan();

      const int first = has_bin ? ranks.start(threadIdx.x) : 0;
      const int count = has_bin ? ranks.end(threadIdx.x) - first : 0;
      const index start = count == 0 ? 0 : claim(count);
      for_each_item(own, [&](int i) {
        const int position = ranks.position_of(tickets[i]);
        assign(Tile::cells()[position], held[i]);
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
            assign((column + offsets[(tags + own.begin)[own.offset(i)]])[own.offset(i)], element);
          } else {
            assign((column + offsets[bins(element)])[own.offset(i)], element);
          }
        });
      };
      if constexpr (Tile::has_values) {
        auto carried = own.load(from.values + done);
        write_cells(to.keys + own.begin);
        __syncthreads();
        for_each_item(own, [&](int i) {
          assign(Tile::template cells<typename Tile::value>()[tickets[i]], carried[i]);
        });
        __syncthreads();
        write_cells(to.values + own.begin);
      } else {
        write_cells(to.keys + own.begin);
      }
    });
  }

 private:
  /// Each bin has `1 << spread()` counters, as in `unstable_rank`.
  [[nodiscard]] __device__ int spread() const { return spread_for(bins_, split_tuning::counters); }

  /// Calls `use(batch, first, size)` for each tile. With cheap bins, testing whether each item
  /// exists would be a large part of the work, so full tiles get code of their own.
  template <class Bins, class Use>
  __device__ void for_each_tile(Use use) const {
    constexpr int whole = Tile::items * rank_threads;
    int done = 0;
    if constexpr (cheap_bins<Bins>) {
      for (; tile_size_ == whole && done + whole <= size_; done += whole)
        use(spread_over_block<Tile::items>(whole).template as<coverage::full>(), done, whole);
    }
    for (; done < size_; done += tile_size_) {
      const int size = ::min(tile_size_, size_ - done);
      use(spread_over_block<Tile::items>(size), done, size);
    }
  }

  template <class Bins, class Batch>
  __device__ static void classify(const Bins& bins, [[maybe_unused]] Batch own,
                                  [[maybe_unused]] int first, typename Tile::held_keys& held,
                                  unsigned (&found)[Tile::items]) {
    if constexpr (cheap_bins<Bins>) {
      DSTL_UNROLL
      for (int i = 0; i < Tile::items; ++i) found[i] = bins(held[i]);
    } else {
      bins.classify(own, first, held, found);
    }
  }

  const Tile& tile_;
  int bins_;
  int size_;
  int tile_size_;
};

}  // namespace dstl::detail
