// Host threading support. Selects an implementation of `mutex`, `lock`, `helper_thread` and
// `core_count`, and adds global mutexes, a thread-safe map and a thread-safe free list.
#pragma once

#include <utility>

#include <dstl/runtime/config.hpp>

#if defined(DSTL_BACKEND_CUDA) && defined(__linux__)
#include <dstl/runtime/cuda/linux_threads.hpp>
#else
#include <dstl/runtime/standard_threads.hpp>
#endif

namespace dstl::detail {

inline constexpr int most_helpers = 15;

/// Returns how many helper threads to start, in addition to the calling thread, for parallel work
/// on the CPU.
inline int helper_count() {
  return static_cast<int>(smaller(larger(core_count() - 1, 0), most_helpers));
}

/// Returns the mutex that protects the global state of `Owner`. The mutex is never destroyed, so
/// that global containers and streams can still use it at exit.
template <class Owner>
mutex& global_mutex() {
  static mutex& only = *new mutex;
  return only;
}

/// A thread-safe map with a few entries, which are never moved or destroyed.
template <class Key, class Value>
class lasting_map {
 public:
  /// Returns the key's value, or null if the key is absent.
  Value* find(Key key) {
    const lock held(mutex_);
    return search(key);
  }
  /// Returns the key's value. If the key is absent, first calls `make()` for that value while
  /// holding the map's lock.
  template <class Make>
  Value& find_or_make(Key key, Make make) {
    const lock held(mutex_);
    if (Value* known = search(key)) return *known;
    newest_ = new entry{key, newest_, make()};
    return newest_->value;
  }

 private:
  struct entry {
    Key key;
    entry* older;
    Value value;
  };

  Value* search(Key key) {
    entry* known = newest_;
    while (known != nullptr && known->key != key) known = known->older;
    return known == nullptr ? nullptr : &known->value;
  }

  mutex mutex_;
  entry* newest_ = nullptr;
};

/// A thread-safe list of idle objects that can be reused. `T` must have a pointer member `next`.
template <class T>
class free_list {
 public:
  /// Removes and returns an idle object, or returns null if the list is empty.
  T* take() {
    const lock held(mutex_);
    return first_ == nullptr ? nullptr : std::exchange(first_, first_->next);
  }
  void give_back(T* idle) noexcept {
    const lock held(mutex_);
    idle->next = std::exchange(first_, idle);
  }

 private:
  mutex mutex_;
  T* first_ = nullptr;
};

}  // namespace dstl::detail
