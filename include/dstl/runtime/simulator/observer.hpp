// The events that the simulator reports to its checks. The checks are in include/dstl_simulator,
// and only programs built with `dstl_simulate` have them.
#pragma once

#include <cstdint>
#include <string>

namespace dstl::detail {
class recorded_steps;
}

namespace dstl::detail::simulator {

class block;
struct kernel_call;
struct module;

struct stream {
  std::uint64_t id;                    ///< 0 for the default stream.
  bool is_blocking;                    ///< True if the stream synchronises with the default stream.
  recorded_steps* recorded = nullptr;  ///< Where work goes while the stream is being recorded.
};

enum class memory_kind : unsigned char { pageable, device, pinned, managed };

/// How a thread uses memory. Only `read` and `write` are ordinary accesses, which can race.
enum class access_kind : unsigned char {
  read,
  write,
  volatile_read,
  volatile_write,
  atomic_read,
  atomic_write,
  atomic_update,
  compare_and_swap
};

class observer {
 public:
  /// The observer supplies all simulated memory. It returns null if it has none left.
  virtual void* allocate(std::size_t bytes, memory_kind kind) = 0;
  virtual void deallocate(void* memory) = 0;
  /// Lets kernels access other memory, such as what they have allocated with `malloc` or `new`.
  virtual void leave_unchecked(const void* memory, std::size_t bytes) = 0;

  /// An operation is a kernel, a copy or other work on a stream. It also waits for operation
  /// `after`.
  virtual void operation_queued(std::uint64_t id, stream where, std::uint64_t after,
                                bool has_work) = 0;
  virtual void operation_starts(std::uint64_t id) = 0;
  /// One step of a graph has ended, and the same operation goes on with the next.
  virtual void step_ends() = 0;
  virtual void operation_ends() = 0;

  virtual void kernel_starts(const kernel_call& call, const module& code) = 0;
  virtual void thread_resumes(block& owner, int rank) = 0;
  /// Every ready lane of the running warp has run until it had to wait.
  virtual void round_ends() = 0;
  virtual void barrier_passed(block& owner) = 0;
  virtual void lanes_met(block& owner, int warp, unsigned lanes) = 0;

  // The running thread calls these.
  virtual void fence(bool is_for_block) = 0;
  virtual void atomic(const void* address, std::size_t bytes, access_kind kind) = 0;
  virtual void shuffle_left_mask(const char* call) = 0;

  virtual std::string kernel_name() = 0;
  /// Returns the name and the text of the line of the user's code that is running.
  virtual std::string describe_place() = 0;
  /// Prints the message with that place, and ends the program.
  [[noreturn]] virtual void fail(const std::string& message) = 0;

 protected:
  ~observer() = default;
};

/// The program's checks, or null if it has none.
inline observer* watcher = nullptr;

/// True while a kernel's own code runs, and false while the simulator works on its behalf.
inline volatile bool is_in_user_code = false;

inline void set_in_user_code(bool is_in) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  is_in_user_code = is_in;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

}  // namespace dstl::detail::simulator
