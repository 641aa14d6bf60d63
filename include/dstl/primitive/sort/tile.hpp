// The tile that one block of the GPU's sort holds in shared memory.
#pragma once

#include <dstl/primitive/sort/keys.hpp>
#include <dstl/primitive/split/tile.hpp>

namespace dstl::detail {

/// The number of keys that each thread holds. A merge sort needs an odd number, so that the threads
/// start in different shared memory banks.
template <class Keys, class Value, int Most = split_tuning::items<typename Keys::key, Value>>
inline constexpr int sort_items = numeric_keys<Keys> ? Most : (Most - 1) | 1;

/// A segment's splitters as a binary search tree, in which node `i` has the children `2 * i` and
/// `2 * i + 1`. The capacity is such that a tile of samples has at least eight for each splitter.
template <class Key, int Items>
struct splitter_tree {
  static constexpr int capacity = Items >= 8 ? most_bins : Items >= 4 ? 256 : Items >= 2 ? 128 : 64;

  Key keys[capacity];
  /// Whether each splitter equals the next one in sorted order.
  bool repeats[capacity];
};

template <class Keys, class Value, int Items = sort_items<Keys, Value>>
using split_tile_for = split_tile<typename Keys::key, Value, Keys::is_stable, Items,
                                  splitter_tree<typename Keys::key, Items>>;

/// Extends the split's tile with the order of the keys, and with the last steps of sorting a tile.
template <sort_keys Keys, class Value>
struct sort_tile : split_tile_for<Keys, Value> {
  using base = split_tile_for<Keys, Value>;
  using base::has_values;
  using base::items;
  using base::slack;
  using base::tags;
  using typename base::batch_type;
  using typename base::columns;
  using typename base::key;
  using keys_type = Keys;
  static_assert(Keys::is_stable || !has_values);
  static constexpr int most_splitters = splitter_tree<key, items>::capacity;

  Keys keys;

  sort_tile(const Keys& order, int length) : base{length}, keys(order) {}

  /// Returns the sorted position of the number in cell `i`, by counting the lesser ones in cells
  /// `[first, end)`. Ties are broken by tag in a stable sort, and otherwise by cell. The loop may
  /// read past `end`, which is harmless because those keys are greater.
  [[nodiscard]] __device__ int position_among(int i, key rank, int first, int end) const {
    const auto tag_of = [&](int j) { return Keys::is_stable ? tags()[j] : j; };
    const int tag = tag_of(i);
    int position = first;
    DSTL_NO_UNROLL
    do {
      DSTL_UNROLL
      for (int j = first; j < first + slack; ++j) {
        const key other = Keys::rank(base::cells()[j]);
        if ((other < rank) | ((other == rank) & (tag_of(j) < tag))) ++position;
      }
      first += slack;
    } while (first < end);
    return position;
  }

  /// Writes the key in each cell `i` to position `place(i, key)` of `to`, along with the value that
  /// the cell's tag points to. `from` may be the same as `to`.
  template <class Place>
  __device__ void write_sorted(columns from, columns to, int size, Place place) const {
    const auto write_key = [&](int i) {
      const key code = base::cells()[i];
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
        // The upper half is the value's destination, and the lower half is its source.
        routes[k] = write_key(i) << 16U | tags()[i];
      });
      if (from.values == nullptr) return;
      auto carried = own.load(from.values);
      __syncthreads();
      own.store(base::template cells<Value>(), carried);
      __syncthreads();
      DSTL_UNROLL
      for (int k = 0; k < items; ++k) {
        if (own.has(k))
          to.values[routes[k] >> 16U] = base::template cells<Value>()[routes[k] & 0xffffU];
      }
    }
  }
};

}  // namespace dstl::detail
