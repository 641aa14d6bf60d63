// Host threading support. Selects an implementation of `mutex`, `lock`, `helper_thread` and
// `core_count`, and adds a thread-safe free list.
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
