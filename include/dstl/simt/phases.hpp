// One kernel that runs phase after phase, each of a number of tasks that only the device knows.
//
// Blocks draw numbered tickets, and a phase is a stretch of them. A block waits only for tickets
// that running blocks hold, so the grid need not fit on the card at once.
#pragma once

#include <dstl/simt/intrinsics.hpp>

namespace dstl::detail {

/// Zero before the kernel starts.
struct phase_state {
  alignas(128) unsigned long long tickets;
  unsigned long long finished;
  /// The present phase's end and its kind. Idle blocks poll it, so it has a line to itself.
  alignas(128) unsigned long long present;
};

struct phase {
  /// For the phase at which the blocks leave.
  static constexpr index endless = index{1} << 48U;

  int kind;     ///< From 1 to 255.
  index tasks;  ///< At least one.
};

struct task {
  int kind;
  index number;
};

template <class Kernel>
class task_queue {
 public:
  __device__ explicit task_queue(phase_state* state) : state_(state) {
    if (threadIdx.x == 0) own() = {};
  }

  /// The block's next task, which sees all that earlier phases wrote. One thread of the grid calls
  /// `after(kind)` for the next phase as each ends, and with 0 for the first.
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
