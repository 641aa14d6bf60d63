// What one block of the GPU's sort holds: its shared memory, and each thread's keys.
#pragma once

#include <dstl/primitive/sort/keys.hpp>
#include <dstl/simt/block_rank.hpp>

namespace dstl::detail {

struct no_values {};

/// Keys, and the values that move with them.
template <class Key, class Value>
struct sort_columns {
  Key* keys;
  Value* values;  ///< Null if there are none.

  DSTL_FN sort_columns operator+(index n) const {
    return {keys + n, values == nullptr ? nullptr : values + n};
  }
};

/// A thread for each bin.
inline constexpr int most_bins = rank_threads;

/// More would part the lanes better, but take longer to scan.
inline constexpr int split_counters = most_rank_counters / 2;

template <class Keys, class Value>
struct sort_tile {
  using keys_type = Keys;
  using key = typename Keys::key;
  using value = Value;
  using columns = sort_columns<key, Value>;
  static constexpr bool has_values = !std::is_same_v<Value, no_values>;
  static_assert(Keys::is_stable || !has_values);
  static constexpr int widest = static_cast<int>(larger(size_of<key>, size_of<Value>));

  /// As many as fit in 24 registers, and leave one for each rank. A merge needs an odd number, so
  /// that threads start in different banks.
  static constexpr int items =
      numeric_keys<Keys> ? std::min(16, 96 / widest) : (std::min(16, 96 / widest) - 1) | 1;
  /// A tile of samples gives each splitter at least eight.
  static constexpr int most_splitters = items >= 8   ? most_bins
                                        : items >= 4 ? 256
                                        : items >= 2 ? 128
                                                     : 64;

  using batch_type = batch<coverage::partial, items>;
  using held_keys = thread_items<key, items>;

  /// The start of the block's shared memory. The tile and its tags follow.
  struct alignas(pack_bytes) shared_tables {
    rank_counters::storage counters;
    index offsets[most_bins + 1];
    key tree[most_splitters];
    bool repeats[most_splitters];
  };
  static constexpr index bytes_per_element =
      widest + (Keys::is_stable ? size_of<std::uint16_t> : 0);
  /// Cells and tags past the capacity, which let a loop run on without a test.
  static constexpr int slack = 4;

  Keys keys;
  /// A multiple of the block's size: all that the items and this card's memory hold.
  int capacity;

  __device__ static shared_tables& shared() {
    return *static_cast<shared_tables*>(dynamic_shared_storage());
  }
  /// Keys and values take turns in the same memory.
  template <class T = key>
  __device__ static T* cells() {
    return reinterpret_cast<T*>(&shared() + 1);
  }
  /// An unstable sort has tags only in a split, which leaves half of the counters free. The shared
  /// memory that this saves is L1 cache.
  [[nodiscard]] __device__ std::uint16_t* tags() const {
    if (!Keys::is_stable)
      return reinterpret_cast<std::uint16_t*>(shared().counters.words + split_counters + 1);
    return reinterpret_cast<std::uint16_t*>(cells<char>() + (capacity + slack) * widest);
  }

  /// Items past the end repeat the first key, so that comparisons see only real ones.
  template <class Batch>
  __device__ static held_keys load(Batch own, const key* from) {
    held_keys held;
    if constexpr (Batch::is_partial) {
      const key first = *from;
      DSTL_UNROLL
      for (int i = 0; i < items; ++i) held[i] = first;
    }
    own.load(from, [&](int i) -> key& { return held[i]; });
    return held;
  }

  __device__ static void copy(columns from, columns to, int size) {
    const batch_type own = spread_over_block<items>(size);
    auto held = own.load(from.keys);
    own.store(to.keys, held);
    if constexpr (has_values) {
      auto carried = own.load(from.values);
      own.store(to.values, carried);
    }
  }

  template <class T>
  __device__ static void prefetch(const T* from, int size) {
    const int at = thread_id() * line_bytes;
    if (at < size * size_of<T>) prefetch_to_l2(add_bytes(from, at));
  }

  /// Where the number in cell `i` belongs, among those in `[first, end)`. Any after those are
  /// greater.
  [[nodiscard]] __device__ int position_among(int i, key rank, int first, int end) const {
    const auto tag_of = [&](int j) { return Keys::is_stable ? tags()[j] : j; };
    const int tag = tag_of(i);
    int position = first;
    DSTL_NO_UNROLL
    do {
      DSTL_UNROLL
      for (int j = first; j < first + slack; ++j) {
        const key other = Keys::rank(cells()[j]);
        if ((other < rank) | ((other == rank) & (tag_of(j) < tag))) ++position;
      }
      first += slack;
    } while (first < end);
    return position;
  }

  /// Writes the key in cell `i` to position `place(i, key)`. Its tag says which value goes with it.
  /// `from` may be `to`.
  template <class Place>
  __device__ void write_sorted(columns from, columns to, int size, Place place) const {
    const auto write_key = [&](int i) {
      const key code = cells()[i];
      const int position = place(i, code);
      to.keys[position] = keys.decode(code);
      return static_cast<unsigned>(position);
    };
    if constexpr (!has_values) {
      for (int i = thread_id(); i < size; i += rank_threads) write_key(i);
    } else {
      const batch_type own{thread_id(), rank_threads, size - thread_id()};
      unsigned routes[items] = {};
      for_each_item(own, [&](int k) {
        const int i = thread_id() + own.offset(k);
        routes[k] = write_key(i) << 16U | tags()[i];
      });
      if (from.values == nullptr) return;
      auto carried = own.load(from.values);
      __syncthreads();
      own.store(cells<Value>(), carried);
      __syncthreads();
      DSTL_UNROLL
      for (int k = 0; k < items; ++k) {
        if (own.has(k)) to.values[routes[k] >> 16U] = cells<Value>()[routes[k] & 0xffffU];
      }
    }
  }
};

}  // namespace dstl::detail
