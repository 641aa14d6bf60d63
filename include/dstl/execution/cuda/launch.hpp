#pragma once

#include <dstl/runtime/backend.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

inline constexpr int block_threads = 256;

/// Unlike `<<<>>>`, this reports its own error and never an earlier call's.
template <class... Parameters, class... Args>
void launch(void (*kernel)(Parameters...), index blocks, stream_handle stream, Args&&... args) {
  cudaLaunchConfig_t config{};
  config.gridDim = static_cast<unsigned>(blocks);
  config.blockDim = block_threads;
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, kernel, std::forward<Args>(args)...), "launching a kernel");
}

inline constexpr index largest_grid = 0x7fffffff;

}  // namespace dstl::detail

#endif
