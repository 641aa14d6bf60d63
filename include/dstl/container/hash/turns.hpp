// Makes a container's calls on different streams run in the order in which the host made them.
#pragma once

#include <vector>

#include <dstl/runtime/event.hpp>

namespace dstl::detail {

enum class access : bool { reads, changes };

/// Orders calls with events. A call that changes the container waits for all earlier calls, and a
/// call that only reads waits for the earlier changes. Only calls that the host did not wait for
/// are recorded. Calls captured in a graph are left for the graph to order.
class stream_turns {
 public:
  /// Makes `stream` wait for the earlier calls that conflict with this one. Call it before queueing
  /// work.
  void wait_turn(stream_handle stream, access how) const {
    const auto& earlier = how == access::changes ? used_ : changed_;
    if (!earlier.empty() && !is_capturing(stream)) earlier.front().hold_back(stream);
  }

  /// Makes the host wait for the earlier calls that conflict with its own use of the container.
  void finish(access how) const {
    const auto& earlier = how == access::changes ? used_ : changed_;
    if (!earlier.empty()) earlier.front().synchronize();
  }

  /// Records the call just queued on `stream`. Call it if the host will not wait for that work.
  void end_turn(stream_handle stream, access how) {
    if (is_capturing(stream)) return;
    how == access::changes ? mark(changed_, stream) : wait_turn(stream, access::changes);
    mark(used_, stream);
  }

 private:
  /// Records `point` on `stream`, creating the event on first use.
  static void mark(std::vector<event>& point, stream_handle stream) {
    if (point.empty()) point.emplace_back(untimed_event);
    point.front().record(stream);
  }

  // Each holds one event or none. With std::optional, g++ 12 wrongly warns of an uninitialised
  // read.
  std::vector<event> changed_;
  std::vector<event> used_;
};

}  // namespace dstl::detail
