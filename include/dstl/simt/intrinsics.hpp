// Wrappers for GPU instructions: shuffles of any type, votes, fences, prefetches and shared memory.
#pragma once

#include <dstl/runtime/error.hpp>
#include <dstl/utility/storage.hpp>

#ifndef DSTL_BACKEND_SIMULATOR
#include <cuda_pipeline_primitives.h>
#endif

// Keeps a function out of line, except in relocatable device code. There, a function that is not
// inlined would ignore its kernel's register limit.
#ifdef __CUDACC_RDC__
#define DSTL_OUT_OF_LINE __forceinline__
#else
#define DSTL_OUT_OF_LINE __attribute__((noinline))
#endif

namespace dstl::detail {

inline constexpr int warp_threads = 32;
inline constexpr unsigned all_lanes = ~0U;
/// The size of a cache line, which is what one call of `prefetch_to_l2` fetches.
inline constexpr int line_bytes = 128;

// The next three functions assume a one-dimensional block, so they are only for dstl's own kernels.
__device__ inline int thread_id() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane_id() { return static_cast<int>(threadIdx.x % warp_threads); }
__device__ inline int warp_id() { return static_cast<int>(threadIdx.x / warp_threads); }

/// Holds a value's bytes as 32-bit words, which is the unit that warp lanes can exchange.
template <class T>
struct words_of {
  static constexpr int count = (sizeof(T) + 3) / 4;
  unsigned words[count]{};

  words_of() = default;
  __device__ explicit words_of(const T& from) {
    // Copy first, because `memcpy` would read an operand in memory one byte at a time.
    const T whole(from);
    memcpy(words, static_cast<const void*>(__builtin_addressof(whole)), sizeof(T));
  }
  [[nodiscard]] __device__ T value() const {
    slot<T> result;
    memcpy(static_cast<void*>(__builtin_addressof(result.value)), words, sizeof(T));
    return result.value;
  }
};

/// Returns the `value` of warp lane `source`. The warp is split into groups of `Group` lanes, and
/// `source` is counted from the start of the caller's group.
template <int Group = warp_threads, class T>
__device__ T shuffle(const T& value, int source, unsigned lanes = all_lanes) {
  words_of<T> bits(value);
  DSTL_UNROLL
  for (unsigned& word : bits.words) word = __shfl_sync(lanes, word, source, Group);
  return bits.value();
}

/// Returns the `value` of the warp lane that is `distance` below the caller. If the caller's group
/// of `Group` lanes has no such lane, returns the caller's own `value`.
template <int Group = warp_threads, class T>
__device__ T shuffle_up(const T& value, int distance, unsigned lanes = all_lanes) {
  words_of<T> bits(value);
  DSTL_UNROLL
  for (unsigned& word : bits.words) word = __shfl_up_sync(lanes, word, distance, Group);
  return bits.value();
}

#ifndef DSTL_BACKEND_SIMULATOR

template <std::size_t Bytes, std::size_t Alignment, class Purpose>
__device__ void* shared_storage() {
  __shared__ __align__(Alignment) unsigned char bytes[Bytes];
  return bytes;
}

__device__ inline void* dynamic_shared_storage() {
  extern __shared__ __align__(16) unsigned char dstl_dynamic_shared[];
  return dstl_dynamic_shared;
}

/// Orders this thread's earlier reads and writes before its later ones, as seen by the whole GPU.
/// It is a template so that only programs that use it fail to compile for an older GPU.
template <int OldestArchitecture = 700>
__device__ void acquire_release_fence() {
#ifdef __CUDA_ARCH__
  static_assert(__CUDA_ARCH__ >= OldestArchitecture,
                "dstl: this algorithm needs compute capability 7.0 or later; pass -arch=sm_70 or "
                "above, or set CMAKE_CUDA_ARCHITECTURES");
#endif
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

/// Returns the mask of warp lanes whose `value` matches the caller's in bit number `bit`.
///
/// A lane whose bit is clear must complement the ballot. The votes keep the logic unit busy, so the
/// complement runs on the multiplier instead, as `x * -1 + -1`. The -1 is built from lane masks to
/// hide it from the compiler.
__device__ inline unsigned lanes_that_agree(unsigned value, int bit) {
  unsigned below = 0;
  unsigned others = 0;
  asm("mov.b32 %0, %%lanemask_lt; mov.b32 %1, %%lanemask_ge;" : "=r"(below), "=r"(others));
  unsigned agree = 0;
  asm volatile(
      "{ .reg .pred set; .reg .b32 word; and.b32 word, %1, %2; setp.ne.u32 set, word, 0;"
      "  vote.sync.ballot.b32 word, set, 0xffffffff; @!set mad.lo.s32 word, word, %3, %3;"
      "  mov.b32 %0, word; }"
      : "=r"(agree)
      : "r"(value), "r"(1U << bit), "r"(below | others));
  return agree;
}

/// Returns the mask of warp lanes whose `value` has the same low `Bits` bits as the caller's. One
/// vote per bit is faster than the hardware's match instruction, which takes one step per distinct
/// value.
template <int Bits>
__device__ unsigned lanes_that_match(unsigned value) {
  unsigned same = Bits % 2 != 0 ? lanes_that_agree(value, 0) : all_lanes;
  DSTL_UNROLL
  for (int bit = Bits % 2; bit < Bits; bit += 2) {
    // A three-way AND, which the compiler does not generate by itself.
    asm("lop3.b32 %0, %0, %1, %2, 0x80;"
        : "+r"(same)
        : "r"(lanes_that_agree(value, bit)), "r"(lanes_that_agree(value, bit + 1)));
  }
  return same;
}

/// Waits for the previous kernel on the stream to finish. A kernel that is launched with
/// `starting_early` must call this function before it accesses global memory.
__device__ inline void wait_for_earlier_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Lets the simulator switch to another thread, and does nothing on a GPU. Every loop that waits
/// for another block must call this function.
__device__ inline void keep_polling() {}

__device__ inline void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.L2 [%0];" ::"l"(address));
}

/// Hides from the compiler which bytes of `bits` are padding, so that it stores all 16 bytes with
/// one instruction.
__device__ inline void keep_padding(uint4& bits) {
  asm("" : "+r"(bits.x), "+r"(bits.y), "+r"(bits.z), "+r"(bits.w));
}

/// Starts copying one element to shared memory, asynchronously if its type allows. `finish_copies`
/// waits for all the copies that the calling thread has started.
template <class T, class Reference>
__device__ void start_copy(T& to, Reference&& from) {
  if constexpr (std::is_lvalue_reference_v<Reference> && sizeof(T) == alignof(T) &&
                sizeof(T) >= 4 && sizeof(T) <= 16) {
    __pipeline_memcpy_async(&to, &from, sizeof(T));
  } else {
    assign(to, from);
  }
}
__device__ inline void finish_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

#else

template <std::size_t Bytes, std::size_t Alignment, class Purpose>
void* shared_storage() {
  static char key;
  return simulator::scheduler::current().shared(&key, Bytes);
}
inline void* dynamic_shared_storage() { return simulator::dynamic_arena.value; }
inline void acquire_release_fence() { __threadfence(); }
template <int Bits>
unsigned lanes_that_match(unsigned value) {
  return __match_any_sync(all_lanes, value % (1U << Bits));
}
inline void wait_for_earlier_kernel() {}
inline void keep_polling() { simulator::scheduler::current().poll(); }
inline void prefetch_to_l2(const void* /*address*/) {}
inline void keep_padding(uint4& /*bits*/) {}
template <class T, class Reference>
void start_copy(T& to, Reference&& from) {
  assign(to, from);
}
inline void finish_copies() {}

#endif

/// Returns whether `address` points to memory that is private to each of the `lanes`. A GPU uses
/// the same local-memory address in every lane, so it tests the address space. In the simulator the
/// addresses differ, so it compares them. Also comparing them on a GPU would slow a team's calls by
/// a tenth.
__device__ inline bool is_private_memory([[maybe_unused]] const void* address,
                                         [[maybe_unused]] unsigned lanes) {
#ifdef DSTL_BACKEND_SIMULATOR
  return __match_any_sync(lanes, reinterpret_cast<std::uintptr_t>(address)) != lanes;
#elif defined(__CUDA_ARCH__)
  return __isLocal(address) != 0;
#else
  return false;
#endif
}

/// Returns `it` unchanged, but hides from the compiler how a pointer to global memory was computed.
/// Indexing from the pointer then takes one instruction instead of five.
template <class I>
__device__ I as_new_base(I it) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_pointer_v<I>) {
    asm("" : "+l"(it));
    __builtin_assume(__isGlobal(it));
  }
#endif
  return it;
}

/// A `Purpose` tag that gives a kernel shared arrays of its own. Pass the kernel's template
/// arguments.
///
/// In relocatable or debug code, a kernel that uses two arrays which other kernels also use gets a
/// gap between them, as long as the largest such array in the program. So every large array needs
/// this tag, and so do all but one of the other arrays in its kernel.
#if defined(__CUDACC_RDC__) || defined(__CUDACC_DEBUG__)
template <class... Arguments>
struct this_kernel;
#else
template <class... Arguments>
using this_kernel = void;
#endif

/// Returns shared memory for `Count` values of type `T`. All callers that ask for the same size,
/// alignment and `Purpose` get the same memory.
template <class T, int Count, class Purpose = void, std::size_t Alignment = alignof(T)>
__device__ T* shared_array() {
  return static_cast<T*>(shared_storage<sizeof(T) * Count, Alignment, Purpose>());
}

}  // namespace dstl::detail
