// The CUDA back end's streams, allocation and byte copies. Nothing here launches a kernel.
#pragma once

#include <cuda_runtime_api.h>

#if CUDART_VERSION < 12050  // For cudaGetDriverEntryPointByVersion.
#error "dstl needs CUDA Toolkit 12.5 or later"
#endif

#include <dstl/runtime/cuda/context.hpp>
#include <dstl/runtime/cuda/late_frees.hpp>

namespace dstl {

/// A stream that something else owns: on CUDA, a `cudaStream_t`. A `dstl::stream` converts to it.
using stream_handle = cudaStream_t;

namespace detail {

/// A launch that CUDA refuses shows only in `cudaGetLastError`. Other errors there belong to calls
/// that returned them, which their callers may have handled.
inline void check_last_launch(const char* file, int line) {
  switch (const cudaError_t code = cudaPeekAtLastError()) {
    case cudaErrorInvalidValue:
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidClusterSize:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorInvalidPtx:
    case cudaErrorLaunchOutOfResources:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return check(code, "an earlier launch or CUDA call, whose error nothing checked,", file,
                   line);
    default:
      return;
  }
}

/// Ends every wait: it throws if the wait, a launch before it, or a kernel failed.
inline void check_wait(cudaError_t code, const char* operation, const char* file = __builtin_FILE(),
                       int line = __builtin_LINE()) {
  check(code, operation, file, line);
  check_last_launch(file, line);
  throw_device_failure();
}

}  // namespace detail

/// Waits for all work on the current device, and throws `cuda_error` if any of it failed.
inline void synchronize(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  const auto mark = detail::late_frees::mark();
  detail::check_wait(cudaDeviceSynchronize(), "synchronize", file, line);
  detail::late_frees::free_after_wait(mark);
}

/// Waits for the current device, and returns to it the scratch memory that the library has kept.
inline void trim_pool() {
  synchronize();
  if (cudaMemPool_t pool = detail::current_card().pool)
    check(cudaMemPoolTrimTo(pool, 0), "trimming the pool");
}

namespace detail {

/// Not stream 0, whose meaning depends on each translation unit's flags.
inline stream_handle default_stream() noexcept { return cudaStreamLegacy; }

/// For destructors, which also run after a fault and while the runtime unloads.
inline void ignore(cudaError_t code) noexcept {
  if (code != cudaSuccess) cudaGetLastError();
}

inline int device_count() noexcept {
  int devices = 0;
  const cudaError_t code = cudaGetDeviceCount(&devices);
  ignore(code);
  return code == cudaSuccess ? devices : 0;
}
inline void select_device_quietly(int id) noexcept { ignore(cudaSetDevice(id)); }
inline cudaDeviceProp device_properties(int id) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, id), "reading device properties");
  return properties;
}

inline std::string device_name(int id) { return device_properties(id).name; }

/// The answer of a `cuda...Query` call.
inline bool is_ready(cudaError_t code, const char* operation) {
  if (code == cudaErrorNotReady) return false;
  check_wait(code, operation);
  return true;
}

inline constexpr unsigned non_blocking_stream = cudaStreamNonBlocking;

inline stream_handle create_stream(unsigned flags) {
  stream_handle stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags), "creating a stream");
  return stream;
}
inline void destroy_stream(stream_handle stream) noexcept { ignore(cudaStreamDestroy(stream)); }
inline bool is_idle(stream_handle stream) {
  return is_ready(cudaStreamQuery(stream), "querying a stream");
}
inline void wait(stream_handle stream) {
  const index mark = late_frees::mark();
  check_wait(cudaStreamSynchronize(stream), "waiting for device work");
  late_frees::free_after_wait(mark, &stream);
}

inline void wait_quietly(stream_handle stream) noexcept { ignore(cudaStreamSynchronize(stream)); }
inline void synchronize_quietly() noexcept { ignore(cudaDeviceSynchronize()); }

inline cudaFuncAttributes attributes_of(const void* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "reading a kernel's attributes");
  return attributes;
}

/// A kernel must ask before it takes more than 48 KiB in all. Asking for the most, and not for
/// `bytes`, cannot undercut another thread's launch.
inline void allow_shared_bytes(const void* kernel, std::size_t bytes) {
  const cudaFuncAttributes now = attributes_of(kernel);
  if (bytes <= static_cast<std::size_t>(now.maxDynamicSharedSizeBytes)) return;
  const auto most = static_cast<int>(most_shared_bytes() - static_cast<index>(now.sharedSizeBytes));
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
        "asking for shared memory");
}

using event_handle = cudaEvent_t;
inline constexpr unsigned untimed_event = cudaEventDisableTiming;

inline event_handle create_event(unsigned flags) {
  event_handle event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return event;
}
inline void destroy_event(event_handle event) noexcept {
  if (event != nullptr) ignore(cudaEventDestroy(event));
}
inline void record(event_handle event, stream_handle stream) {
  check(cudaEventRecord(event, stream), "recording an event");
}
inline void wait(event_handle event) {
  check_wait(cudaEventSynchronize(event), "waiting for an event");
}
inline bool has_passed(event_handle event) {
  return is_ready(cudaEventQuery(event), "querying an event");
}
inline void order_after(stream_handle stream, event_handle event) {
  check(cudaStreamWaitEvent(stream, event), "ordering a stream after an event");
}
inline float milliseconds_between(event_handle start, event_handle stop) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop), "timing events");
  return milliseconds;
}

/// Calls `allocate(&memory)`. When memory is short, empties the pool and tries once more.
template <class Allocate>
void* allocate_or_throw(const char* kind, std::size_t bytes, Allocate allocate) {
  void* memory = nullptr;
  cudaError_t code = allocate(&memory);
  if (code == cudaErrorMemoryAllocation) {
    ignore(code);
    trim_pool();
    code = allocate(&memory);
  }
  if (code == cudaErrorMemoryAllocation) {
    ignore(code);
    throw out_of_memory(kind, bytes);
  }
  check(code, "allocating memory");
  return memory;
}

/// An atomic operation on a byte touches all of the word around it.
inline std::size_t in_whole_words(std::size_t bytes) { return (bytes + 3) / 4 * 4; }

inline void* allocate_device(std::size_t bytes) {
  return allocate_or_throw("device", bytes,
                           [&](void** out) { return cudaMalloc(out, in_whole_words(bytes)); });
}
/// While any thread captures a graph, CUDA refuses a free unless this thread relaxes that rule.
inline void free_device(void* memory) noexcept {
  const relaxed_capture relaxed;
  ignore(cudaFree(memory));
}

inline void* allocate_pinned(std::size_t bytes, unsigned flags) {
  return allocate_or_throw("pinned", bytes,
                           [&](void** out) { return cudaHostAlloc(out, bytes, flags); });
}
inline void free_pinned(void* memory) noexcept {
  const relaxed_capture relaxed;
  ignore(cudaFreeHost(memory));
}

/// Host memory that kernels can write.
inline void* allocate_mapped(std::size_t bytes) {
  return allocate_pinned(bytes, cudaHostAllocMapped);
}

inline void* allocate_pooled(std::size_t bytes, stream_handle stream) {
  cudaMemPool_t pool = current_card().pool;
  if (pool == nullptr) return allocate_device(bytes);
  return allocate_or_throw("device", bytes, [&](void** out) {
    return cudaMallocFromPoolAsync(out, in_whole_words(bytes), pool, stream);
  });
}
/// A stream that is being captured can free only the graph's own memory. While a blocking one is,
/// any work on the default stream would ruin the capture.
inline void free_pooled(void* memory, stream_handle stream) noexcept {
  const relaxed_capture relaxed;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaError_t code = cudaStreamIsCapturing(stream, &status);
  if (code == cudaSuccess) code = cudaFreeAsync(memory, stream);
  ignore(code);
  if (code == cudaErrorNotSupported) return free_device(memory);  // The device has no pools.
  if (code != cudaErrorStreamCaptureImplicit &&
      (code == cudaSuccess || status != cudaStreamCaptureStatusActive))
    return;
  try {
    late_frees::add(memory, stream);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the context is lost.
  }
}

inline cudaMemoryType memory_type(const void* memory) noexcept {
  cudaPointerAttributes attributes{};
  ignore(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type;
}
inline bool is_pageable(const void* memory) {
  return memory_type(memory) == cudaMemoryTypeUnregistered;
}
/// Only the host back end needs to be told when it runs device code.
struct device_work_scope {};

/// Whether only the device can read an address. It makes no context, and needs no GPU.
inline bool is_device_memory(const void* memory) {
  // The driver maps device memory in units of 2 MiB, so one answer serves a whole unit.
  constexpr unsigned unit_bits = 21;
  constexpr std::size_t remembered = 8;
  static thread_local std::uintptr_t host_units[remembered] = {};
  const std::uintptr_t unit = reinterpret_cast<std::uintptr_t>(memory) >> unit_bits;
  if (host_units[unit % remembered] == unit) return false;

  static const auto get = device_count() == 0
                              ? nullptr
                              : driver_function<unsigned, const int*, void* const*, const void*>(
                                    "cuPointerGetAttributes");
  constexpr int asked[] = {2, 8};  // CU_POINTER_ATTRIBUTE_MEMORY_TYPE, and IS_MANAGED.
  unsigned type = 0;
  unsigned is_managed = 0;
  void* const answers[] = {&type, &is_managed};
  if (get != nullptr && get(2, asked, answers, memory) == 0 && type == cudaMemoryTypeDevice)
    return is_managed == 0;
  host_units[unit % remembered] = unit;
  return false;
}

/// The start and size of the allocation that holds an address; no bytes if that is unknown.
inline std::pair<std::uintptr_t, std::size_t> allocation_around(const void* memory) {
  static const auto find =
      driver_function<std::uintptr_t*, std::size_t*, const void*>("cuMemGetAddressRange");
  std::pair<std::uintptr_t, std::size_t> found;
  return find(&found.first, &found.second, memory) == 0 ? found : decltype(found){};
}

inline bool is_capturing(stream_handle stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (stream != default_stream())
    check(cudaStreamIsCapturing(stream, &status), "querying a stream");
  return status != cudaStreamCaptureStatusNone;
}

/// Whether a kernel may start before the one before it has flushed its writes. Code built for an
/// older card cannot wait for that, and an older driver cannot capture it.
inline bool can_start_early(const void* kernel, stream_handle stream) {
  return attributes_of(kernel).ptxVersion >= 90 && !is_capturing(stream);
}

inline void set_bytes(void* to, unsigned char value, index bytes, stream_handle stream) {
  check(cudaMemsetAsync(to, value, bytes, stream), "filling memory");
}

/// Writes `n` copies of a word of 2 or 4 bytes, which only the driver's API offers.
template <class Word>
void set_words(void* to, Word value, index n, stream_handle stream) {
  static const auto set = driver_function<void*, Word, std::size_t, stream_handle>(
      sizeof(Word) == 2 ? "cuMemsetD16Async" : "cuMemsetD32Async");
  context_id();  // The driver needs this thread to have a context.
  check(static_cast<cudaError_t>(set(to, value, n, stream)), "filling memory");
}

/// Queues a copy in any direction. The two sides must not overlap.
inline void copy_bytes(void* to, const void* from, index bytes, stream_handle stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying memory");
}

/// Queues a copy of `rows` rows of `width` bytes, if the runtime can do that in one call.
inline bool copy_rows(void* to, index to_pitch, const void* from, index from_pitch, index width,
                      index rows, stream_handle stream) {
  if (rows < 2 || larger(to_pitch, from_pitch) > current_card().largest_pitch) return false;
  check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, cudaMemcpyDefault, stream),
        "copying rows");
  return true;
}

}  // namespace detail
}  // namespace dstl
