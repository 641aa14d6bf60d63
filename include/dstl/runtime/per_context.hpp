// State that the library keeps for each CUDA context.
#pragma once

#include <dstl/runtime/threads.hpp>

namespace dstl::detail {

/// Never reused, even after `cudaDeviceReset`. Each back end defines it.
inline unsigned long long context_id();  // NOLINT(readability-redundant-declaration)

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
  static mutex& guard = *new mutex;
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
