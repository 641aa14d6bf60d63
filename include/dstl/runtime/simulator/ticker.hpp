// A timer that interrupts a simulated thread. Without it, a thread that spins on a plain `volatile`
// variable would never call the simulator, and no other thread could run.
#pragma once

#include <cstdint>

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#define DSTL_HAS_TICKER
#include <csignal>
#include <ctime>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#endif

namespace dstl::detail::simulator {

/// During the ticker's lifetime, calls `Tick` after every 10 ms of this host thread's CPU time.
/// `Tick` receives the address of the interrupted instruction, and may switch fibres.
template <void (*Tick)(std::uintptr_t)>
class ticker {
#ifdef DSTL_HAS_TICKER
 public:
  ticker() {
    struct sigaction action{};
    action.sa_sigaction = handle;
    action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
    sigaction(signal, &action, &previous_);

    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = signal;
    event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
    is_running_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
    constexpr itimerspec period{{0, 10'000'000}, {0, 10'000'000}};
    if (is_running_) timer_settime(timer_, 0, &period, nullptr);
  }
  ticker(const ticker&) = delete;
  ticker& operator=(const ticker&) = delete;
  ~ticker() {
    if (is_running_) timer_delete(timer_);
    sigaction(signal, &previous_, nullptr);
  }

 private:
  /// SIGURG is used because programs ignore it by default, and debuggers pass it on without
  /// stopping.
  static constexpr int signal = SIGURG;

  static void handle(int /*signal*/, siginfo_t* /*cause*/, void* context) {
    const auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __x86_64__
    Tick(static_cast<std::uintptr_t>(registers.gregs[REG_RIP]));
#else
    Tick(registers.pc);
#endif
  }

  struct sigaction previous_{};
  timer_t timer_{};
  bool is_running_;
#endif
};

}  // namespace dstl::detail::simulator
