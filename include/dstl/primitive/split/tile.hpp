// The tile that one block of a split holds: its shared memory, and each thread's keys.
#pragma once

#include <dstl/simt/block_rank.hpp>
#include <dstl/simt/launch.hpp>
#include <dstl/simt/prefetch.hpp>

namespace dstl::detail {

/// The tuning constants of the split.
struct split_tuning {
  /// With two blocks on a multiprocessor, one works while the other waits for memory.
  static constexpr int blocks_per_sm = 2;
  /// With more counters, fewer lanes would collide on one, but scanning them would take longer.
  /// `split_tile::tags` uses the other half.
  static constexpr int counters = most_rank_counters / 2;
  /// Several tiles share the cost of clearing and adding up a block's counters.
  static constexpr int tiles_per_block = 4;
  template <class Key, class Value>
  static constexpr int items = std::min<int>(16, 96 / std::max(sizeof(Key), sizeof(Value)));
};

struct no_values {};

/// Keys, and the values that move with them.
template <class Key, class Value>
struct key_columns {
  Key* keys;
  Value* values;  ///< Null if there are no values.

  DSTL_FN key_columns operator+(index n) const {
    return {keys + n, values == nullptr ? nullptr : values + n};
  }
};

/// Any iterators over keys and their values, from which a split can read.
template <class Keys, class Values>
struct key_sources {
  Keys keys;
  Values values;
};

/// Returns the sources of a split that reads `columns`. If there are no values, their iterator is
/// never read.
template <class Key, class Value>
auto read_from(key_columns<Key, Value> columns) {
  if constexpr (std::is_same_v<Value, no_values>) {
    return key_sources<const Key*, const Key*>{columns.keys, columns.keys};
  } else {
    return key_sources<const Key*, const Value*>{columns.keys, columns.values};
  }
}

/// A block has one thread for each bin.
inline constexpr int most_bins = rank_threads;

/// Describes a tile in which each thread holds `Items` keys. With `Stable`, the keys within each
/// bin keep their order. `Extra` is shared memory for the caller's own use.
template <class Key, class Value, bool Stable, int Items = split_tuning::items<Key, Value>,
          class Extra = no_values>
struct split_tile {
  using key = Key;
  using value = Value;
  using columns = key_columns<Key, Value>;
  static constexpr bool has_values = !std::is_same_v<Value, no_values>;
  static constexpr bool is_stable = Stable;
  static constexpr int widest = static_cast<int>(larger(size_of<Key>, size_of<Value>));
  static constexpr int items = Items;

  using batch_type = batch<coverage::partial, items>;
  using held_keys = thread_items<key, items>;

  /// The start of the block's shared memory. The tile's cells follow it, and then a 16-bit tag for
  /// each cell.
  struct alignas(pack_bytes) shared_tables {
    rank_counters::storage counters;
    index offsets[most_bins + 1];
    Extra extra;
  };
  static constexpr index bytes_per_element = widest + (Stable ? size_of<std::uint16_t> : 0);
  /// The number of spare cells and tags past the capacity, which let an unrolled loop overrun
  /// without a test.
  static constexpr int slack = 4;

  /// The most elements in a tile. It is a multiple of the block's size.
  int capacity;

  /// Returns the largest capacity that this GPU's shared memory allows, which may be 0.
  static int largest_capacity() {
    constexpr index static_arrays = 1024;
    const index room = most_dynamic_bytes() - size_of<shared_tables> - static_arrays;
    return static_cast<int>(smaller(room / (bytes_per_element * rank_threads), items)) *
           rank_threads;
  }

  /// Returns the shape of a launch in which each block holds such a tile.
  [[nodiscard]] launch_shape shape_for(index blocks) const {
    launch_shape shape(blocks, rank_threads);
    shape.shared_bytes = sizeof(shared_tables) + (capacity + slack) * bytes_per_element;
    return shape;
  }

  __device__ static shared_tables& shared() {
    return *static_cast<shared_tables*>(dynamic_shared_storage());
  }
  /// Returns the cells. They hold the keys first, and the values afterwards.
  template <class T = key>
  __device__ static T* cells() {
    return reinterpret_cast<T*>(&shared() + 1);
  }
  /// An unstable split uses only half of the counters, so its tags go in the other half. The shared
  /// memory that this saves becomes L1 cache.
  [[nodiscard]] __device__ std::uint16_t* tags() const {
    if (!Stable)
      return reinterpret_cast<std::uint16_t*>(shared().counters.words + split_tuning::counters + 1);
    return reinterpret_cast<std::uint16_t*>(cells<char>() + (capacity + slack) * widest);
  }

  /// Loads the thread's keys. Items past the end repeat the tile's first key, so that a comparison
  /// only ever sees real keys.
  template <class Batch, class Keys>
  __device__ static held_keys load(Batch own, const Keys& from) {
    held_keys held;
    if constexpr (Batch::is_partial) {
      const auto first = detail::convert<key>(*from);
      DSTL_UNROLL
      for (int i = 0; i < items; ++i) assign(held[i], first);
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
};

}  // namespace dstl::detail
