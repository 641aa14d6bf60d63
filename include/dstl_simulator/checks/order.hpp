// Decides whether an earlier access in a kernel is ordered before the running thread's next one.
//
// A clock advances at each barrier, warp collective and fence, and each access records the clock's
// value. Within a block, it is enough to compare that with the time of the last barrier, or with
// the last time that two lanes met. Between blocks, a fence makes a snapshot of those times, and
// atomic and volatile accesses pass the snapshots from thread to thread.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

namespace dstl::detail::simulator::checks {

using moment = std::uint64_t;

/// A thread's number within its grid.
struct thread_number {
  static constexpr unsigned rank_bits = 10;
  std::uint32_t value;

  [[nodiscard]] unsigned block() const { return value >> rank_bits; }
  [[nodiscard]] unsigned rank() const { return value % (1U << rank_bits); }
  [[nodiscard]] unsigned warp() const { return value / 32; }
  [[nodiscard]] unsigned lane() const { return value % 32; }
  bool operator==(const thread_number&) const = default;
};

/// For each lane of a warp, the time up to which its accesses are known.
using lane_times = std::array<moment, 32>;

/// What one thread knows about its own block.
struct local_knowledge {
  thread_number thread;
  moment barrier;
  moment whole_warp;
  const lane_times* lanes;  ///< Null if no collective has had only some of the lanes.

  /// Returns whether this thread knows of what `other` did at `time`.
  [[nodiscard]] bool covers(thread_number other, moment time) const {
    if (other.block() != thread.block()) return false;
    if (other == thread || time < barrier) return true;
    return other.warp() == thread.warp() &&
           (time < whole_warp || (lanes != nullptr && time < (*lanes)[other.lane()]));
  }
};

/// A set of accesses that a fence has published. It also includes all that its parents do.
struct snapshot {
  moment time;
  std::array<snapshot*, 2> parents;
  /// Only the parents count if this is false.
  bool has_own;
  local_knowledge own;
  /// If true, only the threads of `own`'s block can acquire the snapshot.
  bool is_for_block;

  std::uint64_t last_search = 0;
};

/// What a thread, or a whole block, has learnt from others, and what its atomic writes publish.
struct exchanged {
  snapshot* acquired = nullptr;
  snapshot* released = nullptr;
};

struct block_order {
  struct warp_order {
    moment whole = 0;
    std::unique_ptr<std::array<lane_times, 32>> lanes;
  };

  unsigned number = 0;
  moment barrier = 0;
  exchanged shared;
  std::vector<exchanged> threads;
  std::array<warp_order, 32> warps;

  [[nodiscard]] local_knowledge known_to(thread_number thread) const {
    const warp_order& warp = warps[thread.rank() / 32];
    return {thread, barrier, warp.whole, warp.lanes ? &(*warp.lanes)[thread.lane()] : nullptr};
  }
};

class kernel_order {
 public:
  [[nodiscard]] moment now() const { return now_; }
  moment advance() { return ++now_; }

  void forget_kernel() {
    if (snapshots_.empty()) return;
    snapshots_.clear();
    saved_lanes_.clear();
    published_ = {};
  }

  void pass_barrier(block_order& block) {
    block.barrier = advance();
    if (snapshots_.empty()) return;
    for (exchanged& thread : block.threads) add(block.shared, std::exchange(thread, {}));
  }

  /// Records a collective of some `lanes` of a warp. `is_whole` says that the other lanes have
  /// exited.
  void meet(block_order& block, int warp, unsigned lanes, bool is_whole) {
    const auto for_each_lane = [=](auto visit) {
      for (unsigned rest = lanes; rest != 0; rest &= rest - 1) visit(std::countr_zero(rest));
    };
    block_order::warp_order& own = block.warps[warp];
    advance();
    if (is_whole) {
      own.whole = now_;
    } else {
      if (!own.lanes) own.lanes = std::make_unique<std::array<lane_times, 32>>();
      lane_times merged{};
      for_each_lane([&](int lane) {
        std::ranges::transform(merged, (*own.lanes)[lane], merged.begin(), std::ranges::max);
        merged[lane] = now_;
      });
      for_each_lane([&](int lane) { (*own.lanes)[lane] = merged; });
    }
    if (snapshots_.empty()) return;
    exchanged all;
    for_each_lane([&](int lane) { add(all, block.threads[warp * 32 + lane]); });
    for_each_lane([&](int lane) { block.threads[warp * 32 + lane] = all; });
  }

  void fence(block_order& block, thread_number thread, bool is_for_block) {
    exchanged& own = block.threads[thread.rank()];
    local_knowledge known = block.known_to(thread);
    if (known.lanes != nullptr) known.lanes = &saved_lanes_.emplace_back(*known.lanes);
    snapshot* made = &snapshots_.emplace_back(
        snapshot{advance(), {own.acquired, block.shared.acquired}, true, known, is_for_block});
    own.released = is_for_block ? joined(own.released, made) : made;
  }

  /// An atomic or volatile write to `cell` publishes what the thread's fences have collected.
  void release(const block_order& block, thread_number thread, std::uintptr_t cell) {
    for (snapshot* each : {block.threads[thread.rank()].released, block.shared.released}) {
      if (each != nullptr) published_[cell] = joined(published_[cell], each);
    }
  }

  /// An atomic or volatile read of `cell` learns what has been published there. Returns whether
  /// there was anything.
  bool acquire(block_order& block, thread_number thread, std::uintptr_t cell) {
    if (published_.empty()) return false;
    const auto found = published_.find(cell);
    if (found == published_.end() ||
        (found->second->is_for_block && found->second->own.thread.block() != block.number))
      return false;
    snapshot*& acquired = block.threads[thread.rank()].acquired;
    acquired = joined(acquired, found->second);
    return true;
  }

  /// Returns whether `thread` has acquired what `other` did at `time`. It searches the nearest
  /// snapshots first, and skips those that are older than the access.
  bool has_acquired(const block_order& block, thread_number thread, thread_number other,
                    moment time) {
    ++searches_;
    reached_.assign({block.threads[thread.rank()].acquired, block.shared.acquired});
    for (std::size_t i = 0; i < reached_.size(); ++i) {
      snapshot* each = reached_[i];
      if (each == nullptr || time >= each->time ||
          std::exchange(each->last_search, searches_) == searches_)
        continue;
      if (each->has_own && each->own.covers(other, time)) return true;
      for (snapshot* parent : each->parents) reached_.push_back(parent);
    }
    return false;
  }

 private:
  void add(exchanged& to, const exchanged& from) {
    to = {joined(to.acquired, from.acquired), joined(to.released, from.released)};
  }

  snapshot* joined(snapshot* older, snapshot* newer) {
    if (newer == nullptr || newer == older || (older != nullptr && newer == older->parents[1]))
      return older;
    if (older == nullptr) return newer;
    return &snapshots_.emplace_back(snapshot{std::max(older->time, newer->time),
                                             {older, newer},
                                             false,
                                             newer->own,
                                             older->is_for_block && newer->is_for_block});
  }

  moment now_ = 1;
  std::deque<snapshot> snapshots_;
  std::deque<lane_times> saved_lanes_;
  std::unordered_map<std::uintptr_t, snapshot*> published_;
  std::uint64_t searches_ = 0;
  std::vector<snapshot*> reached_;
};

}  // namespace dstl::detail::simulator::checks
