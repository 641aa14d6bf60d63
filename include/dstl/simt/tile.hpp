// The one way that kernels load and store a tile. Loading all of a thread's items before using any
// hides the memory's latency.
#pragma once

#include <dstl/simt/launch.hpp>
#include <dstl/simt/pack.hpp>

namespace dstl::detail {

/// A thread's items, in registers: `Count` packs of `Length`.
template <class T, int Count, int Length = 1>
struct thread_items {
  pack<pack<T, Length>, Count> packs;
  __device__ T& operator[](int i) { return at(i); }
  __device__ T& at(int i) { return packs.at(i / Length).at(i % Length); }
};

/// How many single elements a thread loads before it uses any: 64 bytes, in at most 16 loads.
template <class T>
inline constexpr int items_in_flight = static_cast<int>(larger(1, smaller(16, 64 / size_of<T>)));

/// A thread's items where they lie in memory.
template <class I, int Length>
struct items_in_place {
  I first;
  int step;
  __device__ decltype(auto) at(int i) const { return first[i / Length * step + i % Length]; }
};

enum class coverage : unsigned char {
  partial,  ///< The range may end among the items.
  full,     ///< All exist.
  aligned   ///< All exist, and each pack is an aligned word.
};

/// Where a thread's items lie: `Count` packs of `Length` elements, `step` elements apart.
template <coverage Coverage, int Count, int Length = 1>
struct batch {
  static constexpr int count = Count;
  static constexpr int length = Length;
  static constexpr int size = Count * Length;
  static constexpr bool is_partial = Coverage == coverage::partial;

  index begin;
  int step;
  /// A partial batch has the items whose offsets lie in `[skipped, left)`.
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

  /// Loads each item `i` that exists into `place(i)`, an element at a time.
  template <class I, class Place>
  __device__ void load(const I& it, Place place) const {
    I next = it + begin;
    DSTL_UNROLL
    for (int i = 0; i < size; ++i) {
      if (has(i)) assign(place(i), next[i % Length]);
      if (i % Length == Length - 1) next = next + step;
    }
  }

  /// Items that do not exist are all zero bytes.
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

  /// What to call `F` with: the elements themselves, unless it cannot tell them from copies.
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

  /// Stores pack `i`.
  template <class I, class T>
  __device__ void store(const I& it, int i, pack<T, Length> values) const {
    if constexpr (Coverage != coverage::partial && replaced_by<value_of<I>, T>) {
      const auto converted = pack_of<value_of<I>, Length>([&](int k) { return values[k]; });
      store_pack<Coverage == coverage::aligned>(it + begin, i * step, converted);
    } else {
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

  /// As `load` and `store`, but by whole words where the range and its alignment allow.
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

  template <class I>
  static constexpr bool gains_from_words =
      packed_size<I> % unpackable != 0 && (Length > 1 || alignof(value_of<I>) < packed_size<I>);

  template <class I>
  [[nodiscard]] __device__ bool is_aligned_in(const I& it) const {
    return has(size - 1) && are_aligned<Length>(it + begin, offset(size - 1) + 1);
  }
};

/// Calls `use(i)` for each item that exists. Leaving at the first that does not is cheaper than a
/// branch round each.
template <class Batch, class Use>
__device__ void for_each_item(Batch own, Use use) {
  DSTL_UNROLL
  for (int i = 0; i < Batch::size; ++i) {
    if (!own.has(i)) return;
    use(i);
  }
}

/// The batch from `begin`, in a range that ends at `end`.
template <int Count, int Length = 1>
__device__ batch<coverage::partial, Count, Length> batch_within(index begin, int step, index end) {
  return {begin, step, static_cast<int>(larger(0, smaller(end - begin, index{Count} * step)))};
}

/// The first of this thread's `Count` packs in a block's tile. Each warp has a stretch of its own,
/// in which a thread's packs are `warp_threads` apart.
template <int Count>
__device__ index first_pack(index tile, int threads = block_threads) {
  return tile * Count * threads + ((thread_id() - lane_id()) * Count + lane_id());
}

/// This thread's batch in its block's tile of `n` elements.
template <int Count, int Length = 1>
__device__ auto warp_striped(index n, int threads = block_threads) {
  return batch_within<Count, Length>(first_pack<Count>(blockIdx.x, threads) * Length,
                                     warp_threads * Length, n);
}

/// The warps of a block that lie wholly within `n` elements, when each takes `stretch`.
template <int Threads>
__device__ int full_warps(index n, int stretch) {
  constexpr int warps = Threads / warp_threads;
  return static_cast<int>(smaller(n - index{blockIdx.x} * warps * stretch, warps * stretch)) /
         stretch;
}

}  // namespace dstl::detail
