// Finds the allocation or variable that an address belongs to, and checks its bounds.
#pragma once

#include <dstl_simulator/checks/messages.hpp>

namespace dstl::detail::simulator::checks {

class memory_map {
 public:
  explicit memory_map(const situation& now) : now_(now) {}

  heap allocations;
  variable_list variables;
  /// The sizes of the other memory that kernels may access.
  std::map<std::uintptr_t, std::size_t> unchecked;

  /// Returns whether an address is in the simulator's own state, or in the kernel's arguments.
  [[nodiscard]] bool is_simulators(std::uintptr_t address) const {
    return is_within(address, now_.owner->threads[now_.thread.rank()]) ||
           is_within(address, scheduler::current()) || is_within(address, *now_.owner) ||
           is_within(address, now_.call->arguments.get(), now_.call->argument_bytes);
  }

  /// Returns the region that a kernel's access is in or near, or null if the memory is not checked.
  region* region_near(const access& made) {
    const std::uintptr_t address = made.address;
    if (heap::contains(address)) {
      if (region* found = allocations.near(address)) return found;
    }
    for (region& each : now_.state->shared) {
      if (each.is_near(address)) return &each;
    }
    return first_region_near(made);
  }

  void require_within(const region& memory, const access& made) const {
    if (memory.kind == region_kind::freed || made.address < memory.begin ||
        made.address + made.bytes > memory.begin + memory.bytes)
      report_outside(memory, made);
  }

 private:
  /// The most shared memory that a kernel's `__shared__` variables can take.
  static constexpr std::size_t most_static_bytes = std::size_t{48} << 10U;

  [[noreturn, gnu::noinline]] void report_outside(const region& memory, const access& made) const {
    if (memory.kind == region_kind::freed)
      report(now_, made, "a use of freed memory", describe(memory, made.address, made.bytes),
             "That memory has been freed.");

    const bool is_dynamic = memory.kind == region_kind::shared && memory.symbol == nullptr;
    report(
        now_, made, "an access out of bounds", describe(memory, made.address, made.bytes),
        is_dynamic ? "The third argument in <<<blocks, threads, bytes>>> sets that size. It is in "
                     "bytes, and not in elements."
        : memory.kind == region_kind::shared
            ? "Check the index, and the size of the array."
            : "Check the index. If there are more threads than elements, test if (i < n) first.");
  }

  /// Handles an address that is near no allocation, and no shared memory that the block has used.
  [[gnu::noinline]] region* first_region_near(const access& made) {
    const std::uintptr_t address = made.address;
    if (heap::contains(address))
      report(now_, made, "an access out of bounds", "an address that is far from any allocation",
             "Check the index.");
    if (is_within(address, dynamic_arena))
      return &add_shared({reinterpret_cast<std::uintptr_t>(dynamic_arena.value),
                          now_.call->shared_bytes, region_kind::shared, guard_bytes},
                         made);
    const auto after = unchecked.upper_bound(address);
    const bool is_allowed = is_within(address, now_.stack.data(), now_.stack.size()) ||
                            (after != unchecked.begin() &&
                             address - std::prev(after)->first < std::prev(after)->second);
    const bool is_in_image = address >= now_.code->image_begin && address < now_.code->image_end;
    if (is_in_image) {
      if (plain_[address % plain_.size()] == address) return nullptr;
      region* found = variables.near(address);
      // The compiler reads the guard of a static variable atomically, and the guard has no symbol
      // here.
      region* overrun = is_ordinary(made.kind) ? variables.overrun_by(address) : nullptr;
      if (found == nullptr && overrun != nullptr) return overrun;
      if (found == nullptr || found->kind == region_kind::unchecked) {
        plain_[address % plain_.size()] = address;
        return nullptr;
      }
      if (found->kind != region_kind::shared && found->kind != region_kind::host) return found;
      if (found->kind == region_kind::shared)
        return &add_shared({found->begin, found->bytes, found->kind, found->margin, found->symbol},
                           made);
      if (!is_allowed)
        report_host_memory(
            now_, made,
            describe(*found) +
                (overrun == nullptr ? "" : ", or goes past the end of " + describe(*overrun)));
    }
    for (const block::shared_array& each : now_.owner->arrays) {
      const auto begin = reinterpret_cast<std::uintptr_t>(each.memory.get());
      if (address - begin < each.bytes)
        return &add_shared({begin, each.bytes, region_kind::shared}, made);
    }
    if (is_allowed) return nullptr;
    if (address < heap::unit)
      report(now_, made, "a null pointer in a kernel", "address " + std::to_string(address),
             "Check that the pointer was set, by cudaMalloc(&pointer, bytes) for example, before "
             "the launch.");
    report_host_memory(now_, made, "host memory");
  }

  region& add_shared(region added, const access& made) {
    const bool is_dynamic = added.begin == reinterpret_cast<std::uintptr_t>(dynamic_arena.value);
    now_.state->static_bytes += is_dynamic ? 0 : added.bytes;
    const std::size_t total = now_.state->static_bytes + now_.call->shared_bytes;
    if (now_.state->static_bytes > most_static_bytes || total > now_.call->shared_limit)
      report(now_, made, "too much shared memory", describe(added),
             "That brings the block's shared memory to " + std::to_string(total) +
                 " bytes. A block can have 49152 bytes, and more only as dynamic shared memory, "
                 "after cudaFuncSetAttribute.");
    added.start_unwritten();
    return now_.state->shared.emplace_back(std::move(added));
  }

  const situation& now_;
  /// Recent addresses in the program's image that belong to no checked variable.
  std::array<std::uintptr_t, 251> plain_{};
};

}  // namespace dstl::detail::simulator::checks
