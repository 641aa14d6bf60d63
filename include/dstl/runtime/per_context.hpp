// State that the library keeps for each CUDA context.
#pragma once

#include <dstl/runtime/threads.hpp>

namespace dstl::detail {

/// Returns an ID for the calling thread's context. IDs are never reused, even after
/// `cudaDeviceReset`. Each back end defines this function.
inline unsigned long long context_id();  // NOLINT(readability-redundant-declaration)

/// Returns the `State` for the calling thread's context, creating it on first use. The state is
/// never destroyed, so that global and thread-local containers can still use it at exit. The driver
/// frees the state's CUDA resources when the context ends.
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
