#pragma once

#include <dstl/runtime/backend.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

inline constexpr int block_threads = 256;

/// `wanted` blocks on a multiprocessor, or as many as it holds: Turing's holds 1,024 threads.
constexpr int resident_blocks(int wanted) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
  return static_cast<int>(smaller(wanted, 1024 / block_threads));
#else
  return wanted;
#endif
}

struct grid {
  grid(index block_count, int threads_in_block = block_threads)
      : blocks(block_count), threads(threads_in_block) {}

  index blocks;
  int threads;
};

/// Unlike `<<<>>>`, this reports its own error and never an earlier call's.
template <class... Parameters, class... Args>
void launch(void (*kernel)(Parameters...), grid shape, stream_handle stream, Args&&... args) {
  cudaLaunchConfig_t config{};
  config.gridDim = static_cast<unsigned>(shape.blocks);
  config.blockDim = shape.threads;
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, kernel, std::forward<Args>(args)...), "launching a kernel");
}

inline constexpr index largest_grid = 0x7fffffff;

}  // namespace dstl::detail

#endif
