// Marks the few accesses with which dstl races on purpose.
#pragma once

#include <dstl/runtime/backend.hpp>

namespace dstl::detail {

/// While an object of this type lives, the simulator's race detector ignores the calling thread.
/// Bounds are still checked. Each use says why the race is harmless.
#ifdef DSTL_BACKEND_SIMULATOR
class intended_race {
 public:
  intended_race() { mark(1); }
  intended_race(const intended_race&) = delete;
  intended_race& operator=(const intended_race&) = delete;
  ~intended_race() { mark(-1); }

 private:
  static void mark(int step) {
    if (simulator::is_in_kernel) simulator::scheduler::current().count_intended_races(step);
  }
};
#else
struct intended_race {};
#endif

/// An output iterator may repeat a position. If `T` is a scalar, one of the stores then wins whole.
template <class T>
using race_of_stores = std::conditional_t<std::is_scalar_v<T>, intended_race, int>;

}  // namespace dstl::detail
