// `mutex`, `lock`, `helper_thread` and `core_count`, and a list that threads share.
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

/// The threads worth starting beside the caller's, for work that the cores can share.
inline int helper_count() {
  return static_cast<int>(smaller(larger(core_count() - 1, 0), most_helpers));
}

/// Idle objects with a member `next`, for any thread to take.
template <class T>
class free_list {
 public:
  /// Null if there is none.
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
