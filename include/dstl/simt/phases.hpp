// Lets one kernel run a series of phases whose numbers of tasks are known only on the device.
//
// A block gets a task by drawing a numbered ticket, and each phase is a consecutive range of
// tickets. A block waits only for tickets that running blocks hold, so the whole grid need not be
// resident on the GPU at once.
#pragma once

#include <dstl/simt/intrinsics.hpp>

namespace dstl::detail {

/// The state in global memory that all blocks share. It must be zero before the kernel starts.
struct phase_state {
  alignas(line_bytes) unsigned long long tickets;
  unsigned long long finished;
  /// The ticket at which the current phase ends, packed with the phase's kind. Idle blocks poll
  /// this word, so it has a cache line to itself.
  alignas(line_bytes) unsigned long long present;
};

struct phase {
  /// The task count for the final phase, in which the blocks exit.
  static constexpr index endless = index{1} << 48U;

  int kind;     ///< What the tasks do, as a number from 1 to 255.
  index tasks;  ///< The number of tasks, which must be at least one.
};

struct task {
  int kind;
  index number;
};

/// Hands out tasks to blocks, and starts each phase only after the previous one has finished.
template <class Kernel>
class task_queue {
 public:
  __device__ explicit task_queue(phase_state* state) : state_(state) {
    if (threadIdx.x == 0) own() = {};
  }

  /// Returns the block's next task. All writes of earlier phases are visible to that task. When a
  /// phase ends, one thread of the grid calls `after(kind)`, which must return the next phase.
  /// `after(0)` must return the first phase.
  template <class After>
  __device__ task next(const After& after) const {
    __syncthreads();
    if (threadIdx.x == 0) draw(after);
    __syncthreads();
    return own().drawn;
  }

 private:
  static constexpr unsigned kinds = 256;

  struct block_state {
    task drawn;
    unsigned long long present;
    unsigned long long unreported;
  };
  __device__ static block_state& own() { return *shared_array<block_state, 1, task_queue>(); }

  /// Draws a ticket and waits for its phase to start. A block reports its finished tasks only when
  /// it draws a ticket beyond its current phase. The block that reports last starts the next phase.
  template <class After>
  __device__ void draw(const After& after) const {
    block_state& block = own();
    const unsigned long long ticket = atomicAdd(&state_->tickets, 1);
    if (const unsigned long long end = block.present / kinds; ticket >= end) {
      volatile unsigned long long& present = state_->present;
      const unsigned long long done = block.unreported;
      if (done > 0) acquire_release_fence();
      if (ticket == 0 || (done > 0 && atomicAdd(&state_->finished, done) + done == end)) {
        acquire_release_fence();
        const phase following = after(static_cast<int>(block.present % kinds));
        acquire_release_fence();
        present = (end + following.tasks) * kinds + following.kind;
      }
      while (ticket >= (block.present = present) / kinds) keep_polling();
      acquire_release_fence();
      block.unreported = 0;
    }
    ++block.unreported;
    block.drawn = {static_cast<int>(block.present % kinds),
                   static_cast<index>(block.present / kinds - 1 - ticket)};
  }

  phase_state* state_;
};

}  // namespace dstl::detail
