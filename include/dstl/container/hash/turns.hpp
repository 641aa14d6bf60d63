// Makes a container's calls on different streams run in the order in which the host made them.
#pragma once

#include <dstl/runtime/backend.hpp>

namespace dstl::detail {

enum class access : bool { reads, changes };

/// Orders calls with events. A call that changes the container waits for all earlier calls, and a
/// call that only reads waits for the earlier changes. Only calls that the host did not wait for
/// are recorded. Calls captured in a graph are left for the graph to order.
class stream_turns {
 public:
  stream_turns() = default;
  stream_turns(const stream_turns&) = delete;
  stream_turns& operator=(const stream_turns&) = delete;
  ~stream_turns() {
    destroy_event(changed_.event);
    destroy_event(used_.event);
  }

  void swap(stream_turns& other) noexcept {
    std::swap(changed_, other.changed_);
    std::swap(used_, other.used_);
  }

  /// Makes `stream` wait for the earlier calls that conflict with this one. Call it before queueing
  /// work.
  void wait_turn(stream_handle stream, access how) const {
    const mark& earlier = how == access::changes ? used_ : changed_;
    if (earlier.is_set && !is_capturing(stream)) order_after(stream, earlier.event);
  }

  /// Records the call just queued on `stream`. Call it if the host will not wait for that work.
  void end_turn(stream_handle stream, access how) {
    if (is_capturing(stream)) return;
    how == access::changes ? changed_.set(stream) : wait_turn(stream, access::changes);
    used_.set(stream);
  }

 private:
  struct mark {
    event_handle event{};
    bool is_set = false;

    void set(stream_handle stream) {
      if (!is_set) event = create_event(untimed_event);
      is_set = true;
      record(event, stream);
    }
  };

  mark changed_;
  mark used_;
};

}  // namespace dstl::detail
