// The memory through which a reduction's blocks meet and its result reaches the host.
#pragma once

#include <dstl/runtime/backend.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// Zero before a kernel starts, and zero again when it ends.
struct alignas(128) meeting_point {
  /// `largest_index` less the first match known so far, so that zero means none.
  unsigned long long best_match;
};

/// Lends one call a workspace, so that it allocates nothing and shares nothing with other threads.
class workspace_lease {
 public:
  static constexpr index partial_bytes = index{256} << 10U;
  static constexpr index result_bytes = 4096;

  explicit workspace_lease(cuda_context& context)
      : context_(context), workspace_(context.take_workspace()) {
    if (workspace_ == nullptr) workspace_ = new workspace;
  }
  workspace_lease(const workspace_lease&) = delete;
  workspace_lease& operator=(const workspace_lease&) = delete;
  ~workspace_lease() { context_.give_back(workspace_); }

  /// A `tile_board` of `partial_bytes` follows it.
  meeting_point* meeting(stream_handle stream) {
    if (workspace_->device == nullptr) {
      const relaxed_capture relaxed;
      void* memory = allocate_pooled(sizeof(meeting_point) + partial_bytes, stream);
      set_bytes(memory, 0, sizeof(meeting_point) + partial_bytes, stream);
      workspace_->device = memory;
    }
    return static_cast<meeting_point*>(workspace_->device);
  }

  /// Host memory that a kernel writes directly, which saves a copy back.
  void* result() {
    if (workspace_->pinned == nullptr) {
      const relaxed_capture relaxed;
      workspace_->pinned = allocate_pinned(result_bytes, cudaHostAllocMapped);
    }
    return workspace_->pinned;
  }

 private:
  cuda_context& context_;
  workspace* workspace_;
};

/// Calls `queue_work(address)`, and gives the `T` that the work leaves there.
template <class T, class QueueWork>
T wait_for_result(stream_handle stream, const QueueWork& queue_work) {
  static_assert(size_of<T> <= workspace_lease::result_bytes, "dstl: this result is over 4 KiB");
  workspace_lease lease(cuda_context::current());
  auto* result = static_cast<T*>(lease.result());
  queue_work(result);
  wait(stream);
  return *result;
}

}  // namespace dstl::detail

#endif
