// The pinned buffers and the threads that carry pageable memory across the bus.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>

#include <dstl/memory/buffer.hpp>
#include <dstl/runtime/per_context.hpp>
#include <dstl/runtime/stream.hpp>
#include <dstl/runtime/threads.hpp>

namespace dstl {
namespace detail {

inline constexpr index staging_buffer_bytes = index{2} << 20U;
/// More threads than this do not make the bus faster. With two buffers each, they take 48 MiB.
inline constexpr int most_transfer_threads = 12;

inline std::atomic<int>& transfer_thread_limit() {
  static std::atomic<int> limit = [] {
    const int cores = core_count();
    return cores > 0 && most_transfer_threads > cores ? cores : most_transfer_threads;
  }();
  return limit;
}

/// Set where the calling thread's transfers must start no threads.
inline thread_local bool transfers_alone = false;

/// How many threads may carry a transfer that this thread starts.
inline index usable_transfer_threads() {
  return smaller(transfer_thread_limit(), transfers_alone ? 1 : most_transfer_threads);
}

/// Two buffers with a stream each: a thread fills one while the other crosses the bus.
struct staging_pair {
  buffer<char, pinned_allocator<char>> memory{2 * staging_buffer_bytes};
  stream streams[2] = {stream(non_blocking_stream), stream(non_blocking_stream)};
  staging_pair* next = nullptr;
};

/// The pairs of one context. It is never destroyed, so that transfers work at exit.
class staging_pool {
 public:
  static staging_pool& current() { return per_context<staging_pool>(); }

  /// Null if the limit is reached, or if pinned memory cannot be had.
  staging_pair* take() {
    if (++lent_ <= transfer_thread_limit()) {
      if (staging_pair* idle = idle_.take()) return idle;
      try {
        return new staging_pair;
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the caller does without.
      }
    }
    --lent_;
    return nullptr;
  }

  void give_back(staging_pair* pair) noexcept {
    idle_.give_back(pair);
    --lent_;
  }

  void release() {
    while (const staging_pair* idle = idle_.take()) delete idle;
  }

 private:
  std::atomic<int> lent_ = 0;
  free_list<staging_pair> idle_;
};

/// One thread's two buffers for one transfer: a pinned pair if there is one, or else ordinary
/// memory on the caller's stream.
class staging_lease {
 public:
  staging_lease(bool wants_pinned, stream_handle fallback)
      : pool_(wants_pinned ? &staging_pool::current() : nullptr),
        pair_(wants_pinned ? pool_->take() : nullptr),
        fallback_(fallback) {}
  staging_lease(const staging_lease&) = delete;
  staging_lease& operator=(const staging_lease&) = delete;
  /// After an exception, a copy may still be using the buffers.
  ~staging_lease() {
    if (std::uncaught_exceptions() > 0) {
      for (const int side : {0, 1}) wait_quietly(stream(side));
    }
    if (pair_ != nullptr) pool_->give_back(pair_);
  }

  [[nodiscard]] bool is_pinned() const { return pair_ != nullptr; }
  [[nodiscard]] stream_handle stream(int side) const {
    return is_pinned() ? pair_->streams[side].get() : fallback_;
  }

  /// Room for `n` elements. Later calls must not ask for more.
  template <class T>
  T* room(int side, index n) {
    if (is_pinned())
      return reinterpret_cast<T*>(pair_->memory.data() + side * staging_buffer_bytes);
    if (pageable_[side].size() == 0)
      pageable_[side] =
          host_scratch<line>(static_cast<std::size_t>(divide_up(n * size_of<T>, size_of<line>)));
    return reinterpret_cast<T*>(pageable_[side].data());
  }

 private:
  struct alignas(256) line {
    char bytes[256];
  };

  staging_pool* pool_;
  staging_pair* pair_;
  stream_handle fallback_;
  host_scratch<line> pageable_[2];
};

/// Elements `[first, first + count)` of a transfer.
struct chunk {
  index first;
  index count;
};

/// Hands the chunks of one transfer to the threads that carry it.
class chunk_queue {
 public:
  /// Only with `any_order` does it use more than the calling thread.
  chunk_queue(index n, index element_bytes, bool any_order)
      : n_(n),
        uses_pinned_(n * element_bytes >= staging_buffer_bytes / 2 &&
                     element_bytes <= staging_buffer_bytes),
        threads_(any_order && uses_pinned_
                     ? larger(1, smaller(usable_transfer_threads(),
                                         n * element_bytes / staging_buffer_bytes))
                     : 1),
        length_(larger(1, std::clamp(n * element_bytes / (4 * threads_), staging_buffer_bytes / 2,
                                     staging_buffer_bytes) /
                              element_bytes)) {}

  /// The next chunk, which is empty once all are taken or a thread has failed.
  chunk next() {
    const lock held(mutex_);
    const chunk part{taken_, smaller(length_, n_ - taken_)};
    taken_ += part.count;
    return part;
  }

  /// Calls `carry(lease)` on each thread, after earlier work on `stream`, and rethrows the first
  /// exception. The threads last as long as the call.
  template <class Carry>
  void run(stream_handle stream, const Carry& carry) {
    wait(stream);  // That work may read or write the host side, if it is pinned or managed.
    // Under -rdc=true, g++ warns of a captured `Carry` that names an unnamed namespace's type.
    const void* erased = &carry;
    const auto work = [&, device = current_device()](bool is_helper) noexcept {
      try {
        if (is_helper) select_device(device);
        staging_lease lease(uses_pinned_, stream);
        if (lease.is_pinned() || !is_helper) (*static_cast<const Carry*>(erased))(lease);
      } catch (...) {
        const lock held(mutex_);
        taken_ = n_;
        if (!failure_) failure_ = std::current_exception();
      }
    };
    auto help = [&] { work(true); };
    {
      helper_thread helpers[most_transfer_threads - 1];
      for (index i = 0; i + 1 < threads_; ++i) helpers[i].start(help);
      work(false);
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  index n_;
  bool uses_pinned_;
  index threads_;
  index length_;
  mutex mutex_;
  index taken_ = 0;
  std::exception_ptr failure_;
};

}  // namespace detail

/// How many threads, each with 4 MiB of pinned memory, carry large copies of pageable memory. It
/// starts at the number of cores, or 12 if that is less.
inline int transfer_threads() { return detail::transfer_thread_limit(); }

/// Sets that number, within 0 to 12. With 1 no thread is started; with 0 nothing is pinned either.
inline void set_transfer_threads(int count) {
  detail::transfer_thread_limit() = std::clamp(count, 0, detail::most_transfer_threads);
}

/// Frees the pinned buffers that no copy is using, for the current device. They return when needed.
inline void release_transfer_buffers() { detail::staging_pool::current().release(); }

}  // namespace dstl
