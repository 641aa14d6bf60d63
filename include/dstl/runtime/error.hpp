// Checks that throw on the host, and stop the kernel in device code.
#pragma once

#include <dstl/runtime/backend.hpp>

#ifdef DSTL_CUDA_COMPILER
/// This function is deliberately never defined. A kernel that calls it fails to link, and the
/// function's name in the linker's error explains the mistake.
extern "C" __device__ void dstl_this_executor_or_container_is_for_host_code_not_for_kernels();
#endif

namespace dstl::detail {

/// Reports an error. On the host it throws `Exception`, and in a kernel it prints the message and
/// stops the kernel. `format` may contain up to three `%lld` conversions.
template <class Exception>
[[noreturn]] DSTL_FN void fail(const char* format, long long first = 0, long long second = 0,
                               long long third = 0) {
#ifdef __CUDA_ARCH__
  printf(format, first, second, third);
  printf("\n");
  __trap();
  __builtin_unreachable();
#else
  char message[256];
  std::snprintf(message, sizeof message, format, first, second, third);
#ifdef DSTL_BACKEND_SIMULATOR
  if (simulator::is_in_kernel) simulator::scheduler::current().trap(message);
#endif
  throw Exception(message);
#endif
}

DSTL_FN inline void require_index(index position, index extent) {
  if (position < 0 || position >= extent) {
    fail<std::out_of_range>("dstl: index %lld is out of range for extent %lld", position, extent);
  }
}

/// Checks an index as `require_index` does, but only if `DSTL_CHECKED` is defined.
DSTL_FN inline void expect_index([[maybe_unused]] index position, [[maybe_unused]] index extent) {
#ifdef DSTL_CHECKED
  require_index(position, extent);
#endif
}

/// Checks an index always on the host, but in a kernel only if `DSTL_CHECKED` is defined.
DSTL_FN inline void require_index_on_host(index position, index extent) {
  DSTL_IF_IN_KERNEL(expect_index(position, extent);)
  DSTL_ELSE_ON_HOST(require_index(position, extent);)
}

DSTL_FN inline void require_length(index available, index needed) {
  if (available < needed) {
    fail<std::length_error>("dstl: a range of %lld elements is too short: the call needs %lld",
                            available, needed);
  }
}

/// Throws if host code accesses a view's elements, which only device code can reach. The host back
/// end skips this check.
DSTL_FN inline void require_device_code() {
  DSTL_IF_IN_KERNEL()
  DSTL_ELSE_ON_HOST(if (!is_host_backend) fail<std::logic_error>(
                        "dstl: a view's elements can be used only inside a kernel; on the host, "
                        "use the container or a slice");)
}

/// Makes it an error for a kernel to reach the host-only part of a `DSTL_EITHER_SIDE` function.
/// Without this check, the kernel would silently skip that part.
DSTL_FN inline void require_host_code() {
#ifdef __CUDA_ARCH__
  dstl_this_executor_or_container_is_for_host_code_not_for_kernels();
#else
  DSTL_IF_IN_KERNEL(
      fail<std::logic_error>("dstl: this executor or container is for host code, not for kernels");)
#endif
}

}  // namespace dstl::detail
