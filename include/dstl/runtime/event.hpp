// `dstl::event`, the owner of a CUDA event.
#pragma once

#include <utility>

#include <dstl/runtime/backend.hpp>

namespace dstl {

/// Marks a point in a stream, so that you can wait for that point or measure the time to it.
///
/// @snippet doc/types.cu streams
class event {
 public:
  event() : event(0) {}
  /// Creates an event with the flags of `cudaEventCreateWithFlags`.
  explicit event(unsigned flags) : handle_(detail::create_event(flags)) {}
  event(event&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  event& operator=(event&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~event() { detail::destroy_event(handle_); }

  /// Returns the underlying handle, which on the CUDA back end is a `cudaEvent_t`.
  [[nodiscard]] detail::event_handle get() const noexcept { return handle_; }
  operator detail::event_handle() const noexcept { return handle_; }

  /// Records the point after all the work that has been queued on `stream` so far.
  void record(stream_handle stream = detail::default_stream()) { detail::record(handle_, stream); }
  /// Waits until the stream has passed the recorded point.
  void synchronize() const { detail::wait(handle_); }
  /// Returns true if the stream has passed the recorded point.
  [[nodiscard]] bool query() const { return detail::has_passed(handle_); }
  /// Makes later work on `stream` wait for the recorded point. The host does not wait.
  void hold_back(stream_handle stream) const { detail::order_after(stream, handle_); }

  /// Waits for both events, and returns the milliseconds from `start` to `stop`.
  friend float operator-(const event& stop, const event& start) {
    start.synchronize();
    stop.synchronize();
    return detail::milliseconds_between(start.handle_, stop.handle_);
  }

 private:
  detail::event_handle handle_;
};

}  // namespace dstl
