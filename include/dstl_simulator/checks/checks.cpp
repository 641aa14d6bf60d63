// The functions that `-fsanitize=thread` makes a program call before each load and store.
// `dstl_simulate` links this file in place of ThreadSanitizer's library. The file itself is
// compiled without that option.
#include <csignal>

#include <dstl_simulator/checks/checker.hpp>

template class dstl::detail::simulator::basic_scheduler<>;

namespace {

namespace simulator = dstl::detail::simulator;
namespace checks = simulator::checks;
using kind = simulator::access_kind;

checks::checker* the_checker = nullptr;

[[gnu::always_inline]] inline void observe(const volatile void* pointer, std::size_t bytes,
                                           kind how, const void* hook, bool is_range = false) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (simulator::is_in_kernel) {
    if (simulator::is_in_user_code)
      the_checker->kernel_access(address, bytes, how, static_cast<const checks::frame*>(hook),
                                 is_range);
  } else if (checks::heap::contains(address) || checks::variable_list::may_be_on_device(address)) {
    the_checker->host_access(
        {address, bytes, how, static_cast<const checks::frame*>(hook), is_range});
  }
}

bool is_in_users_kernel() { return simulator::is_in_kernel && simulator::is_in_user_code; }

/// An atomic write with any order but relaxed acts as a fence too.
void fence_for(int order) {
  if (order != __ATOMIC_RELAXED && is_in_users_kernel()) the_checker->fence(false);
}

void* noted(void* memory, std::size_t bytes) {
  if (is_in_users_kernel()) the_checker->leave_unchecked(memory, bytes);
  return memory;
}

void require_host_memory(const void* memory) {
  if (checks::heap::contains(reinterpret_cast<std::uintptr_t>(memory)))
    the_checker->fail(
        "free or delete was given memory from CUDA, which needs cudaFree or cudaFreeHost");
}

void on_crash(int signal) {
  if (!simulator::is_in_kernel) return;  // The instruction faults again, with no handler.
  the_checker->crashed(signal == SIGFPE
                           ? "divides an integer by zero"
                           : "crashes; look for endless recursion, or an index past a local array");
}

void catch_crashes() {
  static std::array<char, std::size_t{1} << 20U> room;
  const stack_t stack{room.data(), 0, room.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) sigaction(signal, &action, nullptr);
}

}  // namespace

#define DSTL_HERE __builtin_frame_address(0)

// NOLINTBEGIN(readability-non-const-parameter): the compiler fixes these signatures.
extern "C" {

/// Each instrumented file calls this before any of its constructors.
void __tsan_init() {
  if (the_checker != nullptr) return;
  simulator::watcher = the_checker = new checks::checker;
}

#define DSTL_HOOKS(size)                                                                           \
  void __tsan_read##size(void* p) { observe(p, size, kind::read, DSTL_HERE); }                     \
  void __tsan_write##size(void* p) { observe(p, size, kind::write, DSTL_HERE); }                   \
  void __tsan_unaligned_read##size(void* p) { observe(p, size, kind::read, DSTL_HERE, true); }     \
  void __tsan_unaligned_write##size(void* p) { observe(p, size, kind::write, DSTL_HERE, true); }   \
  void __tsan_volatile_read##size(void* p) { observe(p, size, kind::volatile_read, DSTL_HERE); }   \
  void __tsan_volatile_write##size(void* p) { observe(p, size, kind::volatile_write, DSTL_HERE); } \
  void __tsan_unaligned_volatile_read##size(void* p) {                                             \
    observe(p, size, kind::volatile_read, DSTL_HERE, true);                                        \
  }                                                                                                \
  void __tsan_unaligned_volatile_write##size(void* p) {                                            \
    observe(p, size, kind::volatile_write, DSTL_HERE, true);                                       \
  }
DSTL_HOOKS(1)
DSTL_HOOKS(2)
DSTL_HOOKS(4)
DSTL_HOOKS(8)
DSTL_HOOKS(16)

void __tsan_read_range(void* p, std::size_t size) { observe(p, size, kind::read, DSTL_HERE, true); }
void __tsan_write_range(void* p, std::size_t size) {
  observe(p, size, kind::write, DSTL_HERE, true);
}
void __tsan_vptr_read(void* p) { observe(p, sizeof p, kind::read, DSTL_HERE); }
void __tsan_vptr_update(void* p, void* /*value*/) { observe(p, sizeof p, kind::write, DSTL_HERE); }
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}

#define DSTL_UPDATE_HOOK(bits, T, name, builtin)                      \
  T __tsan_atomic##bits##_##name(volatile T* p, T value, int order) { \
    fence_for(order);                                                 \
    observe(p, sizeof(T), kind::atomic_update, DSTL_HERE);            \
    return builtin(p, value, __ATOMIC_SEQ_CST);                       \
  }
#define DSTL_SWAP_HOOK(bits, T, name)                                               \
  int __tsan_atomic##bits##_##name(volatile T* p, T* expected, T value, int order,  \
                                   int /*on_failure*/) {                            \
    fence_for(order);                                                               \
    observe(p, sizeof(T), kind::compare_and_swap, DSTL_HERE);                       \
    return __atomic_compare_exchange_n(p, expected, value, false, __ATOMIC_SEQ_CST, \
                                       __ATOMIC_SEQ_CST);                           \
  }
#define DSTL_ATOMIC_HOOKS(bits, T)                                                            \
  T __tsan_atomic##bits##_load(const volatile T* p, int /*order*/) {                          \
    observe(p, sizeof(T), kind::atomic_read, DSTL_HERE);                                      \
    return __atomic_load_n(p, __ATOMIC_SEQ_CST);                                              \
  }                                                                                           \
  void __tsan_atomic##bits##_store(volatile T* p, T value, int order) {                       \
    fence_for(order);                                                                         \
    observe(p, sizeof(T), kind::atomic_write, DSTL_HERE);                                     \
    __atomic_store_n(p, value, __ATOMIC_SEQ_CST);                                             \
  }                                                                                           \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T* p, T expected, T value, int order, \
                                               int /*on_failure*/) {                          \
    fence_for(order);                                                                         \
    observe(p, sizeof(T), kind::compare_and_swap, DSTL_HERE);                                 \
    return __sync_val_compare_and_swap(p, expected, value);                                   \
  }                                                                                           \
  DSTL_SWAP_HOOK(bits, T, compare_exchange_strong)                                            \
  DSTL_SWAP_HOOK(bits, T, compare_exchange_weak)                                              \
  DSTL_UPDATE_HOOK(bits, T, exchange, __atomic_exchange_n)                                    \
  DSTL_UPDATE_HOOK(bits, T, fetch_add, __atomic_fetch_add)                                    \
  DSTL_UPDATE_HOOK(bits, T, fetch_sub, __atomic_fetch_sub)                                    \
  DSTL_UPDATE_HOOK(bits, T, fetch_and, __atomic_fetch_and)                                    \
  DSTL_UPDATE_HOOK(bits, T, fetch_or, __atomic_fetch_or)                                      \
  DSTL_UPDATE_HOOK(bits, T, fetch_xor, __atomic_fetch_xor)
DSTL_ATOMIC_HOOKS(8, std::uint8_t)
DSTL_ATOMIC_HOOKS(16, std::uint16_t)
DSTL_ATOMIC_HOOKS(32, std::uint32_t)
DSTL_ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_atomic_thread_fence(int order) {
  fence_for(order);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
void __tsan_atomic_signal_fence(int /*order*/) {}

/// What `-fsanitize=alignment` says about a misaligned pointer.
struct dstl_type_mismatch {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const void* type;
  unsigned char log_alignment;
};
void __ubsan_handle_type_mismatch_v1(const dstl_type_mismatch* found, std::uintptr_t address) {
  if (is_in_users_kernel())
    the_checker->misaligned(address, std::size_t{1} << found->log_alignment,
                            static_cast<const checks::frame*>(DSTL_HERE));
}

void __ubsan_handle_alignment_assumption() {}

// The linker's `--wrap` option sends the program's calls of these functions here.
int __real_main(int count, char** arguments, char** environment);
void* __real_memmove(void* to, const void* from, std::size_t bytes);
void* __real_memset(void* to, int value, std::size_t bytes);
void* __real_malloc(std::size_t bytes);
void* __real__Znwm(std::size_t bytes);
void* __real__Znam(std::size_t bytes);

int __wrap_main(int count, char** arguments, char** environment) {
  the_checker->find_variables();
  catch_crashes();
  return __real_main(count, arguments, environment);
}
void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
  observe(from, bytes, kind::read, DSTL_HERE, true);
  observe(to, bytes, kind::write, DSTL_HERE, true);
  return __real_memmove(to, from, bytes);
}
void* __wrap_memset(void* to, int value, std::size_t bytes) {
  observe(to, bytes, kind::write, DSTL_HERE, true);
  return __real_memset(to, value, bytes);
}
[[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void* to, const void* from, std::size_t bytes);
[[gnu::alias("__wrap_memmove")]] void* __tsan_memcpy(void* to, const void* from, std::size_t bytes);
[[gnu::alias("__wrap_memmove")]] void* __tsan_memmove(void* to, const void* from,
                                                      std::size_t bytes);
[[gnu::alias("__wrap_memset")]] void* __tsan_memset(void* to, int value, std::size_t bytes);
void* __wrap_malloc(std::size_t bytes) { return noted(__real_malloc(bytes), bytes); }
void* __wrap__Znwm(std::size_t bytes) { return noted(__real__Znwm(bytes), bytes); }
void* __wrap__Znam(std::size_t bytes) { return noted(__real__Znam(bytes), bytes); }

#define DSTL_FREEING_HOOK(name)                         \
  void __real_##name(void* memory, std::size_t bytes);  \
  void __wrap_##name(void* memory, std::size_t bytes) { \
    require_host_memory(memory);                        \
    __real_##name(memory, bytes);                       \
  }
// Only the last of these uses its second argument.
DSTL_FREEING_HOOK(free)
DSTL_FREEING_HOOK(_ZdaPv)
DSTL_FREEING_HOOK(_ZdlPvm)

}  // extern "C"
// NOLINTEND(readability-non-const-parameter)

namespace {

/// This runs before the program's own constructors, so `finish` runs after their destructors.
[[gnu::constructor(101)]] void start_checks() {
  __tsan_init();
  std::atexit([] { the_checker->finish(); });
}

}  // namespace
