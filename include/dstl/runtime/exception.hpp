// The exceptions that dstl throws.
#pragma once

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
/// What `cuda_error` holds: a `cudaError_t`, or on the host back end an `int`.
using error_code = cudaError_t;
#endif

/// A failed CUDA call. `what()` gives the operation, the cause and the line of the check.
class cuda_error : public std::runtime_error {
 public:
  cuda_error(error_code code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  /// What the failed call returned.
  [[nodiscard]] error_code code() const noexcept { return code_; }
  /// The name that ecuda gives `code()`.
  [[nodiscard]] error_code get_error_code() const noexcept { return code_; }

 private:
  error_code code_;
};

/// The `std::bad_alloc` that dstl throws. It states the size of the request.
class out_of_memory : public std::bad_alloc {
 public:
  /// The count and size are apart because their product may overflow.
  out_of_memory(const char* memory, std::size_t count, std::size_t element_size = 1) noexcept {
    std::snprintf(message_, sizeof message_, "dstl: out of %s memory: %.0Lf bytes requested",
                  memory, static_cast<long double>(count) * static_cast<long double>(element_size));
  }

  [[nodiscard]] const char* what() const noexcept override { return message_; }

 private:
  char message_[112]{};
};

namespace detail {

/// Throws what the calling thread's kernels have reported, once they can: see failure.hpp.
inline thread_local void (*after_each_wait)() = nullptr;

inline void throw_device_failure() {
  if (after_each_wait != nullptr) after_each_wait();
}

}  // namespace detail
}  // namespace dstl
