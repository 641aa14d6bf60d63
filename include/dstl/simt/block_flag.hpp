// A word in shared memory through which the threads of one block hand data to each other.
#pragma once

#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// A thread that reads a value from the flag also sees what was written before that value was
/// stored. Reading costs no fence, unlike `__threadfence_block`, which waits for all earlier loads.
struct block_flag {
  unsigned word;

#ifdef __CUDA_ARCH__
  [[nodiscard]] __device__ unsigned load() const {
    unsigned seen = 0;
    asm volatile("ld.acquire.cta.shared.u32 %0, [%1];" : "=r"(seen) : "r"(address()) : "memory");
    return seen;
  }
  /// Stores `desired` if the flag holds `expected`, and returns whether it did.
  __device__ bool replace(unsigned expected, unsigned desired) {
    unsigned seen = 0;
    asm volatile("atom.acquire.cta.shared.cas.b32 %0, [%1], %2, %3;"
                 : "=r"(seen)
                 : "r"(address()), "r"(expected), "r"(desired)
                 : "memory");
    return seen == expected;
  }
  __device__ void store(unsigned value) {
    asm volatile("st.release.cta.shared.u32 [%0], %1;" ::"r"(address()), "r"(value) : "memory");
  }

 private:
  [[nodiscard]] __device__ unsigned address() const {
    return static_cast<unsigned>(__cvta_generic_to_shared(&word));
  }
#else
  [[nodiscard]] __device__ unsigned load() const {
    const unsigned seen = load_word(word);
    __threadfence_block();
    return seen;
  }
  __device__ bool replace(unsigned expected, unsigned desired) {
    const bool has_replaced = atomicCAS(&word, expected, desired) == expected;
    __threadfence_block();
    return has_replaced;
  }
  __device__ void store(unsigned value) {
    __threadfence_block();
    atomicExch(&word, value);
  }
#endif
};

}  // namespace dstl::detail
