// The CUDA back end: streams, events, allocation and byte copies. Nothing here launches a kernel.
#pragma once

#include <cuda_runtime_api.h>

#if CUDART_VERSION < 12050  // For cudaGetDriverEntryPointByVersion.
#error "dstl needs CUDA Toolkit 12.5 or later"
#endif

#include <dstl/runtime/cuda/capture.hpp>
#include <dstl/runtime/cuda/late_frees.hpp>

namespace dstl {

/// A non-owning handle to a stream. On the CUDA back end it is a `cudaStream_t`. A `dstl::stream`
/// converts to it implicitly.
using stream_handle = cudaStream_t;

namespace detail {

/// Throws if CUDA rejected an earlier kernel launch, which only `cudaGetLastError` reveals. Other
/// error codes are ignored: the calls that caused them also returned them, so their callers may
/// have handled them already.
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

/// Checks the result of a wait. Throws if the wait itself, an earlier launch or a kernel failed.
inline void check_wait(cudaError_t code, const char* operation, const char* file = __builtin_FILE(),
                       int line = __builtin_LINE()) {
  check(code, operation, file, line);
  check_last_launch(file, line);
  throw_device_failure();
}

}  // namespace detail

/// Waits for all work on the current device, and throws `cuda_error` if any of it failed.
inline void synchronize(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  detail::recording::require_none();
  const auto mark = detail::late_frees::mark();
  const cudaError_t code = (detail::device_wait_guard{}, cudaDeviceSynchronize());
  detail::check_wait(code, "synchronize", file, line);
  detail::late_frees::free_after_wait(mark);
}

/// Waits for the current device, and then releases the scratch memory that the library has cached.
inline void trim_pool() {
  synchronize();
  detail::free_memory_of_old_graphs();
  if (cudaMemPool_t pool = detail::current_card().pool)
    check(cudaMemPoolTrimTo(pool, 0), "trimming the pool");
}

namespace detail {

/// Returns the legacy default stream. Stream 0 is avoided because its meaning depends on each
/// translation unit's compiler flags.
inline stream_handle default_stream() noexcept { return cudaStreamLegacy; }

/// Discards an error. Destructors need this, because they also run after a fault and while the CUDA
/// runtime unloads.
inline void ignore(cudaError_t code) noexcept {
  if (code != cudaSuccess) cudaGetLastError();
}

inline int device_count() noexcept {
  int devices = 0;
  const cudaError_t code = cudaGetDeviceCount(&devices);
  ignore(code);
  return code == cudaSuccess ? devices : 0;
}
inline cudaDeviceProp device_properties(int id) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, id), "reading device properties");
  return properties;
}

inline std::string device_name(int id) { return device_properties(id).name; }

/// Converts the result of `cudaStreamQuery` or `cudaEventQuery` to a bool, and throws if it is an
/// error.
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
  recording::require_none();
  return is_ready(cudaStreamQuery(stream), "querying a stream");
}
inline void wait(stream_handle stream) {
  if (recording::current != nullptr || is_capturing(stream)) refuse_to_wait();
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

/// Allows `kernel` to use `bytes` of dynamic shared memory. A kernel must opt in to use more than
/// 48 KiB in total. The limit is raised to the maximum, and not just to `bytes`, so that it never
/// drops below what another thread's launch needs.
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
  recording::require_none();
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

/// Calls `allocate(&memory)` and returns the memory. If memory has run out, it trims the pool and
/// tries once more before throwing.
template <class Allocate>
void* allocate_or_throw(const char* kind, std::size_t bytes, Allocate allocate) {
  void* memory = nullptr;
  cudaError_t code = allocate(&memory);
  if (code == cudaErrorMemoryAllocation && recording::current == nullptr) {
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

/// Rounds a size up to a multiple of 4 bytes, because an atomic operation on a byte accesses the
/// whole word that contains it.
inline std::size_t in_whole_words(std::size_t bytes) { return (bytes + 3) / 4 * 4; }

inline void* allocate_device(std::size_t bytes) {
  return allocate_or_throw("device", bytes,
                           [&](void** out) { return cudaMalloc(out, in_whole_words(bytes)); });
}
/// Frees device memory. The capture mode is relaxed because CUDA otherwise rejects `cudaFree` while
/// any thread is capturing a graph.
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

/// Allocates pinned host memory that kernels can write to.
inline void* allocate_mapped(std::size_t bytes) {
  return allocate_pinned(bytes, cudaHostAllocMapped);
}

/// Allocates from the library's pool in stream order, or with `cudaMalloc` if the device does not
/// support pools.
inline void* allocate_pooled(std::size_t bytes, stream_handle stream) {
  cudaMemPool_t pool = current_card().pool;
  if (pool == nullptr) return allocate_device(bytes);
  return allocate_or_throw("device", bytes, [&](void** out) {
    return cudaMallocFromPoolAsync(out, in_whole_words(bytes), pool, stream);
  });
}
/// Frees pool memory in stream order, or hands it to `late_frees` if a graph capture prevents that.
/// A stream that is being captured can free only the graph's own memory. While a blocking stream is
/// being captured, any work on the default stream would invalidate the capture.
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

inline bool is_pageable(const void* memory) {
  cudaPointerAttributes attributes{};
  ignore(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type == cudaMemoryTypeUnregistered;
}
/// Does nothing here. Only the host back end needs to know when it is running device code.
struct device_work_scope {};

/// Returns true if only the device can read this address. The test creates no context, and works
/// without a GPU.
inline bool is_device_memory(const void* memory) {
  // Cache the host addresses seen so far. The driver maps device memory in units of 2 MiB, so one
  // answer holds for a whole unit.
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

/// Returns the start and size of the allocation that contains an address. The size is 0 if the
/// allocation is unknown.
inline std::pair<std::uintptr_t, std::size_t> allocation_around(const void* memory) {
  static const auto find =
      driver_function<std::uintptr_t*, std::size_t*, const void*>("cuMemGetAddressRange");
  std::pair<std::uintptr_t, std::size_t> found;
  return find(&found.first, &found.second, memory) == 0 ? found : decltype(found){};
}

/// Returns true if `kernel` may start before the previous kernel has flushed its writes
/// (programmatic dependent launch). Code built for a compute capability below 9.0 cannot wait for
/// the flush. A user's own capture gets no such launch, because CUDA's functions that take no edge
/// data would then refuse the graph.
inline bool can_start_early(const void* kernel, stream_handle stream) {
  if (const int ptx = attributes_of(kernel).ptxVersion; ptx < 90) return false;
  if (recording::current == nullptr) return !is_capturing(stream);
  constexpr int oldest_tested_driver = 13000;
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "reading the driver's version");
  return driver >= oldest_tested_driver;
}

inline void set_bytes(void* to, unsigned char value, index bytes, stream_handle stream) {
  recording::require_stream(stream);
  check(cudaMemsetAsync(to, value, bytes, stream), "filling memory");
}

/// Fills memory with `n` copies of a 2-byte or 4-byte word. Only the driver API offers this.
template <class Word>
void set_words(void* to, Word value, index n, stream_handle stream) {
  recording::require_stream(stream);
  static const auto set = driver_function<void*, Word, std::size_t, stream_handle>(
      sizeof(Word) == 2 ? "cuMemsetD16Async" : "cuMemsetD32Async");
  context_id();  // The driver API requires this thread to have a context.
  check(static_cast<cudaError_t>(set(to, value, n, stream)), "filling memory");
}

/// Queues a copy in any direction between host and device. The source and the destination must not
/// overlap.
inline void copy_bytes(void* to, const void* from, index bytes, stream_handle stream) {
  recording::require_stream(stream);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying memory");
}

/// Queues a copy of `rows` rows of `width` bytes as one 2D copy. Returns false, and copies nothing,
/// if there are fewer than two rows or a pitch is too large for the device.
inline bool copy_rows(void* to, index to_pitch, const void* from, index from_pitch, index width,
                      index rows, stream_handle stream) {
  recording::require_stream(stream);
  if (rows < 2 || larger(to_pitch, from_pitch) > current_card().largest_pitch) return false;
  check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, cudaMemcpyDefault, stream),
        "copying rows");
  return true;
}

}  // namespace detail
}  // namespace dstl
