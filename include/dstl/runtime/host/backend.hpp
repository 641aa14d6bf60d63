// The host back end: "device" memory is ordinary RAM, and every call finishes its work before it
// returns.
#pragma once

#include <chrono>
#include <cstring>
#include <map>
#include <new>
#include <utility>

#include <dstl/runtime/exception.hpp>
#include <dstl/runtime/per_context.hpp>
#include <dstl/runtime/recorded_steps.hpp>

namespace dstl {

namespace detail {
struct host_stream {
  recorded_steps* recorded = nullptr;
};
}  // namespace detail

/// The host back end's substitute for `cudaStream_t`.
using stream_handle = detail::host_stream*;

inline void synchronize() {
  detail::recording::require_none();
  detail::throw_device_failure();
}
inline void trim_pool() { detail::free_memory_of_old_graphs(); }

namespace detail {

inline int device_count() noexcept { return 1; }
inline int current_device() { return 0; }
inline void select_device(int /*id*/) {}
inline std::string device_name(int /*id*/) { return "host"; }
inline unsigned long long context_id() { return 0; }

inline constexpr unsigned non_blocking_stream = 1;

inline stream_handle default_stream() noexcept { return nullptr; }
inline stream_handle create_stream(unsigned /*flags*/) { return new host_stream; }
inline void destroy_stream(stream_handle stream) noexcept { delete stream; }
inline bool is_capturing(stream_handle stream) {
  return stream != nullptr && stream->recorded != nullptr;
}
inline void wait(stream_handle /*stream*/) { synchronize(); }
inline bool is_idle(stream_handle stream) {
  wait(stream);
  return true;
}
inline void wait_quietly(stream_handle /*stream*/) noexcept {}
inline void synchronize_quietly() noexcept {}

using event_handle = std::chrono::steady_clock::time_point;

inline constexpr unsigned untimed_event = 2;
inline event_handle create_event(unsigned /*flags*/) { return {}; }
inline void destroy_event(event_handle /*event*/) noexcept {}
inline void record(event_handle& event, stream_handle /*stream*/) {
  event = std::chrono::steady_clock::now();
}
inline void wait(event_handle /*event*/) { synchronize(); }
inline bool has_passed(event_handle event) {
  wait(event);
  return true;
}
inline void order_after(stream_handle /*stream*/, event_handle /*event*/) {}
inline float milliseconds_between(event_handle start, event_handle stop) {
  return std::chrono::duration<float, std::milli>(stop - start).count();
}

/// The alignment that `cudaMalloc` guarantees.
inline constexpr std::align_val_t device_alignment{256};

/// Records which allocations count as one kind of memory, so that a pointer into one is treated
/// just as it is with a GPU.
class allocation_list {
 public:
  void add(const void* memory, std::size_t bytes) {
    const lock held(mutex_);
    starts_[address_of(memory) + bytes] = address_of(memory);
  }
  void remove(const void* memory) noexcept {
    const lock held(mutex_);
    const auto found = starts_.upper_bound(address_of(memory));
    if (found != starts_.end() && found->second == address_of(memory)) starts_.erase(found);
  }
  bool contain(const void* memory) {
    const lock held(mutex_);
    const auto found = starts_.upper_bound(address_of(memory));
    return found != starts_.end() && found->second <= address_of(memory);
  }

 private:
  static std::uintptr_t address_of(const void* memory) {
    return reinterpret_cast<std::uintptr_t>(memory);
  }

  mutex mutex_;
  /// Maps each allocation's end address to its start address.
  std::map<std::uintptr_t, std::uintptr_t> starts_;
};

struct device_allocations : allocation_list {};
struct pinned_allocations : allocation_list {};

template <class List>
void* allocate_listed(const char* kind, std::size_t bytes) {
  void* memory = ::operator new(bytes, device_alignment, std::nothrow);
  if (memory == nullptr) throw out_of_memory(kind, bytes);
  try {
    if (bytes > 0) per_context<List>().add(memory, bytes);
  } catch (...) {
    ::operator delete(memory, device_alignment);
    throw;
  }
  return memory;
}
template <class List>
void free_listed(void* memory) noexcept {
  per_context<List>().remove(memory);
  ::operator delete(memory, device_alignment);
}

inline void* allocate_pinned(std::size_t bytes, unsigned /*flags*/) {
  return allocate_listed<pinned_allocations>("pinned", bytes);
}
inline void free_pinned(void* memory) noexcept { free_listed<pinned_allocations>(memory); }
inline void* allocate_mapped(std::size_t bytes) { return allocate_pinned(bytes, 0); }

inline void* allocate_device(std::size_t bytes) {
  return allocate_listed<device_allocations>("device", bytes);
}
inline void free_device(void* memory) noexcept { free_listed<device_allocations>(memory); }
inline void* allocate_pooled(std::size_t bytes, stream_handle /*stream*/) {
  return allocate_device(bytes);
}
inline void free_pooled(void* memory, stream_handle /*stream*/) noexcept { free_device(memory); }

inline bool is_pageable(const void* memory) {
  return !per_context<pinned_allocations>().contain(memory);
}

/// True while an algorithm runs code that would be a kernel on a GPU. In such code, a raw pointer
/// may point to any memory.
inline thread_local bool is_in_device_work = false;

/// Sets `is_in_device_work` until the end of the scope.
class device_work_scope {
 public:
  device_work_scope() = default;
  device_work_scope(const device_work_scope&) = delete;
  device_work_scope& operator=(const device_work_scope&) = delete;
  ~device_work_scope() { is_in_device_work = was_; }

 private:
  bool was_ = std::exchange(is_in_device_work, true);
};

inline bool is_device_memory(const void* memory) {
  return !is_in_device_work && per_context<device_allocations>().contain(memory);
}

/// Returns a size of 0, which means that the allocation containing the address is unknown.
inline std::pair<std::uintptr_t, std::size_t> allocation_around(const void* /*memory*/) {
  return {};
}

/// Runs `work` at once, or records it if `stream` is being recorded.
template <class Work>
void enqueue(stream_handle stream, Work work) {
  recording::require_stream(stream);
  if (!is_capturing(stream)) return work();
  stream->recorded->add([work]() mutable {
    const device_work_scope scope;
    work();
  });
}
/// Called between the steps of a graph.
inline void end_step() {}

inline void set_bytes(void* to, unsigned char value, index bytes, stream_handle stream) {
  enqueue(stream, [=] { std::memset(to, value, static_cast<std::size_t>(bytes)); });
}

template <class Word>
void set_words(void* to, Word value, index n, stream_handle stream) {
  enqueue(stream, [=] {
    for (index i = 0; i < n; ++i) std::memcpy(static_cast<Word*>(to) + i, &value, sizeof value);
  });
}

inline void copy_bytes(void* to, const void* from, index bytes, stream_handle stream) {
  enqueue(stream, [=] { std::memcpy(to, from, static_cast<std::size_t>(bytes)); });
}

/// Returns false, because this back end has no 2D copy. The caller must copy the rows another way.
inline bool copy_rows(auto&&... /*rectangles*/) { return false; }

}  // namespace detail
}  // namespace dstl
