// The CUDA back end's streams, allocation and byte copies. Nothing here launches a kernel.
#pragma once

#include <dstl/runtime/cuda_context.hpp>
#include <dstl/runtime/error.hpp>

#ifndef DSTL_BACKEND_HOST

namespace dstl {

using stream_handle = cudaStream_t;

/// Waits for all work on the current device, and throws `cuda_error` if any of it failed.
inline void synchronize(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  check(cudaDeviceSynchronize(), "synchronize", file, line);
}

/// Waits for the current device, and returns to it the scratch memory that the library has kept.
inline void trim_pool() {
  synchronize();
  if (cudaMemPool_t pool = detail::cuda_context::current().pool())
    check(cudaMemPoolTrimTo(pool, 0), "trimming the pool");
}

namespace detail {

/// Not stream 0, whose meaning depends on each translation unit's flags.
inline stream_handle default_stream() noexcept { return cudaStreamLegacy; }

/// For destructors, which also run after a fault and while the runtime unloads.
inline void ignore(cudaError_t code) noexcept {
  if (code != cudaSuccess) cudaGetLastError();
}

/// The answer of a `cuda...Query` call.
inline bool is_ready(cudaError_t code, const char* operation) {
  if (code == cudaErrorNotReady) return false;
  check(code, operation);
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
  check(cudaStreamSynchronize(stream), "waiting for device work");
}

inline void wait_quietly(stream_handle stream) noexcept { ignore(cudaStreamSynchronize(stream)); }
inline void synchronize_quietly() noexcept { ignore(cudaDeviceSynchronize()); }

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

inline void* allocate_device(std::size_t bytes) {
  return allocate_or_throw("device", bytes, [&](void** out) { return cudaMalloc(out, bytes); });
}
inline void free_device(void* memory) noexcept { ignore(cudaFree(memory)); }

inline void* allocate_pinned(std::size_t bytes, unsigned flags) {
  return allocate_or_throw("pinned", bytes,
                           [&](void** out) { return cudaHostAlloc(out, bytes, flags); });
}
inline void free_pinned(void* memory) noexcept { ignore(cudaFreeHost(memory)); }

inline void* allocate_pooled(std::size_t bytes, stream_handle stream) {
  cudaMemPool_t pool = cuda_context::current().pool();
  if (pool == nullptr) return allocate_device(bytes);
  return allocate_or_throw("device", bytes, [&](void** out) {
    return cudaMallocFromPoolAsync(out, bytes, pool, stream);
  });
}
inline void free_pooled(void* memory, stream_handle stream) noexcept {
  const cudaError_t code = cudaFreeAsync(memory, stream);
  ignore(code);
  if (code != cudaSuccess) free_device(memory);  // The device has no pools.
}

inline cudaMemoryType memory_type(const void* memory) noexcept {
  cudaPointerAttributes attributes{};
  ignore(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type;
}
inline bool is_pageable(const void* memory) {
  return memory_type(memory) == cudaMemoryTypeUnregistered;
}
inline bool is_device_memory(const void* memory) {
  return memory_type(memory) == cudaMemoryTypeDevice;
}

inline void set_bytes(void* to, unsigned char value, index bytes, stream_handle stream) {
  check(cudaMemsetAsync(to, value, static_cast<std::size_t>(bytes), stream), "filling memory");
}

/// Writes `n` copies of a word of 2 or 4 bytes, which only the driver's API offers.
template <class Word>
void set_words(void* to, Word value, index n, stream_handle stream) {
  static const auto set = driver_function<void*, Word, std::size_t, stream_handle>(
      sizeof(Word) == 2 ? "cuMemsetD16Async" : "cuMemsetD32Async");
  context_id();  // The driver needs this thread to have a context.
  check(static_cast<cudaError_t>(set(to, value, static_cast<std::size_t>(n), stream)),
        "filling memory");
}

/// Queues a copy in any direction. The two sides must not overlap.
inline void copy_bytes(void* to, const void* from, index bytes, stream_handle stream) {
  check(cudaMemcpyAsync(to, from, static_cast<std::size_t>(bytes), cudaMemcpyDefault, stream),
        "copying memory");
}

/// Queues a copy of `rows` rows of `width` bytes.
inline void copy_rows(void* to, index to_pitch, const void* from, index from_pitch, index width,
                      index rows, stream_handle stream) {
  if (rows > 1 && larger(to_pitch, from_pitch) <= cuda_context::current().largest_pitch()) {
    check(cudaMemcpy2DAsync(to, static_cast<std::size_t>(to_pitch), from,
                            static_cast<std::size_t>(from_pitch), static_cast<std::size_t>(width),
                            static_cast<std::size_t>(rows), cudaMemcpyDefault, stream),
          "copying rows");
    return;
  }
  for (index row = 0; row < rows; ++row) {
    copy_bytes(static_cast<char*>(to) + row * to_pitch,
               static_cast<const char*>(from) + row * from_pitch, width, stream);
  }
}

}  // namespace detail
}  // namespace dstl

#endif
