// Pool memory that could not be freed in its stream's order, because of a graph's capture.
#pragma once

#include <atomic>

#include <dstl/runtime/cuda/context.hpp>

namespace dstl::detail {

/// Each allocation is freed by the first wait that shows its stream's earlier work to be over.
class late_frees {
 public:
  static void add(void* memory, cudaStream_t stream) {
    auto& own = per_context<late_frees>();
    const lock held(own.mutex_);
    own.newest_ = new entry{memory, stream, ++added, own.newest_};
    ++waiting;
  }

  /// Call before a wait, and pass the result to `free_after_wait`.
  static index mark() noexcept { return added; }

  /// With no `stream`, the wait was for the whole device.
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
