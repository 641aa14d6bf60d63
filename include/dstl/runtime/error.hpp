// The exceptions that dstl throws, and their counterparts inside kernels.
#pragma once

#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

#include <dstl/runtime/config.hpp>

#ifndef DSTL_BACKEND_HOST
#include <cuda_runtime.h>
#endif

namespace dstl {

#ifdef DSTL_BACKEND_HOST
using error_code = int;
#else
using error_code = cudaError_t;
#endif

/// A failed CUDA call. `what()` gives the operation, the cause and the line of the check.
class cuda_error : public std::runtime_error {
 public:
  cuda_error(error_code code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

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

#ifndef DSTL_BACKEND_HOST
namespace detail {

[[noreturn, gnu::cold]] inline void throw_cuda_error(cudaError_t code, const char* operation,
                                                     const char* file, int line) {
  cudaGetLastError();  // It is reported here, so the next call must not see it.
  const bool has_no_gpu = code == cudaErrorNoDevice || code == cudaErrorInsufficientDriver ||
                          code == cudaErrorStubLibrary || code == cudaErrorSystemDriverMismatch;
  char message[2048];
  std::snprintf(
      message, sizeof message, "dstl: %s failed at %s:%d: %s (%s)%s", operation, file, line,
      cudaGetErrorString(code), cudaGetErrorName(code),
      has_no_gpu ? ". There is no usable GPU; build with -DDSTL_BACKEND_HOST for the host back end"
                 : "");
  throw cuda_error(code, message);
}

}  // namespace detail

/// Throws `cuda_error` unless `code` is `cudaSuccess`.
inline void check(cudaError_t code, const char* operation = "a CUDA call",
                  const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (code != cudaSuccess) detail::throw_cuda_error(code, operation, file, line);
}
#endif

namespace detail {

/// Throws `Exception` on the host; in a kernel, prints the message and stops the kernel.
/// `format` takes up to three `%lld`.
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
  throw Exception(message);
#endif
}

DSTL_FN inline void require_index(index position, index extent) {
  if (position < 0 || position >= extent) {
    fail<std::out_of_range>("dstl: index %lld is out of range for extent %lld", position, extent);
  }
}

/// As `require_index`, under `DSTL_CHECKED` only.
DSTL_FN inline void expect_index([[maybe_unused]] index position, [[maybe_unused]] index extent) {
#ifdef DSTL_CHECKED
  require_index(position, extent);
#endif
}

DSTL_FN inline void require_length(index available, index needed) {
  if (available < needed) {
    fail<std::length_error>("dstl: a range of %lld elements is too short: the call needs %lld",
                            available, needed);
  }
}

/// Guards the elements of a view, which in a CUDA build exist only for device code.
DSTL_FN inline void require_device_code() {
#if !defined(__CUDA_ARCH__) && !defined(DSTL_BACKEND_HOST)
  fail<std::logic_error>(
      "dstl: a view's elements can be used only inside a kernel; on the host, use the container "
      "or a slice");
#endif
}

}  // namespace detail
}  // namespace dstl
