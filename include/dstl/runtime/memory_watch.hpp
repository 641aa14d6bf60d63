// Lets a host object that refers to device memory, such as a proxy reference, learn that the memory
// has been freed.
#pragma once

#include <atomic>
#include <cstdint>

#include <dstl/runtime/config.hpp>
#include <dstl/runtime/threads.hpp>
#include <dstl/utility/compiler.hpp>

namespace dstl::detail {

/// The half-open range of addresses `[begin, end)`.
struct byte_range {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;

  [[nodiscard]] DSTL_FN bool overlaps(byte_range other) const {
    return other.end > begin && end > other.begin;
  }
};

template <class T>
byte_range bytes_at(const T* first, std::size_t count = 1) {
  const auto begin = reinterpret_cast<std::uintptr_t>(first);
  return {begin, begin + count * sizeof(T)};
}

/// The base class of an `Entry` that can join a global linked list, so that it can be found by the
/// memory range it refers to. Each `Entry` type has one list.
template <class Entry>
class listed_range : non_copyable {
 public:
  [[nodiscard]] DSTL_FN bool is_listed() const { return is_listed_; }
  [[nodiscard]] static bool is_any_listed() { return count.load(std::memory_order_relaxed) > 0; }

 protected:
  void list(byte_range range) {
    const lock held(global_mutex<Entry>());
    range_ = range;
    is_listed_ = true;
    newer_ = nullptr;
    older_ = newest;
    if (newest != nullptr) newest->newer_ = this;
    newest = this;
    ++count;
  }
  void unlist() noexcept {
    if (!is_listed_) return;
    const lock held(global_mutex<Entry>());
    is_listed_ = false;
    (newer_ == nullptr ? newest : newer_->older_) = older_;
    if (older_ != nullptr) older_->newer_ = newer_;
    --count;
  }

  /// Calls `visit(entry)` for each entry that overlaps `range`, while holding the list's lock.
  template <class Visit>
  static void for_each_over(byte_range range, Visit visit) {
    if (!is_any_listed()) return;
    const lock held(global_mutex<Entry>());
    for (listed_range* each = newest; each != nullptr; each = each->older_) {
      if (each->range_.overlaps(range)) visit(static_cast<Entry&>(*each));
    }
  }

 private:
  friend Entry;
  listed_range() = default;
  ~listed_range() = default;

  static inline listed_range* newest = nullptr;
  static inline std::atomic<std::size_t> count = 0;

  byte_range range_;
  listed_range* newer_ = nullptr;
  listed_range* older_ = nullptr;
  bool is_listed_ = false;
};

/// Tracks whether a container has freed a range of memory. Inside a kernel, nothing is tracked.
class memory_watch : public listed_range<memory_watch> {
 public:
  memory_watch() = default;
  DSTL_FN memory_watch(const memory_watch& other) : listed_range(), is_freed_(other.is_freed_) {
    // A kernel cannot track memory that the host was watching, so it treats that memory as freed.
    DSTL_IF_IN_KERNEL(is_freed_ = is_freed_ || other.is_listed();)
    DSTL_ELSE_ON_HOST(if (other.is_listed()) list(other.range_);)
  }
  DSTL_FN ~memory_watch() {
#ifndef __CUDA_ARCH__
    unlist();
#endif
  }

  void start(byte_range range) {
    unlist();
    is_freed_ = false;
    list(range);
  }
  [[nodiscard]] DSTL_FN bool is_freed() const { return is_freed_; }

  /// Marks every watch that overlaps `range` as freed. Call this before freeing the memory.
  static void note_free(byte_range range) noexcept {
    for_each_over(range, [](memory_watch& each) {
      // Do not rewrite a flag that is already set, because the watch's owner may be reading it.
      if (!each.is_freed_) each.is_freed_ = true;
    });
  }

 private:
  bool is_freed_ = false;
};

}  // namespace dstl::detail
