// The primitive for work that must run sequentially.
//
//   for_each_in_turn<Executor, Reads>(n, f, its...)
//
// The calling thread calls `f(its[i]...)` for each `i` in order. `Reads` says whether `f` reads the
// elements, in which case they are prefetched.
#pragma once

#include <dstl/execution/executor.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/simt/tiling.hpp>
#endif

namespace dstl::detail {

#ifdef DSTL_HAS_KERNELS
/// Brings `Count` elements into the L1 cache, by asynchronous copies whose results are never read.
/// With the prefetch instruction instead, the loop is three times slower. `Which` gives two arrays
/// separate destinations.
template <int Count, std::size_t Which, class T>
__device__ void warm_cache(const T* first) {
  constexpr int sector = 32;
  constexpr int sectors = Count * sizeof(T) / sector;
  auto* unused = shared_array<unsigned, sectors, std::index_sequence<Which>>();
  const auto* words = reinterpret_cast<const unsigned*>(
      add_bytes(first, -static_cast<index>(reinterpret_cast<std::uintptr_t>(first) % 4)));
  for (int i = 0; i < sectors; ++i) start_copy(unused[i], words[i * sector / 4]);
}

/// The loop for a thread that runs alone in its kernel, and so has no other threads to hide the
/// latency of memory. It processes whole stretches with prefetching, and returns the position where
/// it stopped. Accesses stay in order, unless the compiler can see that `f` would not notice.
template <bool Reads, class F, class T, class... Others>
__device__ index stretches_in_turn(index n, F& f, T* first, Others*... others) {
  // A stretch is long enough to hide the loop's overhead even if each element takes one
  // instruction.
  constexpr int stretch = 64;
  constexpr int lead = 4 * stretch;
  constexpr int length = pack_length<T*>;
  index i = 0;
  for (; i < n && !are_aligned<length>(first + i, length); ++i) f(first[i], others[i]...);
  DSTL_NO_UNROLL
  for (; i + lead + lead <= n; i += stretch) {
    if (Reads && (i & (lead - stretch)) == 0) {
      finish_copies();
      detail::warm_cache<lead, 0>(first + i + lead);
      (detail::warm_cache<lead, 1>(others + i + lead), ...);
    }
    // Inside a loop, nvcc forgets an assumption about alignment, but it does remember a mask.
    auto* aligned = reinterpret_cast<T*>(  // NOLINT(performance-no-int-to-ptr)
        reinterpret_cast<std::uintptr_t>(first + i) & -std::uintptr_t{pack_bytes});
    DSTL_UNROLL
    for (int k = 0; k < stretch; ++k) f(aligned[k], others[i + k]...);
  }
  finish_copies();
  return i;
}
#endif

template <class Executor, bool Reads, class F, class... Iterators>
DSTL_FN void for_each_in_turn(index n, F f, Iterators... its) {
  index i = 0;
#ifdef DSTL_HAS_KERNELS
  if constexpr (std::is_same_v<Executor, gpu_executor> &&
                ((std::is_pointer_v<Iterators> && packed_size<Iterators> != unpackable) && ...)) {
    DSTL_IF_IN_KERNEL(i = detail::stretches_in_turn<Reads>(n, f, its...);)
  }
#endif
  for (; i < n; ++i) f(its[i]...);
}

}  // namespace dstl::detail
