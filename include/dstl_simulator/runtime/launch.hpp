// What rewrite.py turns `<<<>>>` and `extern __shared__` into.
//
// `kernel<<<grid, block>>>(x)` becomes `kernel(x), launch_prepared(grid, block)`. The call is an
// ordinary one, so overloads, template deduction and conversions work as they do under nvcc. The
// kernel's body has become a lambda, which that call hands to `enter_kernel` and does not run.
#pragma once

#include <dstl_simulator/runtime/errors.hpp>

namespace dstl::detail::simulator {

/// The kernel that this host thread has called, and not yet launched.
inline thread_local std::optional<kernel_call> prepared;

/// A block may use this much shared memory, unless `cudaFuncSetAttribute` has allowed it more.
inline constexpr std::size_t default_shared_bytes = std::size_t{48} << 10U;
inline bool has_raised_shared_limit = false;

inline void require_launched() {
  if (prepared)
    misused(std::string("`") + prepared->name +
            "` is a kernel, so launch it with <<<blocks, threads>>>");
}

template <class Body>
void enter_kernel(const char* name, Body body) {
  if (is_in_kernel) return body();  // `dstl::launch` started this thread.
  require_launched();
  // The body may change its parameters, so each thread has its own copy.
  prepared.emplace(reinterpret_cast<std::uintptr_t>(&enter_kernel<Body>), dim3(), dim3(), 0,
                   [body] {
                     Body own = body;
                     own();
                   });
  prepared->name = name;
}

/// Returns why CUDA would refuse a launch, or null if it would not.
inline const char* fault_in(const kernel_call& call) {
  const dim3 grid = call.grid;
  const dim3 block = call.block;
  if (grid.x == 0 || grid.y == 0 || grid.z == 0) return "its grid has no blocks";
  if (block.x == 0 || block.y == 0 || block.z == 0) return "its blocks have no threads";
  if (grid.x > INT32_MAX || grid.y > UINT16_MAX || grid.z > UINT16_MAX)
    return "a grid can have at most 2^31 - 1 blocks along x, and 65535 along y and z";
  if (block.x > 1024 || block.y > 1024 || block.z > 64 || block.x * block.y * block.z > 1024)
    return "a block can have at most 1024 threads, and at most 64 along z";
  if (call.shared_bytes > call.shared_limit)
    return "it asks for too much shared memory; cudaFuncSetAttribute can raise the limit of 48 KiB "
           "to 227 KiB";
  return nullptr;
}

inline void launch_prepared(dim3 grid, dim3 block, std::size_t shared_bytes = 0,
                            cudaStream_t where = nullptr) {
  if (is_in_kernel)
    scheduler::current().trap("it launches a kernel, which the simulator does not support");
  if (!prepared)
    stop_program("dstl: error: only a __global__ function can be launched with <<<>>>");
  kernel_call call = *prepared;
  prepared.reset();
  call.grid = grid;
  call.block = block;
  call.shared_bytes = shared_bytes;
  if (!has_raised_shared_limit) call.shared_limit = default_shared_bytes;
  if (const char* fault = fault_in(call)) {
    misused(
        std::string("CUDA would refuse to launch `") + call.name + "`, because " + fault,
        shared_bytes > call.shared_limit ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration);
  } else {
    enqueue_kernel(where, call);
  }
}

/// Converts to a reference to an array of any type, at the start of dynamic shared memory.
struct dynamic_shared_array {
  template <class Array>
  operator Array&() const {
    return *reinterpret_cast<Array*>(dynamic_arena.value);
  }
};

}  // namespace dstl::detail::simulator

// NOLINTBEGIN(performance-enum-size): the sizes are CUDA's.
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9
};
enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
// NOLINTEND(performance-enum-size)

/// The simulator has no cache.
template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel* /*kernel*/, cudaFuncCache /*preference*/) {
  return cudaSuccess;
}
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return cudaSuccess; }

/// The simulator raises the limit on shared memory for every kernel, and not only for this one.
template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* /*kernel*/, cudaFuncAttribute attribute, int value) {
  namespace simulator = dstl::detail::simulator;
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  if (value < 0 || static_cast<std::size_t>(value) > simulator::most_shared_bytes)
    return simulator::failed(cudaErrorInvalidValue);
  simulator::has_raised_shared_limit = true;
  return cudaSuccess;
}
