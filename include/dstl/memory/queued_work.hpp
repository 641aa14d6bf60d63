// Keeps memory allocated until the queued work that uses it has finished.
//
// Scratch memory is used on one stream, and is simply freed in that stream's order. Memory that a
// user holds, such as a container's elements or a selection's table, can be used on any stream. If
// freeing such memory would not itself wait for the device, its owner takes a `hold`. While any
// hold exists, an internal stream, the follower, waits for all work queued with `dstl::on`. The
// memory is then freed after the follower's work.
#pragma once

#include <atomic>

#include <dstl/memory/allocator.hpp>
#include <dstl/runtime/event.hpp>
#include <dstl/runtime/per_context.hpp>
#include <dstl/runtime/stream.hpp>

namespace dstl::detail {

/// Tracks the work that has been queued on the streams of one context.
class queued_work {
 public:
  /// Records that `stream` has new work. Call it after queueing work that the host has not waited
  /// for.
  static void note(stream_handle stream) {
    if ((holders == 0 && has_any) || is_capturing(stream)) return;
    has_any = true;
    if (holders > 0) per_context<queued_work>().follow(stream);
  }

  /// Waits for the whole device, unless `note` has never recorded any work.
  static void wait_for_all() {
    if (has_any) synchronize();
  }

  /// Waits for the default stream, unless `note` has never recorded any work. An error is left for
  /// the host's next wait to report.
  static void wait_for_default() noexcept {
    if (!has_any) return;
    [[maybe_unused]] const relaxed_capture relaxed;
    wait_quietly(default_stream());
  }

  /// Makes future work on `later` wait for the work already queued on `earlier`.
  static void order(stream_handle later, stream_handle earlier) {
    if (later == earlier || is_capturing(earlier) || is_capturing(later)) return;
    per_context<queued_work>().order_streams(later, earlier);
  }

  /// Protects one allocation. While a hold exists, the follower stream waits for all noted work.
  class hold {
   public:
    hold() = default;
    /// Starts a hold. Host memory belongs to no CUDA context, so a hold on it must not create one.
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

    /// Blocks the host until the work queued since this hold began has finished.
    void wait() const {
      if (followed == since_) return;
      [[maybe_unused]] const relaxed_capture relaxed;
      detail::wait(work().follower_);
    }
    /// Works like `wait`, but does not throw, so a destructor can call it. An error is left for the
    /// host's next wait to report.
    void wait_quietly() const noexcept {
      if (followed == since_) return;
      quietly([&] { detail::wait_quietly(work().follower_); });
    }
    /// Makes future work on `stream` wait for the work queued since this hold began.
    void hold_back(stream_handle stream) const noexcept {
      if (followed == since_) return;
      quietly([&] {
        if (has_reached_others(stream)) work().order_streams(stream, work().follower_);
      });
    }
    /// Frees pool memory after both the work on `stream` and the work queued since this hold began.
    /// Only the follower waits, so the user's streams never wait for each other.
    void free(void* address, stream_handle stream) const noexcept {
      if (followed != since_) {
        quietly([&] {
          if (!has_reached_others(stream)) return;
          work().order_streams(work().follower_, stream);
          stream = work().follower_;
        });
      }
      free_in_stream(address, stream);
    }
    /// Frees pool memory on the follower stream. All work that used the memory must have been
    /// noted.
    void free(void* address) const noexcept { free_in_stream(address, work().follower_); }

   private:
    [[nodiscard]] queued_work& work() const {
      return work_ == nullptr ? per_context<queued_work>() : *work_;
    }
    /// Returns whether work has been queued on any stream other than `own` since this hold began.
    [[nodiscard]] bool has_reached_others(stream_handle own) const {
      if (is_capturing(own)) return false;  // During capture, the free belongs to the graph.
      queued_work& all = work();
      const lock held(all.mutex_);
      return (own == all.latest_stream_ ? all.latest_elsewhere_ : all.latest_) > since_;
    }
    /// Calls `order()`, and waits for the whole device instead if that throws.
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
    index since_ = -1;  ///< The value of `followed` when this hold began, or -1 for no hold.
  };

  /// Owns device memory that is allocated in the order of a stream, and that may outlive the
  /// stream.
  class memory : non_copyable {
   public:
    memory(std::size_t bytes, stream_handle stream)
        : stream_(stream),
          is_captured_(is_capturing(stream)),
          address_(bytes == 0 ? nullptr : allocate_in_stream(bytes, stream)) {}
    ~memory() {
      if (address_ == nullptr) return;
      memory_watch::note_free(bytes_at(static_cast<char*>(address_)));
      if (is_captured_) {
        free_in_stream(address_, stream_);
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
    bool is_captured_;  ///< If true, the memory belongs to a graph.
    void* address_;
  };

 private:
  void order_streams(stream_handle later, stream_handle earlier) {
    const lock held(mutex_);
    mark_.record(earlier);
    mark_.hold_back(later);
  }

  /// Makes the follower wait for the work now queued on `stream`.
  void follow(stream_handle stream) {
    order_streams(follower_, stream);
    const lock held(mutex_);
    if (std::exchange(latest_stream_, stream) != stream) latest_elsewhere_ = latest_;
    latest_ = ++followed;
  }

  static inline std::atomic<bool> has_any = false;
  static inline std::atomic<index> holders = 0;
  /// Counts the calls of `follow` in all contexts, and so numbers each call.
  static inline std::atomic<index> followed = 0;

  mutex mutex_;
  stream_handle latest_stream_ = default_stream();
  index latest_ = 0;
  index latest_elsewhere_ = 0;  ///< The number of the latest call not on `latest_stream_`.
  stream follower_{non_blocking_stream};
  event mark_{untimed_event};
};

struct nothing_more {
  void operator()() const {}
};

/// A scope guard for a call that queues work on `stream`. However the call ends, the guard notes
/// the work and calls `order_work()`. If either step throws, the guard waits for the stream
/// instead.
template <class OrderWork = nothing_more>
class after_queueing : non_copyable {
 public:
  explicit after_queueing(stream_handle stream, OrderWork order_work = {})
      : stream_(stream), order_work_(order_work) {}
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
