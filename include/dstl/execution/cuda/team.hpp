// The threads of a warp or block as an executor, and the few collectives that primitives build on.
#pragma once

#include <concepts>

#include <dstl/iterator/element.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

inline constexpr int warp_threads = 32;

/// A value's bytes, in the words that lanes exchange.
template <class T>
struct words_of {
  static constexpr int count = (sizeof(T) + 3) / 4;
  unsigned words[count]{};

  words_of() = default;
  __device__ explicit words_of(const T& from) {
    memcpy(words, static_cast<const void*>(__builtin_addressof(from)), sizeof(T));
  }
  [[nodiscard]] __device__ T value() const {
    slot<T> result;
    memcpy(static_cast<void*>(__builtin_addressof(result.value)), words, sizeof(T));
    return result.value;
  }
};

__device__ inline int rank_in_block() {
  return static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
}
__device__ inline int block_size() {
  return static_cast<int>(blockDim.x * blockDim.y * blockDim.z);
}

/// The `value` of the lane `source`.
template <class T>
__device__ T shuffle(const T& value, int source, unsigned lanes = ~0U) {
  words_of<T> bits(value);
#pragma unroll
  for (unsigned& word : bits.words) word = __shfl_sync(lanes, word, source);
  return bits.value();
}

template <std::size_t Bytes, std::size_t Alignment>
__device__ void* shared_bytes() {
  __shared__ __align__(Alignment) unsigned char bytes[Bytes];
  return bytes;
}

/// Shared memory for `Count` values. Every caller that asks for this size gets the same.
template <class T, int Count>
__device__ T* shared_cells() {
  return static_cast<T*>(shared_bytes<sizeof(T) * Count, alignof(T)>());
}

/// The calling warp. The last of a block may have fewer than 32 threads.
struct warp_team {
  __device__ static int rank() { return rank_in_block() % warp_threads; }
  __device__ static int size() {
    return ::min(warp_threads, block_size() - (rank_in_block() - rank()));
  }
  __device__ static unsigned mask() { return 0xffffffffU >> (warp_threads - size()); }
  __device__ static void sync() { __syncwarp(mask()); }
  __device__ static bool any(bool vote) { return __any_sync(mask(), vote) != 0; }

  /// The `value` of the thread at rank `source`.
  template <class T>
  __device__ static T share(const T& value, int source = 0) {
    return shuffle(value, source, mask());
  }

  /// `merge` over the values of ranks 0 to this one, in order.
  template <class T, class Merge>
  __device__ static T scan(const T& value, Merge& merge) {
    slot<T> total = value;
    for (int distance = 1; distance < size(); distance *= 2) {
      const T earlier = share(total.value, ::max(rank() - distance, 0));
      if (rank() >= distance) total = merge(earlier, total.value);
    }
    return total.value;
  }

  /// `merge` over every thread's value, in order. Every thread gets the result.
  template <class T, class Merge>
  __device__ static T reduce(const T& value, Merge& merge) {
    return share(scan(value, merge), size() - 1);
  }
};

/// The calling block, of any shape. Its collectives mean what `warp_team`'s do.
struct block_team {
  __device__ static int rank() { return rank_in_block(); }
  __device__ static int size() { return block_size(); }
  __device__ static void sync() { __syncthreads(); }
  __device__ static bool any(bool vote) { return __syncthreads_or(static_cast<int>(vote)) != 0; }

  template <class T>
  __device__ static T share(const T& value, int source = 0) {
    T* cell = shared_cells<T, warp_threads>();
    if (rank() == source) assign(*cell, value);
    sync();
    const T result = *cell;
    sync();
    return result;
  }

  template <class T, class Merge>
  __device__ static T scan(const T& value, Merge& merge) {
    slot<T> total = warp_team::scan(value, merge);
    const T* through_warp = scan_warp_totals(total.value, merge);
    if (warp() > 0) total = merge(through_warp[warp() - 1], total.value);
    sync();
    return total.value;
  }

  template <class T, class Merge>
  __device__ static T reduce(const T& value, Merge& merge) {
    const T result = scan_warp_totals(warp_team::scan(value, merge), merge)[warps() - 1];
    sync();
    return result;
  }

 private:
  __device__ static int warp() { return rank() / warp_threads; }
  __device__ static int warps() { return (size() + warp_threads - 1) / warp_threads; }

  /// Takes each warp's total from its last thread. The caller must `sync` after reading the result.
  template <class T, class Merge>
  __device__ static const T* scan_warp_totals(const T& total, Merge& merge) {
    T* totals = shared_cells<T, warp_threads>();
    if (warp_team::rank() == warp_team::size() - 1) assign(totals[warp()], total);
    sync();
    if (warp() == 0) {
      slot<T> through = totals[::min(rank(), warps() - 1)];
      for (int distance = 1; distance < warps(); distance *= 2) {
        const T earlier = warp_team::share(through.value, ::max(rank() - distance, 0));
        if (rank() >= distance && rank() < warps()) through = merge(earlier, through.value);
      }
      warp_team::sync();
      if (rank() < warps()) assign(totals[rank()], through.value);
    }
    sync();
    return totals;
  }
};

/// Every primitive leaves a team synchronised, with its writes visible to all members.
template <class E>
concept team = std::same_as<E, warp_team> || std::same_as<E, block_team>;

template <team Team>
__device__ index workers(Team /*team*/) {
  return Team::size();
}

/// Where a thread stands among those of its team that voted true, and how many did.
struct vote_count {
  int before;
  int total;
};

template <team Team>
__device__ vote_count count_votes(bool vote) {
  auto add = [](int a, int b) { return a + b; };
  const int through = Team::scan(vote ? 1 : 0, add);
  const int total = Team::share(through, Team::size() - 1);
  Team::sync();
  return {through - (vote ? 1 : 0), total};
}

}  // namespace dstl::detail

#endif
