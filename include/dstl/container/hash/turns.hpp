// Orders a container's calls on different streams as the host made them.
#pragma once

#include <dstl/runtime/backend.hpp>

namespace dstl::detail {

enum class access : bool { reads, changes };

/// A call that changes the container follows all earlier calls. One that reads follows the earlier
/// changes. Only calls that the host did not wait for are recorded, and a graph's are its own
/// affair.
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

  /// Call before queueing work on `stream`.
  void wait_turn(stream_handle stream, access how) const {
    const mark& earlier = how == access::changes ? used_ : changed_;
    if (earlier.is_set && !is_capturing(stream)) order_after(stream, earlier.event);
  }

  /// Call after queueing work that the host will not wait for.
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
