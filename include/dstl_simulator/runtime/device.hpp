// CUDA's functions that describe and select a device. The simulator has one device.
#pragma once

#include <dstl_simulator/runtime/streams.hpp>

/// The limits are those of compute capability 9.0. The clock rates and the bus width are nominal.
struct cudaDeviceProp {
  char name[256] = "dstl simulator";
  int major = 9;
  int minor = 0;
  int multiProcessorCount = static_cast<int>(dstl::detail::current_card().multiprocessors);
  int l2CacheSize = static_cast<int>(dstl::detail::current_card().cache_bytes);
  std::size_t totalGlobalMem = dstl::detail::simulator::device::capacity;
  std::size_t totalConstMem = 65536;
  std::size_t sharedMemPerBlock = dstl::detail::simulator::default_shared_bytes;
  std::size_t sharedMemPerBlockOptin = dstl::detail::simulator::most_shared_bytes;
  std::size_t sharedMemPerMultiprocessor = 233472;
  std::size_t memPitch = INT32_MAX;
  std::size_t textureAlignment = 512;
  int regsPerBlock = 65536;
  int regsPerMultiprocessor = 65536;
  int warpSize = ::warpSize;
  int maxThreadsPerBlock = 1024;
  int maxThreadsPerMultiProcessor = 2048;
  int maxBlocksPerMultiProcessor = 32;
  int maxThreadsDim[3] = {1024, 1024, 64};
  int maxGridSize[3] = {INT32_MAX, 65535, 65535};
  int clockRate = 1'000'000;
  int memoryClockRate = 1'000'000;
  int memoryBusWidth = 64;
  int asyncEngineCount = 1;
  int deviceOverlap = 1;
  int concurrentKernels = 1;
  int canMapHostMemory = 1;
  int unifiedAddressing = 1;
  int managedMemory = 1;
  int concurrentManagedAccess = 1;
  int cooperativeLaunch = 0;
  int integrated = 0;
  int ECCEnabled = 0;
  int kernelExecTimeoutEnabled = 0;
  int computeMode = 0;
  int pciBusID = 0;
  int pciDeviceID = 0;
  int pciDomainID = 0;
};

// Each attribute's name and number, and the property that holds it.
// clang-format off
#define DSTL_ATTRIBUTES(each) \
  each(cudaDevAttrMaxThreadsPerBlock, 1, maxThreadsPerBlock) \
  each(cudaDevAttrMaxBlockDimX, 2, maxThreadsDim[0]) \
  each(cudaDevAttrMaxBlockDimY, 3, maxThreadsDim[1]) \
  each(cudaDevAttrMaxBlockDimZ, 4, maxThreadsDim[2]) \
  each(cudaDevAttrMaxGridDimX, 5, maxGridSize[0]) \
  each(cudaDevAttrMaxGridDimY, 6, maxGridSize[1]) \
  each(cudaDevAttrMaxGridDimZ, 7, maxGridSize[2]) \
  each(cudaDevAttrMaxSharedMemoryPerBlock, 8, sharedMemPerBlock) \
  each(cudaDevAttrTotalConstantMemory, 9, totalConstMem) \
  each(cudaDevAttrWarpSize, 10, warpSize) \
  each(cudaDevAttrMaxRegistersPerBlock, 12, regsPerBlock) \
  each(cudaDevAttrClockRate, 13, clockRate) \
  each(cudaDevAttrMultiProcessorCount, 16, multiProcessorCount) \
  each(cudaDevAttrIntegrated, 18, integrated) \
  each(cudaDevAttrCanMapHostMemory, 19, canMapHostMemory) \
  each(cudaDevAttrComputeMode, 20, computeMode) \
  each(cudaDevAttrMemoryClockRate, 36, memoryClockRate) \
  each(cudaDevAttrGlobalMemoryBusWidth, 37, memoryBusWidth) \
  each(cudaDevAttrL2CacheSize, 38, l2CacheSize) \
  each(cudaDevAttrMaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor) \
  each(cudaDevAttrComputeCapabilityMajor, 75, major) \
  each(cudaDevAttrComputeCapabilityMinor, 76, minor) \
  each(cudaDevAttrManagedMemory, 83, managedMemory) \
  each(cudaDevAttrMaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)
// clang-format on
#define DSTL_ENUMERATOR(name, number, property) name = number,
#define DSTL_READ(name, number, property) \
  if (attribute == name) *value = static_cast<int>(properties.property);

// NOLINTBEGIN(performance-enum-size): the sizes are CUDA's.
enum cudaDeviceAttr { DSTL_ATTRIBUTES(DSTL_ENUMERATOR) };
enum cudaComputeMode { cudaComputeModeDefault = 0, cudaComputeModeProhibited = 2 };
// NOLINTEND(performance-enum-size)

inline constexpr unsigned cudaDeviceScheduleAuto = 0;
inline constexpr unsigned cudaDeviceScheduleBlockingSync = 4;
inline constexpr unsigned cudaDeviceBlockingSync = 4;
inline constexpr unsigned cudaDeviceMapHost = 8;

inline cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}
inline cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}
inline cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : dstl::detail::simulator::failed(cudaErrorInvalidDevice);
}
inline cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSuccess; }
/// The simulator only waits for the device. It does not free the device's memory.
inline cudaError_t cudaDeviceReset() { return cudaDeviceSynchronize(); }

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = {};
  return cudaSetDevice(device);
}
inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaDeviceProp properties;
  DSTL_ATTRIBUTES(DSTL_READ)
  return cudaSetDevice(device);
}

#undef DSTL_READ
#undef DSTL_ENUMERATOR
#undef DSTL_ATTRIBUTES

inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }

inline cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = 13000;
  return cudaSuccess;
}
inline cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

/// The simulator does not know a kernel's registers, so only threads and shared memory limit
/// occupancy.
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* /*kernel*/,
                                                          int threads, std::size_t shared_bytes) {
  const cudaDeviceProp limits;
  if (threads <= 0) return dstl::detail::simulator::failed(cudaErrorInvalidValue);
  *blocks =
      std::min({limits.maxBlocksPerMultiProcessor, limits.maxThreadsPerMultiProcessor / threads,
                static_cast<int>(limits.sharedMemPerMultiprocessor /
                                 std::max<std::size_t>(shared_bytes, 1))});
  return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel* kernel,
                                               std::size_t shared_bytes = 0, int most_threads = 0) {
  const cudaDeviceProp limits;
  *threads = most_threads > 0 ? std::min(most_threads, limits.maxThreadsPerBlock)
                              : limits.maxThreadsPerBlock;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, *threads, shared_bytes);
  *blocks *= limits.multiProcessorCount;
  return cudaSuccess;
}
