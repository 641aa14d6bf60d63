// The interface of `runtime/standard_threads.hpp`, implemented with pthreads. The standard
// threading headers would make nvcc take a quarter longer to compile a small program.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <dstl/runtime/non_copyable.hpp>

namespace dstl::detail {

class mutex : non_copyable {
  friend class lock;
  pthread_mutex_t handle_ = PTHREAD_MUTEX_INITIALIZER;
};

class lock : non_copyable {
 public:
  explicit lock(mutex& held) : handle_(&held.handle_) { pthread_mutex_lock(handle_); }
  ~lock() { pthread_mutex_unlock(handle_); }

 private:
  pthread_mutex_t* handle_;
};

/// Runs a function on a new thread, and joins that thread at the end of the scope. If no thread can
/// be created, the function does not run.
class helper_thread : non_copyable {
 public:
  ~helper_thread() {
    if (is_running_) pthread_join(handle_, nullptr);
  }

  template <class Work>
  void start(Work& work) {
    is_running_ = pthread_create(&handle_, nullptr, run<Work>, &work) == 0;
  }

 private:
  template <class Work>
  static void* run(void* work) noexcept {
    (*static_cast<Work*>(work))();
    return nullptr;
  }

  pthread_t handle_{};
  bool is_running_ = false;
};

/// Returns the number of CPU cores that the process may use, or 0 if it is unknown.
inline int core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

}  // namespace dstl::detail
