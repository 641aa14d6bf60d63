// Refuses a container in device code, where it would be a copy whose members run only on the host.
#pragma once

#include <dstl/runtime/error.hpp>

#define DSTL_NO_CONTAINERS \
  "dstl: a kernel cannot use a container; capture or pass its .view() instead"

namespace dstl::detail {

/// Only code that a kernel can reach is assembled, and the assembler quotes what it cannot read. In
/// debug and relocatable builds it gets all code, so there the kernel stops when it runs.
[[noreturn]] DSTL_FN inline void refuse_container() {
#if defined(__CUDA_ARCH__) && !defined(__CUDACC_DEBUG__) && !defined(__CUDACC_RDC__) && \
    defined(__NVCC__)
  asm volatile("\"" DSTL_NO_CONTAINERS "\";");
#endif
  fail<std::logic_error>(DSTL_NO_CONTAINERS);
}

}  // namespace dstl::detail
