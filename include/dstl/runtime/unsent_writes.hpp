// Tracks writes that an inserter or a host copy has buffered on the host, so that they are sent to
// the device before their memory is next used.
#pragma once

#include <vector>

#include <dstl/runtime/recording.hpp>

namespace dstl::detail {

/// Whether an access, or a pointer, iterator or proxy that is handed out, can write to the memory
/// or only read it.
enum class use : bool { reading, writing };

template <class T>
inline constexpr use use_through = std::is_const_v<T> ? use::reading : use::writing;

/// Watches a range of device memory for an owner that buffers writes to it. The owner is called
/// back before anything else uses the range, so that it can send those writes.
class unsent_writes : public listed_range<unsent_writes> {
 public:
  /// Which threads' accesses trigger the callback. `own` is needed because several threads may work
  /// on interleaved parts of one range, such as the columns of a matrix.
  enum class threads : bool { own, all };

  unsent_writes() = default;
  ~unsent_writes() { stop(); }

  /// Starts watching `range`, so that any use of it first calls `owner.before_use(how)`. If the
  /// owner has a member `after_write()`, that member is called after a write to any device memory
  /// finishes.
  template <class Owner>
  void start(byte_range range, Owner& owner, threads counted) {
    const turn mine;
    unlist();
    owner_ = &owner;
    call_ = [](void* erased, use how) { static_cast<Owner*>(erased)->before_use(how); };
    if constexpr (requires { owner.after_write(); })
      after_write_ = [](void* erased) { static_cast<Owner*>(erased)->after_write(); };
    thread_ = counted == threads::own ? &has_turn : nullptr;
    memory_.start(range);
    list(range);
  }
  void stop() noexcept {
    if (!is_listed()) return;
    const turn mine;
    unlist();
  }
  [[nodiscard]] bool is_freed() const { return memory_.is_freed(); }

  /// Makes the owners that watch `range` send their writes. Call this before reading or writing
  /// device memory, and before handing out a pointer, iterator or proxy to it. A graph that is
  /// being
  /// recorded learns in the same way which memory it uses.
  static void send_before(use how, byte_range range) {
    recording::note_use(range);
    if (is_any_listed() && !has_turn) call_owners(how, range);
  }

  /// Returns whether `send_before` could have anything to do.
  static bool wants_to_know() { return is_any_listed() || recording::current != nullptr; }

  /// Calls `after_write()` on this thread's owners. Call this after the host has waited for a write
  /// to device memory.
  static void note_written() {
    if (!is_any_listed() || has_turn) return;
    // An owner with `after_write()` watches only its own thread, so no other thread can destroy it
    // between the search and the call.
    std::vector<unsent_writes*> found;
    for_each_over({0, UINTPTR_MAX}, [&](unsent_writes& each) {
      if (each.thread_ == &has_turn && each.after_write_ != nullptr) found.push_back(&each);
    });
    for (unsent_writes* each : found) each->after_write_(each->owner_);
  }

  /// A recursive lock that lets one thread at a time send writes. While a thread holds the lock,
  /// its own accesses trigger no callbacks.
  class turn : detail::non_copyable {
   public:
    turn() : held_(has_turn ? unshared_ : global_mutex<turn>()) { has_turn = true; }
    ~turn() { has_turn = had_turn_; }

   private:
    mutex unshared_;
    lock held_;
    bool had_turn_ = has_turn;
  };

 private:
  static std::vector<unsent_writes*> listed_over(byte_range range) {
    std::vector<unsent_writes*> found;
    for_each_over(range, [&](unsent_writes& each) {
      if ((each.thread_ == nullptr || each.thread_ == &has_turn) && !each.is_freed())
        found.push_back(&each);
    });
    return found;
  }

  /// Calls back the owners that watch `range`, oldest first. If there are none, the thread does not
  /// wait for the `turn` lock.
  static void call_owners(use how, byte_range range) {
    if (listed_over(range).empty()) return;
    const turn mine;
    for (auto found = listed_over(range); !found.empty(); found.pop_back())
      found.back()->call_(found.back()->owner_, how);
  }

  static inline thread_local bool has_turn = false;

  memory_watch memory_;
  void* owner_ = nullptr;
  void (*call_)(void*, use) = nullptr;
  void (*after_write_)(void*) = nullptr;
  /// Identifies the watched thread by the address of its `has_turn`. Null means all threads.
  const bool* thread_ = nullptr;
};

}  // namespace dstl::detail
