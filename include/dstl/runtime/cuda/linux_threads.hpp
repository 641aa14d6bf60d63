// What `runtime/standard_threads.hpp` has, without the standard's headers: they would add a quarter
// to the time that nvcc takes over a small program.
#pragma once

#include <pthread.h>
#include <sched.h>

namespace dstl::detail {

class mutex {
 public:
  mutex() = default;
  mutex(const mutex&) = delete;
  mutex& operator=(const mutex&) = delete;

 private:
  friend class lock;
  pthread_mutex_t handle_ = PTHREAD_MUTEX_INITIALIZER;
};

class lock {
 public:
  explicit lock(mutex& held) : handle_(&held.handle_) { pthread_mutex_lock(handle_); }
  lock(const lock&) = delete;
  lock& operator=(const lock&) = delete;
  ~lock() { pthread_mutex_unlock(handle_); }

 private:
  pthread_mutex_t* handle_;
};

/// Runs a function on a new thread if one can be had, and waits for it at the end of the scope.
class helper_thread {
 public:
  helper_thread() = default;
  helper_thread(const helper_thread&) = delete;
  helper_thread& operator=(const helper_thread&) = delete;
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

/// Those that the process may use, or 0 if that is not known.
inline int core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

}  // namespace dstl::detail
