// What the parts of the checks share: the access that is being checked, and what is running.
#pragma once

#include <dstl/runtime/non_copyable.hpp>
#include <dstl/runtime/simulator/device.hpp>
#include <dstl_simulator/checks/memory.hpp>
#include <dstl_simulator/checks/operations.hpp>

namespace dstl::detail::simulator::checks {

/// One load, store or atomic operation.
struct access {
  std::uintptr_t address;
  std::size_t bytes;
  access_kind kind;
  /// The frame of the hook that the program called.
  const frame* hook;
  /// True for a copy of a whole object or a `memcpy`, which need not be aligned to its size.
  bool is_range = false;
};

/// What the checks know about one block.
struct block_state {
  block_order order;
  /// The shared variables that the block has used. Each block has its own history of them.
  std::vector<region> shared;
  std::size_t static_bytes = 0;
};

struct situation {
  operation_list operations;
  kernel_order order;
  site_list sites;

  // The kernel and the thread that are running.
  const kernel_call* call = nullptr;
  const module* code = nullptr;
  block* owner = nullptr;
  block_state* state = nullptr;
  thread_number thread{};
  local_knowledge known{};
  std::span<const char> stack;
};

inline bool is_within(std::uintptr_t address, const volatile void* begin, std::size_t bytes) {
  return address - reinterpret_cast<std::uintptr_t>(begin) < bytes;
}
template <class T>
bool is_within(std::uintptr_t address, const T& object) {
  return is_within(address, &object, sizeof object);
}

/// True while this host thread runs an operation, or works inside the checks.
inline thread_local bool is_doing_device_work = false;
inline thread_local bool is_inside_checks = false;

/// Keeps the checks from seeing their own accesses, and from being interrupted.
class inside_checks : non_copyable {
 public:
  inside_checks() {
    if (was_in_user_code_) set_in_user_code(false);
  }
  ~inside_checks() {
    is_inside_checks = was_inside_;
    if (was_in_user_code_) set_in_user_code(true);
  }

 private:
  bool was_in_user_code_ = is_in_kernel && is_in_user_code;
  bool was_inside_ = std::exchange(is_inside_checks, true);
};

}  // namespace dstl::detail::simulator::checks
