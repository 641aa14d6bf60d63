// The wording of the checks' errors.
#pragma once

#include <dstl_simulator/checks/situation.hpp>

namespace dstl::detail::simulator::checks {

/// Prints an error, and ends the program.
[[noreturn]] inline void report_error(const std::string& message) {
  std::fflush(nullptr);
  std::fprintf(stderr, "dstl: error: %s\n", message.c_str());
  std::_Exit(EXIT_FAILURE);
}

inline std::string describe(const region& memory) {
  const std::string size = std::to_string(memory.bytes) + " bytes";
  if (memory.symbol != nullptr) {
    std::string name = short_name(memory.symbol);
    if (name.starts_with(guarded_prefix)) name.erase(0, guarded_prefix.size());
    return (memory.kind == region_kind::shared ? "the shared variable `" : "the variable `") +
           name + "` (" + size + ')';
  }
  if (memory.kind == region_kind::shared)
    return (memory.margin > 0 ? "the dynamic shared memory (" : "dstl's shared memory (") + size +
           ')';
  return "the " + size + " allocated at " + line_to_blame(memory.calls).name();
}

/// Describes a position in a region, as an index if the access's size allows one.
inline std::string describe(const region& memory, std::uintptr_t address, std::size_t bytes) {
  const auto offset = static_cast<index>(address - memory.begin);
  const auto size = static_cast<index>(bytes);
  if (offset == 0 && bytes == memory.bytes) return describe(memory);
  if (offset % size != 0 || bytes > 16)
    return std::to_string(bytes) + " bytes at offset " + std::to_string(offset) + " of " +
           describe(memory);
  return "index " + std::to_string(offset / size) + " (counting " + std::to_string(bytes) +
         "-byte elements) of " + describe(memory);
}

inline std::string verb_for(access_kind kind) {
  if (kind >= access_kind::atomic_read)
    return kind == access_kind::atomic_read ? "atomically reads" : "atomically updates";
  return writes(kind) ? "writes" : "reads";
}

/// Says who made an access: the host, a copy, or a thread of a kernel. `during` is null for the
/// host.
inline std::string describe(const operation* during, thread_number thread) {
  if (during == nullptr) return "the host";
  if (during->kernel.empty()) return "a copy or memset";
  const auto position = [](unsigned number, dim3 shape) {
    return block::describe(
        {number % shape.x, number / shape.x % shape.y, number / shape.x / shape.y}, shape);
  };
  return "in kernel `" + during->kernel + "`, block " + position(thread.block(), during->grid) +
         ", thread " + position(thread.rank(), during->block);
}

/// Returns how to fix a race between two accesses. `is_one_kernel` says that the same launch made
/// both, and `is_one_line` that the same source line did.
inline std::string cure_for_race(const access_record& earlier, const access_record& later,
                                 bool is_one_kernel, bool is_one_line) {
  if (earlier.thread == host_thread)
    return "The host did not wait for the device. Call cudaDeviceSynchronize or "
           "cudaStreamSynchronize before the host uses this memory.";
  if (!is_one_kernel)
    return "Nothing orders the two streams. Use one stream, or make one wait for the other with an "
           "event.";
  if (is_volatile(earlier.kind()) && is_volatile(later.kind()))
    return "The lanes of a warp need not run in step, even with volatile memory. Put __syncwarp() "
           "between the accesses.";
  const std::string update =
      "If the threads update the same value, use an atomic such as atomicAdd.";
  const std::string wait =
      earlier.thread.block() == later.thread.block()
          ? "If one thread must wait for the other, put __syncthreads() between the accesses."
          : "Blocks cannot wait for each other, so if one needs the other's result, use a second "
            "kernel.";
  return is_one_line ? update + "\n  " + wait : wait + "\n  " + update;
}

inline std::string present_place() {
  const inside_checks guard;
  return quoted(line_to_blame(present_calls()));
}

/// Returns the message for an error in one access. `target` describes the memory.
inline std::string error_text(const situation& now, const access& made, const std::string& title,
                              const std::string& target, const std::string& cure) {
  const operation* during = is_doing_device_work ? now.operations.running() : nullptr;
  const bool is_copy = during != nullptr && during->kernel.empty();
  return title + "\n  " + describe(during, now.thread) + ' ' +
         (title.starts_with("a misaligned") ? "accesses" : verb_for(made.kind)) + ' ' + target +
         '\n' + (is_copy ? quoted(line_to_blame(during->calls)) : present_place()) + "\n  " + cure;
}
[[noreturn, gnu::noinline]] inline void report(const situation& now, const access& made,
                                               const std::string& title, const std::string& target,
                                               const std::string& cure) {
  report_error(error_text(now, made, title, target, cure));
}
[[noreturn, gnu::noinline]] inline void report_misaligned(const situation& now,
                                                          const region& memory,
                                                          const access& made) {
  report(now, made, "a misaligned address", describe(memory, made.address, made.bytes),
         "On a GPU, the address of this type must be a multiple of " + std::to_string(made.bytes) +
             " bytes.");
}
[[noreturn]] inline void report_host_memory(const situation& now, const access& made,
                                            const std::string& target) {
  report(now, made, "a host pointer is used in a kernel", target,
         "A kernel cannot access host memory. Copy the data to memory from cudaMalloc, or to a "
         "dstl::vector. In a member function, a lambda captures the host's `this`, so capture "
         "[*this] or copies of the members.");
}

}  // namespace dstl::detail::simulator::checks
