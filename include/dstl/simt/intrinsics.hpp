// The hardware's instructions, for values of any type.
#pragma once

#include <dstl/runtime/error.hpp>
#include <dstl/utility/storage.hpp>

#ifndef DSTL_BACKEND_SIMULATOR
#include <cuda_pipeline_primitives.h>
#endif

// In relocatable code, a function that is not inlined ignores its kernel's limit on registers.
#ifdef __CUDACC_RDC__
#define DSTL_OUT_OF_LINE __forceinline__
#else
#define DSTL_OUT_OF_LINE __attribute__((noinline))
#endif

namespace dstl::detail {

inline constexpr int warp_threads = 32;
inline constexpr unsigned all_lanes = ~0U;
/// What one `prefetch_to_l2` fetches.
inline constexpr int line_bytes = 128;

// These three are for the library's own kernels, whose blocks have one axis.
__device__ inline int thread_id() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane_id() { return static_cast<int>(threadIdx.x % warp_threads); }
__device__ inline int warp_id() { return static_cast<int>(threadIdx.x / warp_threads); }

/// A value's bytes, in the words that lanes exchange.
template <class T>
struct words_of {
  static constexpr int count = (sizeof(T) + 3) / 4;
  unsigned words[count]{};

  words_of() = default;
  __device__ explicit words_of(const T& from) {
    const T whole(from);  // `memcpy` would read an operand in memory a byte at a time.
    memcpy(words, static_cast<const void*>(__builtin_addressof(whole)), sizeof(T));
  }
  [[nodiscard]] __device__ T value() const {
    slot<T> result;
    memcpy(static_cast<void*>(__builtin_addressof(result.value)), words, sizeof(T));
    return result.value;
  }
};

/// The `value` of the lane `source`, counted within this lane's `Group`.
template <int Group = warp_threads, class T>
__device__ T shuffle(const T& value, int source, unsigned lanes = all_lanes) {
  words_of<T> bits(value);
  DSTL_UNROLL
  for (unsigned& word : bits.words) word = __shfl_sync(lanes, word, source, Group);
  return bits.value();
}

/// The `value` of the lane `distance` below, or this lane's if its `Group` has none.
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

/// Orders this thread's earlier reads and writes before its later ones, for the whole GPU.
/// It is a template so that an old card is refused only by the programs that need this.
template <int OldestArchitecture = 700>
__device__ void acquire_release_fence() {
#ifdef __CUDA_ARCH__
  static_assert(__CUDA_ARCH__ >= OldestArchitecture,
                "dstl: this algorithm needs compute capability 7.0 or later; pass -arch=sm_70 or "
                "above, or set CMAKE_CUDA_ARCHITECTURES");
#endif
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

/// The lanes whose `value` agrees with this one's in `bit`. The votes keep the logic unit busy, so
/// the multiplier complements them, by a factor of -1 that the compiler cannot see.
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

/// The lanes whose `value` has the same low `Bits`. A vote for each bit is quicker than the
/// hardware's match, which takes a step for each different value.
template <int Bits>
__device__ unsigned lanes_that_match(unsigned value) {
  unsigned same = Bits % 2 != 0 ? lanes_that_agree(value, 0) : all_lanes;
  DSTL_UNROLL
  for (int bit = Bits % 2; bit < Bits; bit += 2) {
    asm("lop3.b32 %0, %0, %1, %2, 0x80;"  // An `and` of three, which the compiler does not find.
        : "+r"(same)
        : "r"(lanes_that_agree(value, bit)), "r"(lanes_that_agree(value, bit + 1)));
  }
  return same;
}

/// In a kernel that may start early, comes before any access to global memory.
__device__ inline void wait_for_earlier_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Belongs in every loop that waits for another block.
__device__ inline void keep_polling() {}

__device__ inline void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.L2 [%0];" ::"l"(address));
}

/// Hides which bytes of `bits` are padding, so that all are stored with one instruction.
__device__ inline void keep_padding(uint4& bits) {
  asm("" : "+r"(bits.x), "+r"(bits.y), "+r"(bits.z), "+r"(bits.w));
}

/// Starts a copy of one element to shared memory. `finish_copies` waits for all that a thread
/// started.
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
inline void* dynamic_shared_storage() { return simulator::scheduler::current().dynamic_shared(); }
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

/// Whether each of the `lanes` has its own memory at `address`. A GPU gives them all one address
/// for local memory, and in the simulator the addresses differ. Comparing them on a GPU too would
/// cost a team's calls a tenth of their speed.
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

/// Hides how a pointer to global memory was computed, so that each index from it takes one
/// instruction and not five.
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

/// Given a kernel's template arguments, a `Purpose` that no other kernel has. In relocatable or
/// debug code, a kernel that names two arrays which others name too gets a gap as long as the
/// program's largest such array. So a large array needs this, as do all but one of its neighbours.
#if defined(__CUDACC_RDC__) || defined(__CUDACC_DEBUG__)
template <class... Arguments>
struct this_kernel;
#else
template <class... Arguments>
using this_kernel = void;
#endif

/// Shared memory for `Count` values. All who ask for one size and `Purpose` get the same.
template <class T, int Count, class Purpose = void, std::size_t Alignment = alignof(T)>
__device__ T* shared_array() {
  return static_cast<T*>(shared_storage<sizeof(T) * Count, Alignment, Purpose>());
}

}  // namespace dstl::detail
