#pragma once

#include <utility>

#include <dstl/runtime/backend.hpp>

#ifdef DSTL_BACKEND_HOST
#include <chrono>
#endif

namespace dstl {

#ifdef DSTL_BACKEND_HOST

/// A moment in time: on the host back end, work is finished as soon as it is queued.
class event {
 public:
  event() = default;
  explicit event(unsigned /*flags*/) {}
  event(event&&) noexcept = default;
  event& operator=(event&&) noexcept = default;
  ~event() = default;

  void record(stream_handle /*stream*/ = nullptr) { time_ = std::chrono::steady_clock::now(); }
  void synchronize() const {}
  [[nodiscard]] bool query() const { return true; }
  void hold_back(stream_handle /*stream*/) const {}

  friend float operator-(const event& stop, const event& start) {
    return std::chrono::duration<float, std::milli>(stop.time_ - start.time_).count();
  }

 private:
  std::chrono::steady_clock::time_point time_;
};

#else

/// Marks a point in a stream, to wait for or to time.
class event {
 public:
  event() : event(cudaEventDefault) {}
  /// `flags` are those of `cudaEventCreateWithFlags`.
  explicit event(unsigned flags) {
    check(cudaEventCreateWithFlags(&handle_, flags), "creating an event");
  }

  event(event&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  event& operator=(event&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~event() {
    if (handle_ != nullptr) detail::ignore(cudaEventDestroy(handle_));
  }

  [[nodiscard]] cudaEvent_t get() const noexcept { return handle_; }
  operator cudaEvent_t() const noexcept { return handle_; }

  void record(stream_handle stream = detail::default_stream()) {
    check(cudaEventRecord(handle_, stream), "recording an event");
  }
  void synchronize() const { check(cudaEventSynchronize(handle_), "waiting for an event"); }
  /// Whether the stream has passed the recorded point.
  [[nodiscard]] bool query() const {
    return detail::is_ready(cudaEventQuery(handle_), "querying an event");
  }
  /// Makes later work on `stream` wait for the recorded point. The host does not wait.
  void hold_back(stream_handle stream) const {
    check(cudaStreamWaitEvent(stream, handle_), "ordering a stream after an event");
  }

  /// Waits for both, and gives the milliseconds between them.
  friend float operator-(const event& stop, const event& start) {
    start.synchronize();
    stop.synchronize();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.handle_, stop.handle_), "timing events");
    return milliseconds;
  }

 private:
  cudaEvent_t handle_ = nullptr;
};

#endif

}  // namespace dstl
