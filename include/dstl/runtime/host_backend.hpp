// The host back end: "device" memory is RAM, and all work is finished when its call returns.
#pragma once

#include <cstring>
#include <new>

#include <dstl/runtime/error.hpp>

#ifdef DSTL_BACKEND_HOST

namespace dstl {
namespace detail {
struct host_stream;
}

/// Stands in for `cudaStream_t`.
using stream_handle = detail::host_stream*;

inline void synchronize() {}
inline void trim_pool() {}

namespace detail {

inline constexpr unsigned non_blocking_stream = 1;

inline stream_handle default_stream() noexcept { return nullptr; }
inline stream_handle create_stream(unsigned /*flags*/) { return nullptr; }
inline void destroy_stream(stream_handle /*stream*/) noexcept {}
inline bool is_idle(stream_handle /*stream*/) { return true; }
inline void wait(stream_handle /*stream*/) {}
inline void wait_quietly(stream_handle /*stream*/) noexcept {}

inline void synchronize_quietly() noexcept {}

/// What `cudaMalloc` guarantees.
inline constexpr std::align_val_t device_alignment{256};

inline void* allocate_device(std::size_t bytes) {
  void* memory = ::operator new(bytes, device_alignment, std::nothrow);
  if (memory == nullptr) throw out_of_memory("device", bytes);
  return memory;
}
inline void free_device(void* memory) noexcept { ::operator delete(memory, device_alignment); }

inline void* allocate_pinned(std::size_t bytes, unsigned /*flags*/) {
  return allocate_device(bytes);
}
inline void free_pinned(void* memory) noexcept { free_device(memory); }

inline void* allocate_pooled(std::size_t bytes, stream_handle /*stream*/) {
  return allocate_device(bytes);
}
inline void free_pooled(void* memory, stream_handle /*stream*/) noexcept { free_device(memory); }

inline bool is_pageable(const void* /*memory*/) { return true; }
inline bool is_device_memory(const void* /*memory*/) { return false; }

inline void set_bytes(void* to, unsigned char value, index bytes, stream_handle /*stream*/) {
  std::memset(to, value, static_cast<std::size_t>(bytes));
}

template <class Word>
void set_words(void* to, Word value, index n, stream_handle /*stream*/) {
  for (index i = 0; i < n; ++i) std::memcpy(static_cast<Word*>(to) + i, &value, sizeof value);
}

inline void copy_bytes(void* to, const void* from, index bytes, stream_handle /*stream*/) {
  std::memcpy(to, from, static_cast<std::size_t>(bytes));
}

inline void copy_rows(void* to, index to_pitch, const void* from, index from_pitch, index width,
                      index rows, stream_handle stream) {
  for (index row = 0; row < rows; ++row) {
    copy_bytes(static_cast<char*>(to) + row * to_pitch,
               static_cast<const char*>(from) + row * from_pitch, width, stream);
  }
}

}  // namespace detail
}  // namespace dstl

#endif
