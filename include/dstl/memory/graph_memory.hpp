// Stream-ordered allocation that also works while a stream is being captured into a graph.
//
// CUDA would record such an allocation as a node, and a graph with such nodes cannot be cloned,
// instantiated twice or be the body of a loop. So the memory is allocated at once, and stays
// allocated until the graph is gone. When a captured call frees it, a later call on the same stream
// can use it again.
#pragma once

#include <atomic>
#include <vector>

#include <dstl/runtime/per_context.hpp>
#include <dstl/runtime/stream.hpp>

namespace dstl::detail {

/// The memory that the graphs of one context own.
class graph_memory {
 public:
  /// Returns memory for the graph that `stream` is capturing.
  static void* allocate(std::size_t bytes, stream_handle stream) {
    free_unowned();
    stream = recording::root_of(stream);
    auto& own = per_context<graph_memory>();
    std::size_t room = (bytes + granule - 1) / granule * granule;
    {
      const lock held(own.mutex_);
      for (block& each : own.owner_for(stream).blocks) {
        if (each.is_used || each.stream != stream) continue;
        if (each.bytes >= bytes && each.bytes / most_waste <= room) {
          each.is_used = true;
          return each.address;
        }
        // Doubling keeps the total small if each call needs a little more than the last.
        if (bytes > each.bytes && 2 * each.bytes > room) room = 2 * each.bytes;
      }
    }
    void* const address = own.allocate_now(room);
    const lock held(own.mutex_);
    own.owner_for(stream).blocks.push_back({address, room, stream});
    return address;
  }

  /// If a graph owns `address`, makes the memory available to its later calls and returns true.
  static bool release(void* address) noexcept {
    if (owners == 0) return false;
    try {
      auto& own = per_context<graph_memory>();
      const lock held(own.mutex_);
      for (owner* graph = own.newest_; graph != nullptr; graph = graph->older) {
        for (block& each : graph->blocks) {
          if (each.address != address) continue;
          each.is_used = false;
          // A container that outlived its graph frees the memory in its own stream's order.
          if (graph->is_gone) each.address = nullptr;
          if (recording::current != nullptr)
            recording::current->used().forget(bytes_at(static_cast<char*>(address), each.bytes));
          return each.address != nullptr;
        }
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the context is lost.
    }
    return false;
  }

  /// Returns a new counter in device memory. It starts at zero, and keeps its value from one launch
  /// of the graph to the next.
  static std::uint64_t* new_counter(std::uint64_t key, stream_handle stream) {
    auto& own = per_context<graph_memory>();
    void* const address = own.allocate_now(sizeof(std::uint64_t), true);
    const lock held(own.mutex_);
    own.owner_for(recording::root_of(stream))
        .blocks.push_back({address, 0, default_stream(), false, key});
    return static_cast<std::uint64_t*>(address);
  }
  /// Returns the graph's newest counter with this key, or null.
  static std::uint64_t* find_counter(std::uint64_t key, stream_handle stream) {
    auto& own = per_context<graph_memory>();
    const lock held(own.mutex_);
    void* found = nullptr;
    for (const block& each : own.owner_for(recording::root_of(stream)).blocks) {
      if (each.bytes == 0 && each.key == key) found = each.address;
    }
    return static_cast<std::uint64_t*>(found);
  }

  /// Frees the memory of the graphs that are gone.
  static void free_unowned() {
    if (owners == 0) return;
    auto& own = per_context<graph_memory>();
    std::vector<void*> unowned;
    {
      const lock held(own.mutex_);
      for (owner** link = &own.newest_; *link != nullptr;) {
        owner& graph = **link;
        const bool is_gone = graph.is_gone;
        std::erase_if(graph.blocks, [&](const block& each) {
          if (is_gone && !each.is_used && each.address != nullptr) unowned.push_back(each.address);
          return is_gone && !each.is_used;
        });
        if (is_gone && graph.blocks.empty()) {
          delete std::exchange(*link, graph.older);
          --owners;
        } else {
          link = &graph.older;
        }
      }
    }
    [[maybe_unused]] const relaxed_capture relaxed;
    for (void* each : unowned) free_pooled(each, own.side_);
    if (!unowned.empty()) wait_quietly(own.side_);
  }

 private:
  /// Sizes are multiples of this, so that small allocations can all use each other's memory.
  static constexpr std::size_t granule = 4096;
  /// A block is not reused for less than this fraction of its size.
  static constexpr std::size_t most_waste = 4;

  struct block {
    void* address;
    std::size_t bytes;  ///< Zero for a counter.
    stream_handle stream;
    bool is_used = true;
    std::uint64_t key = 0;
  };
  struct owner {
    unsigned long long capture;
    owner* older;
    std::vector<block> blocks = {};
    std::atomic<bool> is_gone = false;
  };

  owner& owner_for(stream_handle stream) {
    const unsigned long long capture = capture_id(stream);
    for (owner* each = newest_; each != nullptr; each = each->older) {
      if (each->capture == capture) return *each;
    }
    newest_ = new owner{capture, newest_};
    ++owners;
    before_trimming = free_unowned;
    set_when_graph_is_gone(stream, &newest_->is_gone);
    return *newest_;
  }

  [[nodiscard]] void* allocate_now(std::size_t bytes, bool is_zeroed = false) const {
    [[maybe_unused]] const relaxed_capture relaxed;
    void* const address = allocate_pooled(bytes, side_);
    const auto pause = recording::paused();
    if (is_zeroed) set_bytes(address, 0, static_cast<index>(bytes), side_);
    wait_quietly(side_);
    return address;
  }

  static inline std::atomic<index> owners = 0;

  mutex mutex_;
  owner* newest_ = nullptr;
  /// A stream that is never captured and has no other work, so that waiting for it takes no time.
  stream side_{non_blocking_stream};
};

/// The work of one thread, which adds to a counter from `graph_memory::new_counter`.
struct advance_counter {
  std::uint64_t* counter;
  std::uint64_t steps;

  DSTL_FN void operator()(index /*only*/) const { *counter += steps; }
};

/// Allocates from the library's pool, in the order of `stream`.
inline void* allocate_in_stream(std::size_t bytes, stream_handle stream) {
  return is_capturing(stream) ? graph_memory::allocate(bytes, stream)
                              : allocate_pooled(bytes, stream);
}
inline void free_in_stream(void* memory, stream_handle stream) noexcept {
  if (!graph_memory::release(memory)) free_pooled(memory, stream);
}

}  // namespace dstl::detail
