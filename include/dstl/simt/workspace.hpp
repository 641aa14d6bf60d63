// Reusable memory in which the blocks of a reduction combine their results and pass the final
// result to the host.
#pragma once

#include <exception>

#include <dstl/runtime/backend.hpp>
#include <dstl/runtime/per_context.hpp>

namespace dstl::detail {

/// The state that the blocks of a reduction share. It is zero before the kernel starts, and the
/// kernel must leave it zero.
struct alignas(128) grid_state {
  /// `largest_index` minus the position of the earliest match found so far. Zero means no match.
  unsigned long long best_match;
};

/// Borrows a workspace for the duration of one call. The call then needs no allocation of its own,
/// and shares no memory with other host threads.
class workspace_lease {
 public:
  /// Enough room for a 256-byte partial result from each block on a large GPU.
  static constexpr index partial_bytes = index{256} << 10U;
  /// The room for the final result, which is one page.
  static constexpr index result_bytes = 4096;

  /// Throws if `stream` is being captured into a graph, because the caller is going to wait for it.
  explicit workspace_lease(stream_handle stream)
      : stream_(stream), idle_(per_context<free_list<workspace>>()) {
    if (is_capturing(stream)) refuse_to_wait();
    own_ = idle_.take();
    if (own_ == nullptr) own_ = new workspace;
  }
  workspace_lease(const workspace_lease&) = delete;
  workspace_lease& operator=(const workspace_lease&) = delete;
  ~workspace_lease() {
    if (std::uncaught_exceptions() > exceptions_)
      wait_quietly(stream_);  // A kernel may still be using the workspace.
    idle_.give_back(own_);
  }

  /// Returns the zeroed `grid_state` in device memory. It is followed by `partial_bytes` bytes for
  /// a `tile_status`.
  grid_state* shared_state() {
    if (own_->device == nullptr) {
      [[maybe_unused]] const relaxed_capture relaxed;
      // Bypass the memory pool, whose allocations would outlive a device reset.
      own_->device = allocate_device(sizeof(grid_state) + partial_bytes);
    }
    if (!own_->is_zeroed) set_bytes(own_->device, 0, sizeof(grid_state) + partial_bytes, stream_);
    own_->is_zeroed = true;
    return static_cast<grid_state*>(own_->device);
  }

  /// Returns pinned host memory that a kernel can write directly, which saves a copy to the host.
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

/// Calls `queue_work(address)`, waits for `stream`, and returns the `T` that the queued work wrote
/// to that address.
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
