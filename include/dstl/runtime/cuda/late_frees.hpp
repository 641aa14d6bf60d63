// Postpones freeing pool memory when a graph capture prevents freeing it in stream order.
#pragma once

#include <atomic>

#include <dstl/runtime/cuda/context.hpp>

namespace dstl::detail {

/// Lists the allocations whose free was postponed. Each is freed after the first wait that proves
/// its stream's earlier work has finished.
class late_frees {
 public:
  static void add(void* memory, cudaStream_t stream) {
    auto& own = per_context<late_frees>();
    const lock held(own.mutex_);
    own.newest_ = new entry{memory, stream, ++added, own.newest_};
    ++waiting;
  }

  /// Returns a mark that covers the allocations listed so far. Call this before a wait, and pass
  /// the result to `free_after_wait`.
  static index mark() noexcept { return added; }

  /// Frees the allocations of `stream` that were listed before `mark` was taken. A null `stream`
  /// means that the wait was for the whole device, and so covers every stream.
  static void free_after_wait(index mark, const cudaStream_t* stream = nullptr) {
    if (waiting == 0) return;
    const relaxed_capture relaxed;
    auto& own = per_context<late_frees>();
    const lock held(own.mutex_);
    for (entry** link = &own.newest_; *link != nullptr;) {
      entry* const each = *link;
      if (each->number > mark || (stream != nullptr && *stream != each->stream)) {
        link = &each->older;
        continue;
      }
      *link = each->older;
      --waiting;
      void* const memory = each->memory;
      delete each;
      check(cudaFree(memory), "freeing memory");
    }
  }

 private:
  struct entry {
    void* memory;
    cudaStream_t stream;
    index number;
    entry* older;
  };

  static inline std::atomic<index> added = 0;
  static inline std::atomic<index> waiting = 0;

  mutex mutex_;
  entry* newest_ = nullptr;
};

}  // namespace dstl::detail
