// A mutex and a helper thread, implemented with the standard library.
#pragma once

#include <exception>
#include <mutex>
#include <thread>

#include <dstl/runtime/non_copyable.hpp>

namespace dstl::detail {

using mutex = std::mutex;
using lock = std::scoped_lock<mutex>;

/// Runs a function on a new thread, and joins that thread at the end of the scope. If no thread can
/// be created, the function does not run.
class helper_thread : non_copyable {
 public:
  ~helper_thread() {
    if (thread_.joinable()) thread_.join();
  }

  template <class Work>
  void start(Work& work) {
    // Erase the type of `work`, because each instantiation of std::thread is slow to compile.
    void (*const run)(void*) = [](void* erased) { (*static_cast<Work*>(erased))(); };
    try {
      thread_ = std::thread(run, static_cast<void*>(&work));
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the caller does without.
    }
  }

 private:
  std::thread thread_;
};

/// Returns the number of CPU cores, or 0 if it is unknown.
inline int core_count() { return static_cast<int>(std::thread::hardware_concurrency()); }

}  // namespace dstl::detail
