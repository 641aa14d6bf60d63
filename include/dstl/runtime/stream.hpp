#pragma once

#include <utility>

#include <dstl/runtime/backend.hpp>

namespace dstl {

/// Owns a queue of device work. Pass `dstl::on(s)` to an algorithm, or `s` to CUDA.
///
/// @snippet doc/types.cu streams
class stream {
 public:
  /// Calls made without a stream, `v[i]` among them, wait for this stream's earlier work.
  stream() : stream(0) {}
  /// `flags` are those of `cudaStreamCreateWithFlags`.
  explicit stream(unsigned flags) : handle_(detail::create_stream(flags)) {}

  stream(stream&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  stream& operator=(stream&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~stream() {
    if (handle_ != nullptr) detail::destroy_stream(handle_);
  }

  [[nodiscard]] stream_handle get() const noexcept { return handle_; }
  operator stream_handle() const noexcept { return handle_; }

  /// Waits for all work queued so far.
  void synchronize() const { detail::wait(handle_); }
  /// Whether all work queued so far is finished.
  [[nodiscard]] bool query() const { return detail::is_idle(handle_); }

 private:
  stream_handle handle_;
};

}  // namespace dstl
