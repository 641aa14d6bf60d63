// Relaxed atomic operations on values of 1 to 8 bytes, for kernels and for the host.
#pragma once

#include <atomic>
#include <iterator>

#include <dstl/runtime/error.hpp>
#include <dstl/utility/functional.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/simt/intrinsics.hpp>
#endif

namespace dstl::detail {

/// A type that one instruction can read or write whole.
template <class T>
concept fits_a_word = storable<T> && sizeof(T) <= 8 && sizeof(T) == alignof(T);

/// Returns `word` unchanged, but forces the compiler to give every bit a definite value. Bits that
/// were copied from padding would otherwise be indeterminate.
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

/// Atomically loads the bits of `cell`. The result is an integer so that it preserves any padding
/// bits, which a later compare-and-swap must match.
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

/// Loads `N` words, 16 bytes at a time, from an address that is aligned to 16 bytes. Set `Shared`
/// if other threads may be writing the words. `Unit` is then the size in bytes of their writes,
/// which the load must match because PTX orders only accesses of the same size.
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

/// Atomically stores 16 aligned bytes. The host version is a plain copy, because dstl calls it from
/// only one host thread.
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
/// Compare-and-swap on one byte. The GPU has no such instruction, so this function works on the
/// enclosing 4-byte word. The runtime pads each allocation to a whole word to make that safe.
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

/// Compare-and-swap: stores `desired` if `cell` holds `expected`. Returns the previous bits of
/// `cell`.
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
    return simulator::update(
        word, [=](auto old) { return old == expected ? desired : old; },
        simulator::access_kind::compare_and_swap);
#endif
  std::atomic_ref(*word).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
  return expected;
#endif
}

/// Returns its second operand. This operator makes `update_atomically` an atomic exchange.
struct replacement : library_function {
  template <class T>
  DSTL_FN T operator()(const T& /*old*/, const T& given) const {
    return given;
  }
};

/// Computes `a + b`. Integers wrap around on overflow, as they do in the hardware's atomic add.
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

/// Implements `update_atomically` for any operator, with a compare-and-swap loop.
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

/// Whether the GPU performs `cell = op(cell, x)` on global memory with one instruction.
template <class Op, class T>
concept has_atomic_instruction =
    fits_a_word<T> &&
    ((floating<T> && is_function<Op, plus, T>) ||
     (std::is_integral_v<T> && sizeof(T) >= 4 &&
      (is_function<Op, plus, T> || is_function<Op, minimum, T> || is_function<Op, maximum, T> ||
       is_function<Op, bit_and, T> || is_function<Op, bit_or, T> || is_function<Op, bit_xor, T>)));

/// Atomically performs `cell = op(cell, x)` and returns the old value. Uses a single hardware
/// instruction if one exists for this operator and type.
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
  } else
#endif
    return detail::update_by_swapping(cell, x, op);
}

/// A type that has the size of a word, though perhaps not its alignment.
template <class T>
concept word_sized = storable<T> && sizeof(T) == sizeof(word_of<T>);

/// Like `update_atomically`, for a `cell` that is known to be aligned to its size.
template <word_sized T, class Op>
DSTL_FN void update_aligned(T& cell, const T& x, Op& op) {
  if constexpr (fits_a_word<T>) {
    detail::update_atomically(cell, x, op);
  } else {
    using word = word_of<T>;
    auto on_words = [&](word old, word /*unused*/) {
      const auto total = same_bits<T>(old);
      return with_fixed_value(same_bits<word>(detail::convert<T>(op(total, x))));
    };
    detail::update_by_swapping(reinterpret_cast<word&>(cell), word{}, on_words);
  }
}

/// Atomically adds `step`, which must be 1 or -1, to `counter`. Warp lanes that add the same step
/// to the same counter share one atomic addition. ptxas makes this optimisation itself only in
/// simple kernels.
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

/// A memory fence that orders this thread's earlier reads and writes before its later ones. It does
/// nothing on the host, where dstl calls it from only one thread.
DSTL_FN inline void order_memory() {
#ifdef DSTL_HAS_KERNELS
  DSTL_IF_IN_KERNEL(acquire_release_fence();)
#endif
}

/// Pauses briefly so that other threads can make progress. Every loop that waits for another thread
/// must call this function.
DSTL_FN inline void let_others_run() {
#ifdef __CUDA_ARCH__
  // A short pause lets other threads run, and adds little delay once the wait is over.
  constexpr unsigned pause_nanoseconds = 32;
  __nanosleep(pause_nanoseconds);
#elif defined(DSTL_HAS_KERNELS)
  DSTL_IF_IN_KERNEL(keep_polling();)
#endif
}

/// Tries once to acquire a spin lock, and returns whether it succeeded. The word `lock` must start
/// as zero. Lanes of the same warp may compete for the lock, because Volta and later GPUs schedule
/// each lane independently.
DSTL_FN inline bool try_lock(unsigned& lock) {
  const bool has_it = load_word(lock) == 0 && swap_word_if(lock, 0, 1) == 0;
  has_it ? order_memory() : let_others_run();
  return has_it;
}
DSTL_FN inline void unlock(unsigned& lock) {
  order_memory();
  update_atomically(lock, 0U, replacement{});
}

/// Whether `update_shared_element` needs a lock for the elements that `I` refers to.
template <class I>
concept needs_lock =
    !(fits_a_word<std::iter_value_t<I>> && std::is_lvalue_reference_v<std::iter_reference_t<I>>);

/// Performs `*cell = op(*cell, x)` while other threads may do the same. `lock_of()` returns the
/// element's lock, and is called only if the element `needs_lock`.
template <class I, class T, class Op, class LockOf>
DSTL_FN void update_shared_element(const I& cell, const T& x, Op& op,
                                   [[maybe_unused]] LockOf lock_of) {
  if constexpr (needs_lock<I>) {
    for (bool is_done = false; !is_done;) {
      if (!try_lock(lock_of())) continue;
      const T old = *cell;
      assign(*cell, detail::convert<T>(op(old, x)));
      unlock(lock_of());
      is_done = true;
    }
  } else {
    detail::update_atomically(*cell, x, op);
  }
}

}  // namespace dstl::detail
