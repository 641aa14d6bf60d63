// Loads and stores a tile, which is the part of a range that one block processes. All kernels use
// this code. A thread loads all of its items before it uses any, which hides memory latency.
#pragma once

#include <dstl/simt/launch.hpp>
#include <dstl/simt/pack.hpp>

namespace dstl::detail {

/// One thread's items, held in registers as `Count` packs of `Length` elements.
template <class T, int Count, int Length = 1>
struct thread_items {
  pack<pack<T, Length>, Count> packs;
  __device__ T& operator[](int i) { return at(i); }
  __device__ T& at(int i) { return packs.at(i / Length).at(i % Length); }
};

/// The number of single elements that a thread loads before it uses any: 64 bytes' worth, but at
/// most 16 loads.
template <class T>
inline constexpr int items_in_flight = static_cast<int>(larger(1, smaller(16, 64 / size_of<T>)));

/// Accesses a thread's items directly in memory, without loading them into registers first.
template <class I, int Length>
struct items_in_place {
  I first;
  int step;
  __device__ decltype(auto) at(int i) const { return first[i / Length * step + i % Length]; }
};

/// What is known at compile time about the items of a batch.
enum class coverage : unsigned char {
  partial,  ///< The range may end before the last item.
  full,     ///< All items exist.
  aligned   ///< All items exist, and each pack is aligned for a single access.
};

/// The positions of one thread's items: `Count` packs of `Length` elements. The first pack starts
/// at `begin`, and the packs start `step` elements apart.
template <coverage Coverage, int Count, int Length = 1>
struct batch {
  static constexpr int count = Count;
  static constexpr int length = Length;
  static constexpr int size = Count * Length;
  static constexpr bool is_partial = Coverage == coverage::partial;

  index begin;
  int step;
  /// In a partial batch, only the items whose offsets lie in `[skipped, left)` exist.
  int left = 0;
  int skipped = 0;

  [[nodiscard]] __device__ int offset(int i) const { return i / Length * step + i % Length; }
  [[nodiscard]] __device__ bool has(int i) const {
    return !is_partial || (offset(i) >= skipped && offset(i) < left);
  }
  template <coverage Known>
  [[nodiscard]] __device__ batch<Known, Count, Length> as() const {
    return {begin, step, left};
  }

  /// Loads each existing item `i` into `place(i)`, one element at a time.
  template <class I, class Place>
  __device__ void load(const I& it, Place place) const {
    I next = it + begin;
    DSTL_UNROLL
    for (int i = 0; i < size; ++i) {
      if (has(i)) assign(place(i), next[i % Length]);
      if (i % Length == Length - 1) next = next + step;
    }
  }

  /// Loads and returns the items. An item that does not exist is filled with zero bytes.
  template <class I>
  __device__ auto load(const I& it) const {
    thread_items<value_of<I>, Count, Length> items;
    if constexpr (Coverage == coverage::aligned || (Coverage == coverage::full && Length > 1)) {
      DSTL_UNROLL
      for (int i = 0; i < Count; ++i)
        items.packs[i] = load_pack<Length, Coverage == coverage::aligned>(it + begin, i * step);
    } else {
      if constexpr (Coverage == coverage::partial) items = slot<decltype(items)>::blank().value;
      load(it, [&](int i) -> auto& { return items[i]; });
    }
    return items;
  }

  /// Returns the items to pass to a function of type `F`. They are loaded into registers if `F`
  /// cannot tell a copy from the original. Otherwise they are references to the elements in memory.
  template <class F, class I>
  __device__ auto operands_for(const I& it) const {
    if constexpr (takes_values<F> || !refers_to_elements<I>) {
      return load(it);
    } else if constexpr (Coverage == coverage::aligned && in_rows<I>) {
      auto* first = detail::as_start_of_pack<Length>(detail::address_of(it + begin));
      return items_in_place<decltype(first), Length>{first, step};
    } else {
      return items_in_place<I, Length>{it + begin, step};
    }
  }

  /// Stores `values` as pack number `i`.
  template <class I, class T>
  __device__ void store(const I& it, int i, pack<T, Length> values) const {
    if constexpr (Coverage != coverage::partial && replaced_by<value_of<I>, T>) {
      const auto converted = pack_of<value_of<I>, Length>([&](int k) { return values[k]; });
      store_pack<Coverage == coverage::aligned>(it + begin, i * step, converted);
    } else {
      [[maybe_unused]] const race_of_stores<std::conditional_t<in_rows<I>, void, value_of<I>>>
          race{};
      DSTL_UNROLL
      for (int k = 0; k < Length; ++k) {
        if (has(i * Length + k)) assign((it + begin)[i * step + k], values[k]);
      }
    }
  }

  template <class I, class T>
  __device__ void store(const I& it, thread_items<T, Count, Length>& items) const {
    DSTL_UNROLL
    for (int i = 0; i < Count; ++i) store(it, i, items.packs[i]);
  }

  /// `load_widest` and `store_widest` work like `load` and `store`, but check at run time whether
  /// the batch is complete and aligned. If it is, they access each pack with one instruction.
  template <class I>
  __device__ auto load_widest(const I& it) const {
    if constexpr (gains_from_words<I>) {
      if (is_aligned_in(it)) return as<coverage::aligned>().load(it);
    }
    return load(it);
  }
  template <class I, class T>
  __device__ void store_widest(const I& it, thread_items<T, Count, Length>& items) const {
    if constexpr (gains_from_words<I>) {
      if (is_aligned_in(it)) return as<coverage::aligned>().store(it, items);
    } else if constexpr (requires { it.function().array_at(it.position(), 0); }) {
      if (auto* array = it.function().array_at(it.position() + begin, offset(size - 1) + 1))
        return batch{0, step, left}.store_widest(array, items);
    }
    store(it, items);
  }

  /// Whether aligned accesses through `I` would be wider than ordinary ones.
  template <class I>
  static constexpr bool gains_from_words =
      packed_size<I> % unpackable != 0 && (Length > 1 || alignof(value_of<I>) < packed_size<I>);

  template <class I>
  [[nodiscard]] __device__ bool is_aligned_in(const I& it) const {
    return has(size - 1) && are_aligned<Length>(it + begin, offset(size - 1) + 1);
  }
};

/// Calls `use(i)` for each item that exists. It returns at the first missing item, which is cheaper
/// than a branch around each item.
template <class Batch, class Use>
__device__ void for_each_item(Batch own, Use use) {
  DSTL_UNROLL
  for (int i = 0; i < Batch::size; ++i) {
    if (!own.has(i)) return;
    use(i);
  }
}

/// Returns the batch that starts at `begin`, clipped to a range that ends at `end`.
template <int Count, int Length = 1>
__device__ batch<coverage::partial, Count, Length> batch_within(index begin, int step, index end) {
  return {begin, step, static_cast<int>(larger(0, smaller(end - begin, index{Count} * step)))};
}

/// Returns the index of the first of this thread's `Count` packs in tile number `tile`. Each warp
/// has a contiguous part of the tile, within which a thread's packs are `warp_threads` packs apart.
template <int Count>
__device__ index first_pack(index tile, int threads = block_threads) {
  return tile * Count * threads + ((thread_id() - lane_id()) * Count + lane_id());
}

/// Returns this thread's batch of its block's tile, in a range of `n` elements.
template <int Count, int Length = 1>
__device__ auto warp_striped(index n, int threads = block_threads, unsigned tile = blockIdx.x) {
  return batch_within<Count, Length>(first_pack<Count>(tile, threads) * Length,
                                     warp_threads * Length, n);
}

/// Returns how many warps of this block lie entirely within a range of `n` elements, when each warp
/// takes `stretch` elements.
template <int Threads>
__device__ int full_warps(index n, int stretch, unsigned tile) {
  constexpr int warps = Threads / warp_threads;
  return static_cast<int>(smaller(n - index{tile} * warps * stretch, warps * stretch)) / stretch;
}

}  // namespace dstl::detail
