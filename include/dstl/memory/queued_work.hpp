// The one way that memory outlives the queued work that uses it.
//
// Scratch is used on one stream, and freed in its order. Memory that a user holds, such as a
// selection's table or a container's elements, can reach any stream. While any exists whose free
// would not wait for the device, a stream of the library's own follows all work queued with
// `dstl::on`, and such memory is freed after that stream's work.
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
    if ((holders == 0 && has_any) || is_capturing(stream)) return;
    has_any = true;
    if (holders > 0) per_context<queued_work>().follow(stream);
  }

  /// Waits for the device, unless no work has ever been noted.
  static void wait_for_all() {
    if (has_any) synchronize();
  }

  /// The same for the default stream. An error is left for the host's next wait.
  static void wait_for_default() noexcept {
    if (!has_any) return;
    [[maybe_unused]] const relaxed_capture relaxed;
    wait_quietly(default_stream());
  }

  /// Makes later work on `later` wait for what is queued on `earlier`.
  static void order(stream_handle later, stream_handle earlier) {
    if (later == earlier || is_capturing(earlier) || is_capturing(later)) return;
    per_context<queued_work>().order_streams(later, earlier);
  }

  /// Has queued work followed from now on, for one allocation.
  class hold {
   public:
    hold() = default;
    /// Host memory belongs to no context, and must not create one.
    static hold begun(bool is_on_device) {
      hold made;
      if (is_on_device) made.work_ = &per_context<queued_work>();
      made.since_ = followed;
      ++holders;
      return made;
    }
    hold(hold&& other) noexcept { *this = std::move(other); }
    hold& operator=(hold&& other) noexcept {
      std::swap(work_, other.work_);
      std::swap(since_, other.since_);
      return *this;
    }
    ~hold() {
      if (since_ >= 0) --holders;
    }

    /// The host waits for the work that has been queued since this began.
    void wait() const {
      if (followed == since_) return;
      [[maybe_unused]] const relaxed_capture relaxed;
      detail::wait(work().follower_);
    }
    /// The same for a destructor. An error is left for the host's next wait.
    void wait_quietly() const noexcept {
      if (followed == since_) return;
      quietly([&] { detail::wait_quietly(work().follower_); });
    }
    /// Makes later work on `stream` wait for it.
    void hold_back(stream_handle stream) const noexcept {
      if (followed == since_) return;
      quietly([&] {
        if (has_reached_others(stream)) work().order_streams(stream, work().follower_);
      });
    }
    /// Frees memory of the pool after that work, and after the work on `stream`. No stream of the
    /// user's waits for another.
    void free(void* address, stream_handle stream) const noexcept {
      if (followed != since_) {
        quietly([&] {
          if (!has_reached_others(stream)) return;
          work().order_streams(work().follower_, stream);
          stream = work().follower_;
        });
      }
      free_on(address, stream);
    }
    /// The same, if all the work that used the memory has been noted.
    void free(void* address) const noexcept { free_on(address, work().follower_); }

   private:
    [[nodiscard]] queued_work& work() const {
      return work_ == nullptr ? per_context<queued_work>() : *work_;
    }
    [[nodiscard]] bool has_reached_others(stream_handle own) const {
      if (is_capturing(own)) return false;  // The free then belongs to the graph.
      queued_work& all = work();
      const lock held(all.mutex_);
      return (own == all.latest_stream_ ? all.latest_elsewhere_ : all.latest_) > since_;
    }
    static void free_on(void* address, stream_handle stream) noexcept {
      [[maybe_unused]] const relaxed_capture relaxed;
      free_pooled(address, stream);
    }
    template <class Order>
    static void quietly(Order order) noexcept {
      [[maybe_unused]] const relaxed_capture relaxed;
      try {
        order();
      } catch (const std::exception&) {
        synchronize_quietly();
      }
    }

    queued_work* work_ = nullptr;
    index since_ = -1;  ///< The value of `followed` when it began.
  };

  /// Device memory that is ready in the order of a stream, and may outlive that stream.
  class memory {
   public:
    memory(std::size_t bytes, stream_handle stream)
        : stream_(stream),
          is_captured_(is_capturing(stream)),
          address_(bytes == 0 ? nullptr : allocate_pooled(bytes, stream)) {}
    memory(const memory&) = delete;
    memory& operator=(const memory&) = delete;
    ~memory() {
      if (address_ == nullptr) return;
      if (is_captured_) {
        free_pooled(address_, stream_);
      } else if (stream_ == default_stream()) {
        hold_.free(address_, stream_);
      } else {
        hold_.free(address_);
      }
    }

    [[nodiscard]] void* get() const { return address_; }

   private:
    hold hold_ = hold::begun(true);
    stream_handle stream_;
    bool is_captured_;  ///< It then belongs to the graph, and must be freed there.
    void* address_;
  };

 private:
  void order_streams(stream_handle later, stream_handle earlier) {
    const lock held(mutex_);
    mark_.record(earlier);
    mark_.hold_back(later);
  }

  void follow(stream_handle stream) {
    order_streams(follower_, stream);
    const lock held(mutex_);
    if (std::exchange(latest_stream_, stream) != stream) latest_elsewhere_ = latest_;
    latest_ = ++followed;
  }

  static inline std::atomic<bool> has_any = false;
  static inline std::atomic<index> holders = 0;
  /// Numbers the calls that have been followed, in all contexts.
  static inline std::atomic<index> followed = 0;

  mutex mutex_;
  stream_handle latest_stream_ = default_stream();
  index latest_ = 0;
  index latest_elsewhere_ = 0;  ///< The latest call on any stream but `latest_stream_`.
  stream follower_{non_blocking_stream};
  event mark_{untimed_event};
};

struct nothing_more {
  void operator()() const {}
};

/// Notes the work of a call that queues on `stream` and calls `order_work()`, however the call
/// ends. If that fails, it waits.
template <class OrderWork = nothing_more>
class after_queueing {
 public:
  explicit after_queueing(stream_handle stream, OrderWork order_work = {})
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

}  // namespace dstl::detail
