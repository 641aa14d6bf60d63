// The exceptions that dstl throws.
#pragma once

#include <atomic>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

#include <dstl/runtime/config.hpp>

#ifdef DSTL_BACKEND_CUDA
#include <cuda_runtime.h>
#elif defined(DSTL_BACKEND_SIMULATOR)
#include <dstl/runtime/simulator/types.hpp>
#endif

namespace dstl {

#ifdef DSTL_BACKEND_HOST
using error_code = int;
#else
/// The type of the code in a `cuda_error`: `cudaError_t`, or `int` on the host back end.
using error_code = cudaError_t;
#endif

/// Thrown when a CUDA call fails. `what()` names the operation, the cause and the source line that
/// checked the call.
class cuda_error : public std::runtime_error {
 public:
  cuda_error(error_code code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  /// Returns the error code of the failed call.
  [[nodiscard]] error_code code() const noexcept { return code_; }
  /// Returns `code()`. This is ecuda's name for that function.
  [[nodiscard]] error_code get_error_code() const noexcept { return code_; }

 private:
  error_code code_;
};

/// The `std::bad_alloc` that dstl throws. `what()` states how many bytes were requested.
class out_of_memory : public std::bad_alloc {
 public:
  /// Takes the count and the element size separately, because their product may overflow.
  out_of_memory(const char* memory, std::size_t count, std::size_t element_size = 1) noexcept {
    std::snprintf(message_, sizeof message_, "dstl: out of %s memory: %.0Lf bytes requested",
                  memory, static_cast<long double>(count) * static_cast<long double>(element_size));
  }

  [[nodiscard]] const char* what() const noexcept override { return message_; }

 private:
  char message_[112]{};
};

namespace detail {

/// A hook that every wait calls, to throw any failure that this thread's kernels have reported. It
/// is null until the thread prepares a kernel that can report one: see failure.hpp.
inline thread_local void (*after_each_wait)() = nullptr;

/// If this is set, `trim_pool` calls it to free the memory of graphs that no longer exist.
inline std::atomic<void (*)()> before_trimming = nullptr;

/// The value of `cudaErrorStreamCaptureUnsupported`.
inline constexpr auto unsupported_in_capture = static_cast<error_code>(900);

inline void throw_device_failure() {
  if (after_each_wait != nullptr) after_each_wait();
}

inline void free_memory_of_old_graphs() {
  if (const auto free = before_trimming.load()) free();
}

}  // namespace detail
}  // namespace dstl
