#pragma once

#include <dstl/runtime/backend.hpp>

namespace dstl::detail {

/// Small enough to fill every card's multiprocessors evenly, and large enough to share a barrier's
/// cost.
inline constexpr int block_threads = 256;

/// `wanted` blocks on a multiprocessor, or as many as it holds: Turing's holds 1,024 threads. Debug
/// code is not inlined, so it cannot keep to the registers that several would leave it.
constexpr int resident_blocks([[maybe_unused]] int wanted) {
#if defined(__CUDACC_DEBUG__)
  return 1;
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
  return static_cast<int>(smaller(wanted, 1024 / block_threads));
#else
  return wanted;
#endif
}

struct launch_shape {
  launch_shape(index block_count, int threads_in_block = block_threads)
      : grid(static_cast<unsigned>(block_count)), block(static_cast<unsigned>(threads_in_block)) {}

  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  bool starts_early = false;
};

/// For a kernel that starts with `wait_for_earlier_kernel`. That saves a microsecond between them.
inline launch_shape starting_early(launch_shape shape) {
  shape.starts_early = true;
  return shape;
}

/// Queues a kernel. Unlike `<<<>>>`, it reports its own error and never an earlier call's.
template <class... Parameters>
void launch_kernel(void (*kernel)(Parameters...), const launch_shape& shape, stream_handle stream,
                   const std::type_identity_t<Parameters>&... arguments) {
#ifdef DSTL_BACKEND_SIMULATOR
  enqueue_kernel(stream, {reinterpret_cast<std::uintptr_t>(kernel), shape.grid, shape.block,
                          shape.shared_bytes, simulator::seed_from_environment(),
                          [=] { kernel(arguments...); }});
#else
  if (shape.shared_bytes > 0)
    allow_shared_bytes(reinterpret_cast<const void*>(kernel), shape.shared_bytes);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{shape.grid, shape.block, shape.shared_bytes, stream, &early, 0};
  if (shape.starts_early && can_start_early(reinterpret_cast<const void*>(kernel), stream))
    config.numAttrs = 1;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
#endif
}

inline constexpr index largest_grid = 0x7fffffff;

}  // namespace dstl::detail
