// The pinned staging buffers and host threads that copy pageable memory to and from the GPU.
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
/// More threads than this do not make a transfer faster. With two buffers each, this many threads
/// use 48 MiB of pinned memory.
inline constexpr int most_transfer_threads = 12;

inline std::atomic<int>& transfer_thread_limit() {
  static std::atomic<int> limit = [] {
    const int cores = core_count();
    return cores > 0 && most_transfer_threads > cores ? cores : most_transfer_threads;
  }();
  return limit;
}

/// True while transfers made by this thread must not start helper threads.
inline thread_local bool transfers_alone = false;

/// Returns how many threads may work on a transfer that this thread starts.
inline index usable_transfer_threads() {
  return smaller(transfer_thread_limit(), transfers_alone ? 1 : most_transfer_threads);
}

/// Two pinned buffers, each with its own stream. A thread fills or empties one buffer while the
/// other is being transferred.
struct staging_pair {
  buffer<char, pinned_allocator<char>> memory{2 * staging_buffer_bytes};
  stream streams[2] = {stream(non_blocking_stream), stream(non_blocking_stream)};
  staging_pair* next = nullptr;
};

/// The staging pairs of one context. The pool is never destroyed, so that transfers still work
/// during program exit.
class staging_pool {
 public:
  static staging_pool& current() { return per_context<staging_pool>(); }

  /// Lends out a pair. Returns null if the thread limit is reached or pinned memory cannot be
  /// allocated.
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

/// The two buffers that one thread uses for one transfer. They are a pinned pair from the pool if
/// one is available, and otherwise pageable memory that is copied on the caller's stream.
class staging_lease : non_copyable {
 public:
  staging_lease(bool wants_pinned, stream_handle fallback)
      : pool_(wants_pinned ? &staging_pool::current() : nullptr),
        pair_(wants_pinned ? pool_->take() : nullptr),
        fallback_(fallback) {}
  /// Waits for the streams if an exception is in flight, because a copy may still be using the
  /// buffers.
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

  /// Returns buffer `side` with room for `n` elements. Later calls must not ask for a larger `n`.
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
  /// Pageable buffers are aligned like CUDA's allocations, so they suit the same element types.
  static constexpr std::size_t buffer_alignment = 256;

  struct alignas(buffer_alignment) line {
    char bytes[buffer_alignment];
  };

  staging_pool* pool_;
  staging_pair* pair_;
  stream_handle fallback_;
  host_scratch<line> pageable_[2];
};

/// The elements `[first, first + count)` of a transfer.
struct chunk {
  index first;
  index count;
};

/// Splits one transfer into chunks, and hands them out to the threads that copy them.
class chunk_queue {
 public:
  /// Helper threads are used only if `any_order` says that chunks may be copied in any order.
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

  /// Returns the next chunk, or an empty chunk if none is left or a thread has failed.
  chunk next() {
    const lock held(mutex_);
    const chunk part{taken_, smaller(length_, n_ - taken_)};
    taken_ += part.count;
    return part;
  }

  /// Waits for `stream`, then calls `carry(lease)` on each thread, and rethrows the first
  /// exception. The helper threads are joined before this function returns.
  template <class Carry>
  void run(stream_handle stream, const Carry& carry) {
    // Earlier work on the stream may read or write the host range, if that range is in pinned or
    // managed memory.
    wait(stream);
    // Capture `carry` as `void*`. Under -rdc=true, g++ warns about capturing a `Carry` that names a
    // type from an unnamed namespace.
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

/// Returns the number of threads that large copies of pageable memory may use. Each thread uses 4
/// MiB of pinned memory. The default is the number of cores, up to 12.
inline int transfer_threads() { return detail::transfer_thread_limit(); }

/// Sets `transfer_threads()`, clamped to between 0 and 12. With 1, no helper thread is started.
/// With 0, no pinned memory is allocated either.
inline void set_transfer_threads(int count) {
  detail::transfer_thread_limit() = std::clamp(count, 0, detail::most_transfer_threads);
}

/// Frees the current device's pinned transfer buffers that no copy is using. They are allocated
/// again when needed.
inline void release_transfer_buffers() { detail::staging_pool::current().release(); }

}  // namespace dstl
