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
  static auto& states = *new lasting_map<unsigned long long, State>;
  return states.find_or_make(context_id(), [] { return State{}; });
}

}  // namespace dstl::detail
