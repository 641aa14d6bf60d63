// The memory through which a reduction's blocks meet and its result reaches the host.
#pragma once

#include <exception>

#include <dstl/runtime/backend.hpp>
#include <dstl/runtime/per_context.hpp>

namespace dstl::detail {

/// What the blocks of a reduction share. Zero before its kernel starts, and zero again when it
/// ends.
struct alignas(128) grid_state {
  /// `largest_index` less the first match known so far, so that zero means none.
  unsigned long long best_match;
};

/// Lends one call a workspace, so that it allocates nothing and shares nothing with other threads.
class workspace_lease {
 public:
  /// Room for a partial result of 256 bytes from each block of a large card.
  static constexpr index partial_bytes = index{256} << 10U;
  /// One page.
  static constexpr index result_bytes = 4096;

  /// The caller is going to wait, so a stream that is being captured is refused.
  explicit workspace_lease(stream_handle stream)
      : stream_(stream), idle_(per_context<free_list<workspace>>()) {
    if (is_capturing(stream)) {
      throw cuda_error(cudaErrorStreamCaptureUnsupported,
                       "dstl: this call waits for its result, so it cannot be captured into a "
                       "graph; a reduction can use reduce_into");
    }
    own_ = idle_.take();
    if (own_ == nullptr) own_ = new workspace;
  }
  workspace_lease(const workspace_lease&) = delete;
  workspace_lease& operator=(const workspace_lease&) = delete;
  ~workspace_lease() {
    if (std::uncaught_exceptions() > exceptions_)
      wait_quietly(stream_);  // A kernel may still use it.
    idle_.give_back(own_);
  }

  /// A `tile_status` of `partial_bytes` follows it.
  grid_state* shared_state() {
    if (own_->device == nullptr) {
      [[maybe_unused]] const relaxed_capture relaxed;
      // Not from the pool, whose allocations would outlive a reset of the device.
      own_->device = allocate_device(sizeof(grid_state) + partial_bytes);
    }
    if (!own_->is_zeroed) set_bytes(own_->device, 0, sizeof(grid_state) + partial_bytes, stream_);
    own_->is_zeroed = true;
    return static_cast<grid_state*>(own_->device);
  }

  /// Host memory that a kernel writes directly, which saves a copy back.
  void* result() {
    if (own_->pinned == nullptr) {
      [[maybe_unused]] const relaxed_capture relaxed;
      own_->pinned = allocate_mapped(result_bytes);
    }
    return own_->pinned;
  }

 private:
  struct workspace {
    void* device = nullptr;
    void* pinned = nullptr;
    bool is_zeroed = false;
    workspace* next = nullptr;
  };

  stream_handle stream_;
  int exceptions_ = std::uncaught_exceptions();
  free_list<workspace>& idle_;
  workspace* own_;
};

/// Calls `queue_work(address)`, and gives the `T` that the work leaves there.
template <class T, class QueueWork>
T wait_for_result(stream_handle stream, const QueueWork& queue_work) {
  static_assert(size_of<T> <= workspace_lease::result_bytes, "dstl: this result is over 4 KiB");
  workspace_lease lease(stream);
  auto* result = static_cast<T*>(lease.result());
  queue_work(result);
  wait(stream);
  return *result;
}

}  // namespace dstl::detail
