// The primitive for work that must be sequential.
//
//   for_each_in_turn<Executor, Reads>(n, f, its...)
//
// It calls `f(its[i]...)` for each `i`, in the calling thread. `Reads` says whether to fetch ahead.
#pragma once

#include <dstl/execution/executor.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/simt/tiling.hpp>
#endif

namespace dstl::detail {

#ifdef DSTL_HAS_KERNELS
/// Brings `Count` elements into the L1 cache, by copies that nothing reads. The prefetch
/// instruction leaves the loop three times slower. `Which` keeps two arrays' copies apart.
template <int Count, std::size_t Which, class T>
__device__ void warm_cache(const T* first) {
  constexpr int sector = 32;
  constexpr int sectors = Count * sizeof(T) / sector;
  auto* unused = shared_array<unsigned, sectors, std::index_sequence<Which>>();
  const auto* words = reinterpret_cast<const unsigned*>(
      add_bytes(first, -static_cast<index>(reinterpret_cast<std::uintptr_t>(first) % 4)));
  for (int i = 0; i < sectors; ++i) start_copy(unused[i], words[i * sector / 4]);
}

/// For a thread that has a kernel to itself, and so nothing else to hide its waits for memory. It
/// goes through whole stretches, and says where they end. Each access stays in its turn, unless the
/// compiler sees that `f` cannot tell.
template <bool Reads, class F, class T, class... Others>
__device__ index stretches_in_turn(index n, F& f, T* first, Others*... others) {
  // Long enough to hide the loop's own steps behind one instruction for each element.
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
    // In a loop nvcc forgets a promise of alignment, but not a mask.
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
