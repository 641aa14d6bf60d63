// How the simulator's CUDA functions report errors.
#pragma once

#include <dstl/runtime/backend.hpp>

namespace dstl::detail::simulator {

inline thread_local cudaError_t last_error = cudaSuccess;

/// Records `error` for `cudaGetLastError`, and returns it.
inline cudaError_t failed(cudaError_t error) { return last_error = error; }

/// Reports a call that no correct program makes. With the checks on, this ends the program, because
/// the caller might ignore the returned error.
inline cudaError_t misused(const std::string& message, cudaError_t error = cudaErrorInvalidValue) {
  if (watcher != nullptr) watcher->fail(message);
  return failed(error);
}

/// Prints a kernel's failure and ends the program. On a GPU, such a failure makes every later call
/// fail too.
[[noreturn]] inline void stop_program(const char* message) {
  std::fflush(nullptr);
  std::fprintf(stderr, "%s\n", message);
  std::_Exit(EXIT_FAILURE);
}

/// Runs `work`, and turns its exceptions into CUDA's error codes.
template <std::invocable Work>
cudaError_t as_cuda_call(Work work) {
  try {
    work();
    return cudaSuccess;
  } catch (const std::bad_alloc&) {
    return failed(cudaErrorMemoryAllocation);
  } catch (const cuda_error& error) {
    if (error.code() == cudaErrorLaunchFailure) stop_program(error.what());
    return failed(error.code());
  }
}

}  // namespace dstl::detail::simulator

inline cudaError_t cudaPeekAtLastError() { return dstl::detail::simulator::last_error; }
inline cudaError_t cudaGetLastError() {
  return std::exchange(dstl::detail::simulator::last_error, cudaSuccess);
}
