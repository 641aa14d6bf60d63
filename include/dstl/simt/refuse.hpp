// Reports the use of a container in device code. A kernel would get a copy of the container, whose
// member functions run only on the host.
#pragma once

#include <dstl/runtime/error.hpp>

#define DSTL_NO_CONTAINERS \
  "dstl: a kernel cannot use a container; capture or pass its .view() instead"

namespace dstl::detail {

/// Fails the build if a kernel can reach this call. Only reachable code goes to the assembler,
/// which rejects the invalid instruction below and quotes it as the error message. Debug and
/// relocatable builds assemble all code, so in those builds the kernel fails at run time instead.
[[noreturn]] DSTL_FN inline void refuse_container() {
#if defined(__CUDA_ARCH__) && !defined(__CUDACC_DEBUG__) && !defined(__CUDACC_RDC__) && \
    defined(__NVCC__)
  asm volatile("\"" DSTL_NO_CONTAINERS "\";");
#endif
  fail<std::logic_error>(DSTL_NO_CONTAINERS);
}

}  // namespace dstl::detail
