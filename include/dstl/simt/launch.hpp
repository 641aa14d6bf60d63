// Launches kernels, on CUDA or in the simulator.
#pragma once

#include <dstl/runtime/backend.hpp>

namespace dstl::detail {

/// The default number of threads in a block. It is small enough to fill the multiprocessors of
/// every GPU evenly, and large enough to amortise the cost of a barrier.
inline constexpr int block_threads = 256;

/// Returns the number of blocks per multiprocessor to request in `__launch_bounds__`. The result is
/// `wanted`, with two exceptions. A Turing multiprocessor holds only 1,024 threads. Debug code is
/// not inlined, so it cannot stay within the register limit that several blocks would impose.
constexpr int resident_blocks([[maybe_unused]] int wanted) {
#if defined(__CUDACC_DEBUG__)
  return 1;
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
  constexpr int turing_resident_threads = 1024;
  return static_cast<int>(smaller(wanted, turing_resident_threads / block_threads));
#else
  return wanted;
#endif
}

/// Returns the dynamic shared memory that a kernel with small static arrays can ask for. In
/// relocatable or debug code, that memory may start after the largest static array in the program.
inline index most_dynamic_bytes() {
#if defined(__CUDACC_RDC__) || defined(__CUDACC_DEBUG__)
  return most_shared_bytes() - (48 << 10);
#else
  return most_shared_bytes();
#endif
}

/// The configuration of one kernel launch.
struct launch_shape {
  launch_shape(index block_count, int threads_in_block = block_threads)
      : grid(static_cast<unsigned>(block_count)), block(static_cast<unsigned>(threads_in_block)) {}

  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  bool starts_early = false;
};

/// Returns `shape`, changed so that the kernel may start before the previous one has finished. This
/// saves about a microsecond. The kernel must begin by calling `wait_for_earlier_kernel`.
inline launch_shape starting_early(launch_shape shape) {
  shape.starts_early = true;
  return shape;
}

/// Like `starting_early`, but only in a `dstl::graph`. Elsewhere, the host would spend the saving
/// on asking whether the kernel can do so.
inline launch_shape starting_early_in_graph(launch_shape shape) {
  shape.starts_early = recording::current != nullptr;
  return shape;
}

/// Queues a kernel on `stream`. Unlike a `<<<>>>` launch, it reports only its own error, never one
/// that an earlier call left behind.
template <class... Parameters>
void launch_kernel(void (*kernel)(Parameters...), const launch_shape& shape, stream_handle stream,
                   const std::type_identity_t<Parameters>&... arguments) {
#ifdef DSTL_BACKEND_SIMULATOR
  enqueue_kernel(stream, {reinterpret_cast<std::uintptr_t>(kernel), shape.grid, shape.block,
                          shape.shared_bytes, [=] { kernel(arguments...); }});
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
