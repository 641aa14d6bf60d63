// Relaxed atomic operations on 1 to 8 bytes, in kernels and on the host.
#pragma once

#include <atomic>

#include <dstl/runtime/error.hpp>
#include <dstl/utility/functional.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/simt/intrinsics.hpp>
#endif

namespace dstl::detail {

/// One instruction can read or write all of it.
template <class T>
concept fits_a_word = storable<T> && sizeof(T) <= 8 && sizeof(T) == alignof(T);

/// The same word. If it had no value, as padding has none, the compiler must now give it one.
template <std::unsigned_integral Word>
DSTL_FN Word with_fixed_value(Word word) {
  std::conditional_t<sizeof(Word) == 8, Word, unsigned> wide = word;
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 8) {
    asm("" : "+l"(wide));
  } else
#endif
    asm("" : "+r"(wide));
  return static_cast<Word>(wide);
}

/// A value's bits. As a word they keep any padding, which a comparison then needs.
template <fits_a_word T>
DSTL_FN word_of<T> load_word(const T& cell) {
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const volatile word_of<T>*>(__builtin_addressof(cell));
#else
  return same_bits<word_of<T>>(
      std::atomic_ref(const_cast<word_of<T>&>(reinterpret_cast<const word_of<T>&>(cell)))
          .load(std::memory_order_relaxed));
#endif
}

/// Reads words from a multiple of 16 bytes, that many at a time. With `Shared`, other threads may
/// be changing them, in units of `Unit` bytes. PTX orders only accesses of one size.
template <bool Shared, std::size_t Unit, class Word, int N>
DSTL_FN void load_words(const Word* from, Word (&to)[N]) {
#ifdef __CUDA_ARCH__
  DSTL_UNROLL
  for (int i = 0; i < N; i += 16 / sizeof(Word)) {
    if constexpr (Shared && Unit == 4) {
      asm volatile("ld.volatile.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(to[i]), "=r"(to[i + 1]), "=r"(to[i + 2]), "=r"(to[i + 3])
                   : "l"(from + i)
                   : "memory");
    } else if constexpr (Shared && Unit == 8) {
      asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];"
                   : "=l"(to[i]), "=l"(to[i + 1])
                   : "l"(from + i)
                   : "memory");
    } else if constexpr (Shared) {
      asm volatile("{ .reg .b128 both; ld.relaxed.gpu.b128 both, [%2]; mov.b128 {%0, %1}, both; }"
                   : "=l"(to[i]), "=l"(to[i + 1])
                   : "l"(from + i)
                   : "memory");
    } else {
      const ulonglong2 both = *reinterpret_cast<const ulonglong2*>(from + i);
      memcpy(to + i, &both, sizeof both);
    }
  }
#else
  for (int i = 0; i < N; ++i) to[i] = load_word(from[i]);
#endif
}

/// Stores 16 aligned bytes as one. On the host, dstl's callers have one thread.
template <class T>
  requires(sizeof(T) == 16 && alignof(T) == 16)
DSTL_FN void store_two_words(T& cell, const T& value) {
#ifdef __CUDA_ARCH__
  const auto both = same_bits<ulonglong2>(value);
  asm volatile("{ .reg .b128 both; mov.b128 both, {%1, %2}; st.relaxed.gpu.b128 [%0], both; }"
               :
               : "l"(&cell), "l"(both.x), "l"(both.y)
               : "memory");
#else
  memcpy(static_cast<void*>(&cell), static_cast<const void*>(&value), sizeof(T));
#endif
}

#ifdef DSTL_HAS_KERNELS
/// No instruction compares one byte. The runtime pads each allocation to a whole word for this.
__device__ inline unsigned char swap_byte_if(unsigned char* cell, unsigned char expected,
                                             unsigned char desired) {
  const auto place = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(cell) % 4);
  auto* word = reinterpret_cast<unsigned*>(cell - place);
  for (unsigned seen = load_word(*word);;) {
    const auto old = static_cast<unsigned char>(seen >> 8 * place);
    if (old != expected) return old;
    const unsigned now =
        atomicCAS(word, seen, seen ^ static_cast<unsigned>(old ^ desired) << 8 * place);
    if (now == seen) return old;
    seen = now;
  }
}
#endif

/// Stores `desired` if the cell holds `expected`, and gives what it held.
template <fits_a_word T>
DSTL_FN word_of<T> swap_word_if(T& cell, word_of<T> expected, word_of<T> desired) {
  auto* word = reinterpret_cast<word_of<T>*>(__builtin_addressof(cell));
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 1) {
    return swap_byte_if(word, expected, desired);
  } else {
    return atomicCAS(word, expected, desired);
  }
#else
#ifdef DSTL_BACKEND_SIMULATOR
  if (simulator::is_in_kernel)
    return simulator::update(word, [=](auto old) { return old == expected ? desired : old; });
#endif
  std::atomic_ref(*word).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
  return expected;
#endif
}

/// The operator of an exchange.
struct replacement : library_function {
  template <class T>
  DSTL_FN T operator()(const T& /*old*/, const T& given) const {
    return given;
  }
};

/// `a + b`, which wraps round for integers as the hardware's does.
struct wrapping_sum : library_function {
  template <class T>
  DSTL_FN T operator()(const T& a, const T& b) const {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      const std::uint64_t sum = static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b);
      return static_cast<T>(sum);
    } else {
      return plus<T>{}(a, b);
    }
  }
};

template <fits_a_word T, class Op>
DSTL_FN T update_by_swapping(T& cell, const T& x, Op& op) {
  for (word_of<T> seen = load_word(cell);;) {
    const T old = same_bits<T>(seen);
    const auto next = same_bits<word_of<T>>(detail::convert<T>(op(old, x)));
    const word_of<T> now = swap_word_if(cell, seen, next);
    if (now == seen) return old;
    seen = now;
  }
}

/// `cell = op(cell, x)`, by one instruction if there is one. It gives the old value.
template <fits_a_word T, class Op>
DSTL_FN T update_atomically(T& cell, const T& x, Op op) {
#ifdef __CUDA_ARCH__
  using word = word_of<T>;
  using ordered = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<word>, word>;
  constexpr bool adds = std::is_same_v<Op, wrapping_sum> || is_function<Op, plus, T>;
  constexpr bool is_wide_integer = std::is_integral_v<T> && sizeof(T) >= 4;
  [[maybe_unused]] auto* const bits = reinterpret_cast<word*>(__builtin_addressof(cell));
  if constexpr (floating<T> && adds) {
    return atomicAdd(&cell, x);
  } else if constexpr (is_wide_integer && adds) {
    return static_cast<T>(atomicAdd(bits, static_cast<word>(x)));
  } else if constexpr (is_wide_integer && is_function<Op, minimum, T>) {
    return atomicMin(reinterpret_cast<ordered*>(bits), static_cast<ordered>(x));
  } else if constexpr (is_wide_integer && is_function<Op, maximum, T>) {
    return atomicMax(reinterpret_cast<ordered*>(bits), static_cast<ordered>(x));
  } else if constexpr (is_wide_integer && is_function<Op, bit_and, T>) {
    return static_cast<T>(atomicAnd(bits, static_cast<word>(x)));
  } else if constexpr (is_wide_integer && is_function<Op, bit_or, T>) {
    return static_cast<T>(atomicOr(bits, static_cast<word>(x)));
  } else if constexpr (is_wide_integer && is_function<Op, bit_xor, T>) {
    return static_cast<T>(atomicXor(bits, static_cast<word>(x)));
  } else if constexpr (std::is_same_v<Op, replacement> && sizeof(T) >= 4) {
    return same_bits<T>(atomicExch(bits, same_bits<word>(x)));
  } else {
    return detail::update_by_swapping(cell, x, op);
  }
#else
  return detail::update_by_swapping(cell, x, op);
#endif
}

/// Adds `step`, which is 1 or -1, to a counter. The lanes of a warp that take the same step on the
/// same counter share one atomic addition. ptxas does that by itself only in simple kernels.
DSTL_FN inline void step_counter(index& counter, index step) {
#ifdef __CUDA_ARCH__
  const unsigned peers =
      __match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(&counter) + step);
  unsigned lower_lanes = 0;
  asm("mov.b32 %0, %%lanemask_lt;" : "=r"(lower_lanes));
  if ((peers & lower_lanes) != 0) return;
  step *= __popc(peers);
#endif
  update_atomically(counter, step, plus<>{});
}

/// Orders this thread's earlier reads and writes before its later ones. On the host, dstl's callers
/// have one thread.
DSTL_FN inline void order_memory() {
#ifdef DSTL_HAS_KERNELS
  DSTL_IF_IN_KERNEL(acquire_release_fence();)
#endif
}

/// Belongs in every loop that waits for another thread.
DSTL_FN inline void let_others_run() {
#ifdef __CUDA_ARCH__
  __nanosleep(32);
#elif defined(DSTL_HAS_KERNELS)
  DSTL_IF_IN_KERNEL(keep_polling();)
#endif
}

/// A lock in a word that starts as zero. Lanes of one warp may contend for it, since from Volta on
/// each can go on alone.
DSTL_FN inline bool try_lock(unsigned& lock) {
  const bool has_it = load_word(lock) == 0 && swap_word_if(lock, 0, 1) == 0;
  has_it ? order_memory() : let_others_run();
  return has_it;
}
DSTL_FN inline void unlock(unsigned& lock) {
  order_memory();
  update_atomically(lock, 0U, replacement{});
}

}  // namespace dstl::detail
