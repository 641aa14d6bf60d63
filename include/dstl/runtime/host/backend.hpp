// The host back end: "device" memory is RAM, and all work is finished when its call returns.
#pragma once

#include <chrono>
#include <cstring>
#include <new>
#include <utility>

#include <dstl/runtime/exception.hpp>

namespace dstl {

namespace detail {
struct host_stream;
}

/// Stands in for `cudaStream_t`.
using stream_handle = detail::host_stream*;

inline void synchronize() {}
inline void trim_pool() {}

namespace detail {

inline int device_count() noexcept { return 1; }
inline int current_device() { return 0; }
inline void select_device(int /*id*/) {}
inline std::string device_name(int /*id*/) { return "host"; }
inline unsigned long long context_id() { return 0; }

inline constexpr unsigned non_blocking_stream = 1;

inline stream_handle default_stream() noexcept { return nullptr; }
inline stream_handle create_stream(unsigned /*flags*/) { return nullptr; }
inline void destroy_stream(stream_handle /*stream*/) noexcept {}
inline bool is_idle(stream_handle /*stream*/) { return true; }
inline void wait(stream_handle /*stream*/) {}
inline void wait_quietly(stream_handle /*stream*/) noexcept {}
inline void synchronize_quietly() noexcept {}

using event_handle = std::chrono::steady_clock::time_point;

inline constexpr unsigned untimed_event = 2;
inline event_handle create_event(unsigned /*flags*/) { return {}; }
inline void destroy_event(event_handle /*event*/) noexcept {}
inline void record(event_handle& event, stream_handle /*stream*/) {
  event = std::chrono::steady_clock::now();
}
inline void wait(event_handle /*event*/) {}
inline bool has_passed(event_handle /*event*/) { return true; }
inline void order_after(stream_handle /*stream*/, event_handle /*event*/) {}
inline float milliseconds_between(event_handle start, event_handle stop) {
  return std::chrono::duration<float, std::milli>(stop - start).count();
}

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

/// The start and size of the allocation that holds an address; no bytes if that is unknown.
inline std::pair<std::uintptr_t, std::size_t> allocation_around(const void* /*memory*/) {
  return {};
}
inline bool is_capturing(stream_handle /*stream*/) { return false; }
/// There is no capture to relax.
struct relaxed_capture {};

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

inline bool copy_rows(auto&&... /*rectangles*/) { return false; }

}  // namespace detail
}  // namespace dstl
