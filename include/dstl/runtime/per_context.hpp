// State that the library keeps for each CUDA context.
#pragma once

#include <dstl/runtime/error.hpp>
#include <dstl/runtime/threads.hpp>

namespace dstl::detail {

#ifdef DSTL_BACKEND_HOST

inline int current_device() { return 0; }
inline void select_device(int /*id*/) {}
inline unsigned long long context_id() { return 0; }

#else

inline int current_device() {
  int id = 0;
  check(cudaGetDevice(&id), "finding the current device");
  return id;
}
inline void select_device(int id) { check(cudaSetDevice(id), "selecting a device"); }

/// Finds a function of the driver through the runtime, so that programs need not link libcuda.
template <class... Parameters>
auto driver_function(const char* name) {
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault), name);
  return reinterpret_cast<int (*)(Parameters...)>(function);
}

/// Never reused, even after `cudaDeviceReset`.
inline unsigned long long context_id() {
  static const auto get_id = driver_function<void*, unsigned long long*>("cuCtxGetId");
  unsigned long long id = 0;
  if (get_id(nullptr, &id) == 0) return id;
  select_device(current_device());  // Gives this thread a context.
  if (get_id(nullptr, &id) != 0) check(cudaErrorDeviceUninitialized, "cuCtxGetId");
  return id;
}

#endif

/// The `State` of the calling thread's context. It is never destroyed, so that global and
/// thread-local containers can use it at exit; the driver frees what it holds when the context
/// ends.
template <class State>
State& per_context() {
  struct entry {
    unsigned long long id;
    entry* older;
    State state;
  };
  static mutex guard;
  static entry* newest = nullptr;
  const unsigned long long id = context_id();
  const lock held(guard);
  for (entry* known = newest; known != nullptr; known = known->older) {
    if (known->id == id) return known->state;
  }
  newest = new entry{id, newest, {}};
  return newest->state;
}

}  // namespace dstl::detail
