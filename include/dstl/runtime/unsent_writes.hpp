// Writes that wait on the host, in an inserter or a host copy, until their memory is next used.
#pragma once

#include <vector>

#include <dstl/runtime/memory_watch.hpp>

namespace dstl::detail {

/// What a pointer, an iterator or a proxy that is handed out can do.
enum class use : bool { reading, writing };

template <class T>
inline constexpr use use_through = std::is_const_v<T> ? use::reading : use::writing;

/// Calls its owner back before anything else uses a range of device memory.
class unsent_writes : public listed_range<unsent_writes> {
 public:
  /// Whose uses count. Threads may work on interleaved parts of a range, such as columns.
  enum class threads : bool { own, all };

  unsent_writes() = default;
  ~unsent_writes() { stop(); }

  /// From now on, a use of `range` calls `owner.before_use(how)` first. If the owner has an
  /// `after_write()`, that is called when a write to any memory has finished.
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

  /// Call before reading or writing device memory, or handing out the means to.
  static void send_before(use how, byte_range range) {
    if (is_any_listed() && !has_turn) call_owners(how, range);
  }

  /// Call when the host has waited for a write to device memory.
  static void note_written() {
    if (!is_any_listed() || has_turn) return;
    // Such an owner counts only its own thread, so no other thread can end it meanwhile.
    std::vector<unsent_writes*> found;
    for_each_over({0, UINTPTR_MAX}, [&](unsent_writes& each) {
      if (each.thread_ == &has_turn && each.after_write_ != nullptr) found.push_back(&each);
    });
    for (unsent_writes* each : found) each->after_write_(each->owner_);
  }

  /// One thread sends at a time, and what it uses meanwhile calls nobody back.
  class turn {
   public:
    turn() : held_(has_turn ? unshared_ : shared()) { has_turn = true; }
    turn(const turn&) = delete;
    turn& operator=(const turn&) = delete;
    ~turn() { has_turn = had_turn_; }

   private:
    static mutex& shared() {
      static mutex& only = *new mutex;
      return only;
    }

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

  /// The oldest goes first. A thread that uses other memory never waits for a turn.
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
  const bool* thread_ = nullptr;  ///< Its `has_turn`, or null for any thread.
};

}  // namespace dstl::detail
