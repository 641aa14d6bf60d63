// Decides whether one kernel or copy is ordered before another.
//
// The simulator runs an operation only when the host waits for it. So whatever ran before an
// operation was queued is ordered before it, and only operations that were pending together can
// race.
#pragma once

#include <atomic>
#include <map>
#include <string>

#include <dstl/runtime/simulator/observer.hpp>
#include <dstl/runtime/simulator/types.hpp>
#include <dstl_simulator/checks/order.hpp>

namespace dstl::detail::simulator::checks {

struct operation {
  std::uint64_t id;
  stream where;
  /// For each stream, the last operation on it that this one waits for.
  std::map<std::uint64_t, std::uint64_t> awaited;
  moment queued;
  /// The calls that queued it.
  std::vector<std::uintptr_t> calls;
  moment started = 0;
  /// The kernel's name, which is empty for a copy.
  std::string kernel;
  dim3 grid;
  dim3 block;

  [[nodiscard]] bool waits_for(const operation& other) const {
    const auto found = awaited.find(other.where.id);
    return found != awaited.end() && found->second >= other.id;
  }
};

class operation_list {
 public:
  /// Adds an operation to the queue, and returns it.
  operation& add(std::uint64_t id, stream where, std::uint64_t after, moment now) {
    if (pending_.empty() && running_ == nullptr) finished_.clear();
    operation added{id, where, {{where.id, id}}, now, {}, 0, {}, {}, {}};
    const auto wait_for = [&](const operation& earlier) {
      for (const auto& [on, last] : earlier.awaited)
        added.awaited[on] = std::max(added.awaited[on], last);
    };
    if (const auto found = pending_.find(after); found != pending_.end()) wait_for(found->second);
    std::erase_if(newest_, [&](const auto& each) { return !pending_.contains(each.second); });
    for (const auto& [on, last] : newest_) {
      const operation& earlier = pending_.at(last);
      if (on == where.id || (where.id == 0 && earlier.where.is_blocking) ||
          (on == 0 && where.is_blocking))
        wait_for(earlier);
    }
    for (const auto& [on, last] : newest_) {
      if (!added.waits_for(pending_.at(last))) last_concurrent_ = id;
    }
    newest_[where.id] = id;
    has_pending_ = true;
    return pending_.emplace(id, std::move(added)).first->second;
  }

  void start(std::uint64_t id, moment now) {
    running_ = &finished_.emplace_back(std::move(pending_.extract(id).mapped()));
    running_->started = now;
    has_pending_ = !pending_.empty();
  }
  /// Each step of a graph is listed as an operation of its own, with the ID of the launch.
  void start_next_step(moment now) {
    running_ = &finished_.emplace_back(*running_);
    running_->started = now;
    running_->kernel.clear();
  }
  void end() { running_ = nullptr; }

  /// Returns the operation that is running, or null.
  [[nodiscard]] operation* running() const { return running_; }
  /// Any host thread may call this.
  [[nodiscard]] bool has_pending() const { return has_pending_; }
  /// Returns whether every other operation either waits for the running one, or is waited for by
  /// it.
  [[nodiscard]] bool is_running_alone() const { return running_->id > last_concurrent_; }

  /// Returns the operation that was running at `time`, which is no earlier than when the running
  /// one was queued.
  [[nodiscard]] const operation& at(moment time) const {
    return *std::prev(std::ranges::upper_bound(finished_, time, {}, &operation::started));
  }

 private:
  std::map<std::uint64_t, operation> pending_;
  /// The last pending operation on each stream.
  std::map<std::uint64_t, std::uint64_t> newest_;
  /// The operations that have started since the queue was last empty.
  std::deque<operation> finished_;
  operation* running_ = nullptr;
  std::uint64_t last_concurrent_ = 0;
  std::atomic<bool> has_pending_ = false;
};

}  // namespace dstl::detail::simulator::checks
