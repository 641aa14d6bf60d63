// The one way that memory outlives the queued work that uses it.
//
// Scratch is used on one stream, and freed in its order. Memory that a user holds, such as a
// selection's table, can reach any stream. While any exists, a stream of the library's own follows
// all work queued with `dstl::on`, and such memory is freed there. The host never waits.
#pragma once

#include <atomic>

#include <dstl/memory/allocator.hpp>
#include <dstl/runtime/event.hpp>
#include <dstl/runtime/per_context.hpp>
#include <dstl/runtime/stream.hpp>

namespace dstl::detail {

class queued_work {
 public:
  /// Call after queueing work that the host has not waited for.
  static void note(stream_handle stream) {
    if (holders > 0 && !is_capturing(stream)) per_context<queued_work>().follow(stream);
  }

  /// Makes later work on `later` wait for what is queued on `earlier`.
  static void order(stream_handle later, stream_handle earlier) {
    if (later == earlier || is_capturing(earlier) || is_capturing(later)) return;
    auto& own = per_context<queued_work>();
    const lock held(own.mutex_);
    own.mark_.record(earlier);
    own.mark_.hold_back(later);
  }

  /// Device memory that is ready in the order of a stream, and may outlive that stream.
  class memory {
   public:
    memory(std::size_t bytes, stream_handle stream)
        : work_(per_context<queued_work>()),
          stream_(stream),
          is_captured_(is_capturing(stream)),
          address_(bytes == 0 ? nullptr : allocate_pooled(bytes, stream)),
          followed_before_(work_.followed_) {
      ++holders;
    }
    memory(const memory&) = delete;
    memory& operator=(const memory&) = delete;
    ~memory() {
      --holders;
      if (address_ == nullptr) return;
      const bool is_local = stream_ == default_stream() && work_.followed_ == followed_before_;
      if (is_captured_ || is_local) {
        free_pooled(address_, stream_);
        return;
      }
      [[maybe_unused]] const relaxed_capture relaxed;
      try {
        if (stream_ == default_stream()) work_.follow(stream_);
      } catch (const std::exception&) {
        synchronize_quietly();
      }
      free_pooled(address_, work_.follower_);
    }

    [[nodiscard]] void* get() const { return address_; }

   private:
    queued_work& work_;
    stream_handle stream_;
    bool is_captured_;  ///< It then belongs to the graph, and must be freed there.
    void* address_;
    index followed_before_;
  };

 private:
  void follow(stream_handle stream) {
    const lock held(mutex_);
    ++followed_;
    mark_.record(stream);
    mark_.hold_back(follower_);
  }

  static inline std::atomic<index> holders = 0;

  mutex mutex_;
  std::atomic<index> followed_ = 0;
  stream follower_{non_blocking_stream};
  event mark_{untimed_event};
};

/// Calls `order_work()` at the end of a call that queues on `stream`, however the call ends. If
/// that fails, it waits.
template <class OrderWork>
class after_queueing {
 public:
  after_queueing(stream_handle stream, OrderWork order_work)
      : stream_(stream), order_work_(order_work) {}
  after_queueing(const after_queueing&) = delete;
  after_queueing& operator=(const after_queueing&) = delete;
  ~after_queueing() {
    try {
      queued_work::note(stream_);
      order_work_();
    } catch (const std::exception&) {
      wait_quietly(stream_);
    }
  }

 private:
  stream_handle stream_;
  OrderWork order_work_;
};

/// A temporary container frees its memory as soon as the call returns. `cudaFree` waits for the
/// device, but a pool's stream must be told to.
template <class Argument>
void keep_through([[maybe_unused]] stream_handle stream,
                  [[maybe_unused]] const std::remove_reference_t<Argument>& argument) {
  if constexpr (!std::is_lvalue_reference_v<Argument> &&
                requires { argument.get_allocator().stream(); })
    queued_work::order(argument.get_allocator().stream(), stream);
}

}  // namespace dstl::detail
