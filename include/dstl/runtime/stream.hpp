// `dstl::stream`, the owner of a CUDA stream.
#pragma once

#include <utility>

#include <dstl/runtime/backend.hpp>
#include <dstl/runtime/threads.hpp>

namespace dstl {
namespace detail {

/// A reference-counted stream handle. A stream that a `dstl::stream` created is destroyed with the
/// last `shared_stream` that refers to it. Any other stream is left to its owner.
class shared_stream {
 public:
  explicit shared_stream(stream_handle handle) noexcept : handle_(handle) {
    if (handle == default_stream()) return;
    const lock held(global_mutex<shared_stream>());
    owned_ = newest;
    while (owned_ != nullptr && owned_->handle != handle) owned_ = owned_->older;
    if (owned_ != nullptr) ++owned_->owners;
  }
  shared_stream(const shared_stream& other) noexcept
      : handle_(other.handle_), owned_(other.owned_) {
    if (owned_ == nullptr) return;
    const lock held(global_mutex<shared_stream>());
    ++owned_->owners;
  }
  shared_stream& operator=(shared_stream other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(owned_, other.owned_);
    return *this;
  }
  ~shared_stream() {
    if (owned_ == nullptr) return;
    const lock held(global_mutex<shared_stream>());
    if (--owned_->owners > 0) return;
    owned** link = &newest;
    while (*link != owned_) link = &(*link)->older;
    *link = owned_->older;
    destroy_stream(handle_);
    delete owned_;
  }

  static shared_stream create(unsigned flags) {
    shared_stream made(default_stream());
    made.owned_ = new owned{create_stream(flags)};
    made.handle_ = made.owned_->handle;
    {
      const lock held(global_mutex<shared_stream>());
      made.owned_->older = std::exchange(newest, made.owned_);
    }
    return made;
  }

  [[nodiscard]] stream_handle get() const noexcept { return handle_; }

 private:
  /// An entry in the global list of the streams that dstl created.
  struct owned {
    stream_handle handle;
    owned* older = nullptr;
    std::size_t owners = 1;
  };

  static inline owned* newest = nullptr;

  stream_handle handle_;
  owned* owned_ = nullptr;
};

}  // namespace detail

/// Owns a CUDA stream, which is a queue of device work. Given a stream `s`, pass `dstl::on(s)` to
/// an algorithm, or `s` itself to a CUDA function.
///
/// @snippet doc/types.cu streams
class stream {
 public:
  /// Creates a blocking stream. Calls made without a stream, including `v[i]`, wait for this
  /// stream's earlier work.
  stream() : stream(0) {}
  /// Creates a stream with the flags of `cudaStreamCreateWithFlags`.
  explicit stream(unsigned flags) : handle_(detail::shared_stream::create(flags)) {}

  stream(stream&& other) noexcept
      : handle_(std::exchange(other.handle_, detail::shared_stream(nullptr))) {}
  stream& operator=(stream&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  [[nodiscard]] stream_handle get() const noexcept { return handle_.get(); }
  operator stream_handle() const noexcept { return get(); }

  /// Waits for all work queued so far.
  void synchronize() const { detail::wait(get()); }
  /// Returns true if all the work queued so far has finished.
  [[nodiscard]] bool query() const { return detail::is_idle(get()); }

 private:
  detail::shared_stream handle_;
};

}  // namespace dstl
