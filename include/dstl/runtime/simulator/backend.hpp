// The simulator back end, which runs the real kernels on the CPU and follows CUDA's rules for
// streams and memory.
#pragma once

#include <dstl/runtime/recorded_steps.hpp>
#include <dstl/runtime/simulator/arithmetic.hpp>
#include <dstl/runtime/simulator/device.hpp>

using cudaStream_t = dstl::detail::simulator::stream*;

/// Stops the kernel at run time. Under nvcc, a kernel that calls this function fails to link
/// instead.
[[noreturn]] inline void dstl_pass_serial_to_use_this_kind_of_iterator_in_a_kernel() {
  dstl::detail::simulator::scheduler::current().trap(
      "pass dstl::serial first, to use this kind of iterator in a kernel");
}

namespace dstl {

using stream_handle = cudaStream_t;

inline void synchronize() {
  detail::recording::require_none();
  const auto card = detail::simulator::device::locked();
  card->finish_all();
  card->report_fault(std::nullopt);
  detail::throw_device_failure();
}
inline void trim_pool() {
  synchronize();
  detail::free_memory_of_old_graphs();
}

inline void check(cudaError_t code, const char* operation = "a CUDA call",
                  const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (code == cudaSuccess) return;
  throw cuda_error(code, std::string("dstl: ") + operation + " failed at " + file + ':' +
                             std::to_string(line) + ": " + cudaGetErrorString(code) + " (" +
                             cudaGetErrorName(code) + ')');
}

namespace detail {

/// The simulated GPU's properties. The GPU is small so that modest inputs exercise the code paths
/// for many blocks.
struct card {
  index multiprocessors = 2;
  index cache_bytes = index{1} << 20U;
};
inline card current_card() { return {}; }
/// Returns the most shared memory that any real GPU allows a block.
inline index most_shared_bytes() { return simulator::most_shared_bytes; }

inline int device_count() noexcept { return 1; }
inline int current_device() { return 0; }
inline void select_device(int /*id*/) {}
inline std::string device_name(int /*id*/) { return "simulator"; }
inline unsigned long long context_id() { return simulator::device::locked()->context(); }

/// Does nothing here. Only the host back end needs to know when it is running device code.
struct device_work_scope {};

inline constexpr unsigned non_blocking_stream = cudaStreamNonBlocking;

inline stream_handle default_stream() noexcept { return nullptr; }
inline stream_handle create_stream(unsigned flags) {
  return new simulator::stream{simulator::device::locked()->new_id(),
                               (flags & non_blocking_stream) == 0};
}
inline void destroy_stream(stream_handle stream) noexcept { delete stream; }

inline bool is_capturing(stream_handle stream) {
  return stream != nullptr && stream->recorded != nullptr;
}
/// Called between the steps of a graph, which all belong to one queued operation.
inline void end_step() {
  if (simulator::watcher != nullptr) simulator::watcher->step_ends();
}

/// Queues `work`, or records it if `stream` is being recorded. Returns the queued operation's ID.
inline std::uint64_t enqueue(stream_handle stream, std::function<void()> work,
                             std::uint64_t after = 0, bool is_cleanup = false) {
  if (is_capturing(stream) && work && !is_cleanup) {
    recording::require_stream(stream);
    stream->recorded->add(std::move(work));
    return 0;
  }
  return simulator::device::locked()->queue(stream == nullptr ? simulator::stream{} : *stream,
                                            std::move(work), after, is_cleanup);
}

inline void enqueue_kernel(stream_handle stream, const simulator::kernel_call& call) {
  if (call.grid.x == 0) check(cudaErrorInvalidConfiguration, "launching a kernel");
  enqueue(stream, [call] { simulator::scheduler::run(call); });
}

/// Returns true if the stream had no pending work. The query also runs any pending work, so that a
/// polling loop ends, but in that case it still returns false.
inline bool is_idle(stream_handle stream) {
  recording::require_none();
  const auto card = simulator::device::locked();
  const bool had_work = card->finish(enqueue(stream, {}));
  card->report_fault(stream == nullptr ? 0 : stream->id);
  throw_device_failure();
  return !had_work;
}
inline void wait(stream_handle stream) { is_idle(stream); }
inline void wait_quietly(stream_handle stream) noexcept {
  simulator::device::locked()->finish(enqueue(stream, {}));
}
inline void synchronize_quietly() noexcept { simulator::device::locked()->finish_all(); }

struct simulated_event {
  std::uint64_t operation = 0;
  std::uint64_t stream_id = 0;
  std::shared_ptr<std::chrono::steady_clock::time_point> time;
};
using event_handle = simulated_event;

inline constexpr unsigned untimed_event = cudaEventDisableTiming;
inline event_handle create_event(unsigned /*flags*/) { return {}; }
inline void destroy_event(const event_handle& /*event*/) noexcept {}
inline void record(event_handle& event, stream_handle stream) {
  event.time = std::make_shared<std::chrono::steady_clock::time_point>();
  event.stream_id = stream == nullptr ? 0 : stream->id;
  event.operation =
      enqueue(stream, [time = event.time] { *time = std::chrono::steady_clock::now(); }, 0, true);
}
inline bool has_passed(const event_handle& event) {
  const auto card = simulator::device::locked();
  const bool had_work = card->finish(event.operation);
  card->report_fault(event.stream_id);
  throw_device_failure();
  return !had_work;
}
inline void wait(const event_handle& event) {
  recording::require_none();
  has_passed(event);
}
inline void order_after(stream_handle stream, const event_handle& event) {
  enqueue(stream, {}, event.operation);
}
inline float milliseconds_between(const event_handle& start, const event_handle& stop) {
  if (!start.time || !stop.time)
    check(cudaErrorInvalidValue, "timing an event that was never recorded");
  return std::chrono::duration<float, std::milli>(*stop.time - *start.time).count();
}

/// Allocates simulated memory. If there is too little, it first runs all queued work, which may
/// free some.
inline void* allocate_simulated(std::size_t bytes, simulator::memory_kind kind) {
  const auto card = simulator::device::locked();
  if (bytes > card->room()) card->finish_all();
  return card->allocate(bytes, kind);
}

inline void* allocate_device(std::size_t bytes) {
  return allocate_simulated(bytes, simulator::memory_kind::device);
}
/// Waits for the device and then frees the memory, as `cudaFree` does.
inline void free_device(void* memory) noexcept {
  synchronize_quietly();
  simulator::device::locked()->deallocate(memory);
}

inline void* allocate_pinned(std::size_t bytes, unsigned /*flags*/) {
  return allocate_simulated(bytes, simulator::memory_kind::pinned);
}
inline void free_pinned(void* memory) noexcept { free_device(memory); }
inline void* allocate_mapped(std::size_t bytes) {
  return allocate_pinned(bytes, cudaHostAllocMapped);
}

inline void* allocate_pooled(std::size_t bytes, stream_handle /*stream*/) {
  return allocate_device(bytes);
}
inline void free_pooled(void* memory, stream_handle stream) noexcept {
  enqueue(stream, [=] { simulator::device::locked()->deallocate(memory); }, 0, true);
}

inline bool is_pageable(const void* memory) {
  return simulator::device::locked()->allocation_at(memory).kind ==
         simulator::memory_kind::pageable;
}
inline bool is_device_memory(const void* memory) {
  return simulator::device::locked()->allocation_at(memory).kind == simulator::memory_kind::device;
}

inline std::pair<std::uintptr_t, std::size_t> allocation_around(const void* memory) {
  const auto found = simulator::device::locked()->allocation_at(memory);
  return {reinterpret_cast<std::uintptr_t>(found.begin), found.bytes};
}

template <class Word>
void set_words(void* to, Word value, index n, stream_handle stream) {
  recording::require_stream(stream);
  enqueue(stream, [=] { std::fill_n(static_cast<Word*>(to), n, value); });
}
inline void set_bytes(void* to, unsigned char value, index bytes, stream_handle stream) {
  set_words(to, value, bytes, stream);
}

/// Queues a 2D copy. As in CUDA, pageable memory has already been read or written when the call
/// returns. Other memory is accessed only when the queued copy runs.
inline bool copy_rows(void* to, index to_pitch, const void* from, index from_pitch, index width,
                      index rows, stream_handle stream) {
  recording::require_stream(stream);
  const auto copy = [=](char* target, index target_pitch, const char* source, index source_pitch) {
    for (index row = 0; row < rows; ++row)
      std::memcpy(target + row * target_pitch, source + row * source_pitch, width);
  };
  const auto* source = static_cast<const char*>(from);
  std::shared_ptr<char[]> staged;
  if (is_pageable(from)) {
    staged.reset(new char[width * rows]);
    copy(staged.get(), width, source, from_pitch);
  }
  enqueue(stream, [=] {
    copy(static_cast<char*>(to), to_pitch, staged ? staged.get() : source,
         staged ? width : from_pitch);
  });
  if (is_pageable(to)) wait(stream);
  return true;
}
inline void copy_bytes(void* to, const void* from, index bytes, stream_handle stream) {
  copy_rows(to, 0, from, 0, bytes, 1, stream);
}

}  // namespace detail
}  // namespace dstl
