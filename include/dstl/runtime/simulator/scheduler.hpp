// Runs one kernel on the CPU by switching between its threads.
//
// A thread runs until it must wait, a warp runs until it reaches a barrier, and a block runs until
// it finishes or spins. An optional seed shuffles the order of lanes, warps and blocks.
#pragma once

#include <charconv>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <list>
#include <numeric>
#include <optional>

#include <dstl/runtime/simulator/block.hpp>
#include <dstl/runtime/simulator/ticker.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl::detail::simulator {

/// Returns the seed in the environment variable `DSTL_SIMULATOR_SEED`, if it is set. Without a
/// seed, lanes, warps and blocks run in index order.
inline std::optional<std::uint64_t> seed_from_environment() {
  const char* text = std::getenv("DSTL_SIMULATOR_SEED");
  if (text == nullptr || *text == '\0') return std::nullopt;
  const char* end = text + std::strlen(text);
  std::uint64_t seed = 0;
  if (const auto read = std::from_chars(text, end, seed); read.ptr != end || read.ec != std::errc{})
    throw std::invalid_argument(std::string("dstl: DSTL_SIMULATOR_SEED is '") + text +
                                "', which is not a number from 0 to 2^64 - 1");
  return seed;
}

/// Visits each index in `[0, size)` once, by advancing `step` at a time and wrapping around.
struct visiting_order {
  index size;
  index at = 0;
  index step = 1;

  index next() {
    const index now = at;
    at += step;
    if (at >= size) at -= size;
    return now;
  }
};

/// Describes one kernel launch.
struct kernel_call {
  /// Each simulated thread is to call `body`, which holds the kernel's arguments.
  template <class Body>
  kernel_call(std::uintptr_t kernel, dim3 grid_shape, dim3 block_shape, std::size_t dynamic_bytes,
              Body body)
      : function(kernel),
        grid(grid_shape),
        block(block_shape),
        shared_bytes(dynamic_bytes),
        arguments(std::make_shared<const Body>(std::move(body))),
        argument_bytes(sizeof(Body)),
        run([](const void* erased) { (*static_cast<const Body*>(erased))(); }) {}

  std::uintptr_t function;
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  std::shared_ptr<const void> arguments;
  std::size_t argument_bytes;
  void (*run)(const void* arguments);
  std::optional<std::uint64_t> seed = seed_from_environment();
  /// The kernel's name, or null to look it up by `function`.
  const char* name = nullptr;
  /// The limit on a block's static and dynamic shared memory together.
  std::size_t shared_limit = most_shared_bytes;
};

#ifdef DSTL_SIMULATOR_CHECKS
#define DSTL_NOT_CHECKED [[gnu::noinline]]
#else
#define DSTL_NOT_CHECKED
#endif

/// Runs the threads of one launch as fibres on the calling host thread.
template <class = void>
class basic_scheduler {
 public:
  /// Runs a kernel to completion, and throws `cuda_error` if it fails. The caller must hold the
  /// device's lock.
  DSTL_NOT_CHECKED static void run(const kernel_call& call) { basic_scheduler(call).run_grid(); }

  basic_scheduler(const basic_scheduler&) = delete;
  basic_scheduler& operator=(const basic_scheduler&) = delete;
  ~basic_scheduler() {
    for (const block& stopped : in_flight_) {
      for (int rank = 0; rank < stopped.warp_count * warpSize; ++rank) {
        if (fibre* stack = stopped.threads[rank].stack) {
          stack->abandon();
          idle_fibres_.push_back(stack);
        }
      }
    }
  }

  /// Returns the scheduler of the running kernel. This function and the public functions after it
  /// are called by the kernel's threads.
  static basic_scheduler& current() {
    if (!is_in_kernel) refuse_host();
    return *running;
  }

  [[nodiscard]] int lane() const { return round_.lane; }

  /// Waits at a block-wide barrier, and returns its counts of threads and of true votes.
  DSTL_NOT_CHECKED block::barrier synchronize(const char* call, const call_site& site, bool vote) {
    enter(call, site);
    block::barrier& barrier = block_->arriving;
    if (barrier.threads++ == 0) barrier.site = site;
    if (!barrier.site.is(site)) block_->is_split = true;
    barrier.votes += vote ? 1 : 0;
    leave();
    return block_->passed;
  }

  /// Performs a warp collective: waits for every lane in `mask` that has not exited, and returns
  /// the calling lane's result.
  DSTL_NOT_CHECKED std::uint64_t exchange(const char* call, collective operation, unsigned mask,
                                          std::uint64_t value, int source = 0) {
    if ((mask & bit_) == 0) refuse(call, "a mask that leaves it out");
    enter(call, {});
    thread_->operation = operation;
    thread_->mask = mask;
    thread_->value = value;
    thread_->source = source;
    warp_->in_collective |= bit_;
    if ((mask & warp_->live & ~warp_->in_collective) == 0)
      block_->try_collective(round_.warp, lane());
    leave();
    return thread_->result;
  }

  /// Implements `__activemask`: returns the lanes that have reached the same call together.
  unsigned active_lanes(const call_site& site) {
    enter("__activemask", site);
    warp_->converging |= bit_;
    leave();
    return static_cast<unsigned>(thread_->result);
  }

  /// Notes that this thread may be spinning until the value at `address` changes. After `patience`
  /// such calls, the thread yields to the others.
  void poll(const void* address = nullptr, int patience = 1) {
    has_polled_ = true;
    if (std::exchange(thread_->polled, address) != address) note_progress();
    if (++thread_->polls >= patience) yield();
  }
  void count_intended_races(int step) { thread_->intended_races += step; }
  void note_progress() { has_progressed_ = true; }

  void* shared(const void* key, std::size_t bytes) {
    set_in_user_code(false);
    void* memory = block_->shared(key, bytes);
    set_in_user_code(true);
    return memory;
  }

  /// Returns whether the source lane of the shuffle that this thread has just made took part in it.
  [[nodiscard]] bool has_read_a_member() const { return thread_->source >= 0; }

  /// Lets the other threads run before this one continues.
  void yield() {
    set_in_user_code(false);
    warp_->polling |= bit_;
    leave();
  }

  /// Ends the kernel with an error that says `call` was given an invalid argument.
  [[noreturn, gnu::cold]] void refuse(const char* call, const char* argument) {
    set_in_user_code(false);
    record_fault(std::string("it calls ") + call + " with " + argument);
    stop();
  }

  /// Ends the kernel with an error.
  [[noreturn, gnu::cold]] void trap(const char* cause) {
    set_in_user_code(false);
    record_fault(cause);
    stop();
  }

 private:
  /// The seed chooses only the first few blocks in flight. Later blocks start in index order, so
  /// that a block can wait for lower-numbered blocks, as it can on a GPU.
  static constexpr std::size_t shuffled_blocks = 4;
  static constexpr std::size_t most_blocks = 16;
  /// Limits the length of a warp's or block's turn, because a loop that contains a collective or a
  /// barrier may also be spinning.
  static constexpr int rounds_in_turn = 4096;
  /// If threads poll for this long and nothing makes progress, the kernel is reported as
  /// deadlocked.
  static constexpr std::chrono::seconds longest_wait{5};

  explicit basic_scheduler(const kernel_call& call) : call_(call), code_(module_of(call.function)) {
    // With a static C library, the ticker could interrupt a thread inside `malloc` and let another
    // thread enter it.
    if (code_.is_static)
      throw std::runtime_error(
          "dstl: the simulator needs the shared C library; link without -static");
    running = this;
    gridDim = call.grid;
    blockDim = call.block;
    DSTL_TELL_SANITIZER(__asan_poison_memory_region(&dynamic_arena, sizeof dynamic_arena);
                        __asan_unpoison_memory_region(dynamic_arena.value, call.shared_bytes);)
    if (watcher != nullptr) watcher->kernel_starts(call, code_);
  }

  /// Returns the order in which to visit `size` items: random if there is a seed, and ascending
  /// otherwise.
  visiting_order order_of(index size) {
    if (!call_.seed || size < 2) return {size};
    visiting_order order{size, random_below(size, random_bits(*call_.seed, draws_++))};
    do {
      order.step = 1 + random_below(size - 1, random_bits(*call_.seed, draws_++));
    } while (size == warpSize ? order.step % 2 == 0 : std::gcd(order.step, size) != 1);
    return order;
  }

  void run_grid() {
    // The checks see every access, so they interrupt a spinning thread themselves.
    std::optional<ticker<tick>> interruptions;
    if (watcher == nullptr) interruptions.emplace();
    const index blocks = index{gridDim.x} * gridDim.y * gridDim.z;
    // Several blocks can be in flight only if their `__shared__` variables can be located.
    const std::size_t room = code_.has_symbols ? most_blocks : 1;
    visiting_order shuffled = code_.has_symbols ? order_of(blocks) : visiting_order{blocks};
    visiting_order plain{blocks};
    std::vector<bool> has_started(static_cast<std::size_t>(blocks));
    for (index started = 0; started < blocks || !in_flight_.empty();) {
      const bool any_ended = in_flight_.remove_if([&](block& each) { return take_turn(each); }) > 0;
      if (any_ended && !in_flight_.empty()) continue;
      if (started == blocks || in_flight_.size() == room) {
        if (has_waited_in_vain()) report_deadlock(in_flight_.front());
        continue;
      }
      visiting_order& order = in_flight_.size() < shuffled_blocks ? shuffled : plain;
      index number = order.next();
      while (has_started[number]) number = order.next();
      has_started[number] = true;
      in_flight_.emplace_back(number, call_.shared_bytes);
      ++started;
    }
  }

  /// Returns true if threads have polled for `longest_wait` without any progress.
  bool has_waited_in_vain() {
    const auto now = std::chrono::steady_clock::now();
    if (std::exchange(has_progressed_, false) || !std::exchange(has_polled_, false))
      waiting_since_ = now;
    return now - waiting_since_ > longest_wait;
  }

  /// Runs a block until it finishes or must yield. Returns true if all its threads have exited.
  bool take_turn(block& each) {
    block_ = &each;
    blockIdx = each.position;
    each.load_variables(code_);
    for (int round = 0; round < rounds_in_turn; ++round) {
      bool can_go_on = false;
      visiting_order order = order_of(each.warp_count);
      for (int i = 0; i < each.warp_count; ++i)
        can_go_on |= run_warp(static_cast<int>(order.next()));
      if (each.live == 0) return true;
      if (can_go_on) break;
      if (!each.try_barrier()) report_deadlock(each);
    }
    each.save_variables(code_);
    return false;
  }

  /// Runs warp `w` until its lanes must wait or its turn ends. Returns true if any lane could still
  /// run.
  bool run_warp(int w) {
    warp& group = block_->warps[w];
    warp_ = &group;
    group.polling = 0;
    const visiting_order order = order_of(warpSize);
    for (int round = 0; round < rounds_in_turn; ++round) {
      if ((group.ready & ~group.polling) == 0 && group.converging != 0) block_->converge(w);
      round_ = {group.ready & ~group.polling, &block_->threads[w * warpSize], w,
                static_cast<int>(order.at), static_cast<int>(order.step)};
      if (round_.lanes == 0) break;
      while (round_.lanes != 0) run_lanes();
      if (watcher != nullptr) watcher->round_ends();
    }
    return (group.ready | group.converging) != 0;
  }

  /// Makes the round's next lane the running thread, and returns that thread's fibre.
  fibre& select_next() {
    while ((round_.lanes >> round_.lane & 1U) == 0)
      round_.lane = (round_.lane + round_.step) % warpSize;
    bit_ = 1U << round_.lane;
    round_.lanes &= ~bit_;
    thread_ = round_.first + round_.lane;
    threadIdx = thread_->position;
    thread_->polls = 0;
    ++resumptions_;
    if (thread_->stack == nullptr) start(*thread_);
    if (watcher != nullptr) watcher->thread_resumes(*block_, round_.warp * warpSize + round_.lane);
    return *thread_->stack;
  }

  /// Runs the round's lanes, which switch directly to each other until one exits or the round ends.
  void run_lanes() {
    fibre& first = select_next();
    is_in_kernel = true;
    host_.switch_to(first);
    is_in_kernel = false;
    if (has_faulted_) throw cuda_error(cudaErrorLaunchFailure, fault_);
    if ((warp_->live & bit_) != 0) return;

    idle_fibres_.push_back(std::exchange(thread_->stack, nullptr));
    --block_->live;
    note_progress();
    // The lane that exited may have been the last one that a collective was waiting for.
    for (unsigned rest = warp_->in_collective; rest != 0; rest &= (rest - 1) & warp_->in_collective)
      block_->try_collective(round_.warp, lowest_lane(rest));
  }

  void start(thread& one) {
    if (idle_fibres_.empty()) idle_fibres_.push_back(fibre::with_stack());
    one.stack = idle_fibres_.back();
    idle_fibres_.pop_back();
    one.stack->start(run_thread);
  }

  DSTL_NEVER_UNWOUND static void run_thread() {
    running->run_body();
    running->thread_->stack->switch_to(running->host_);
  }

  void run_body() {
    try {
      const auto run = call_.run;
      const void* arguments = call_.arguments.get();
      set_in_user_code(true);
      run(arguments);
      set_in_user_code(false);
    } catch (const std::exception& error) {
      set_in_user_code(false);
      record_fault(std::string("it throws, which a kernel cannot: ") + error.what());
    } catch (...) {
      set_in_user_code(false);
      record_fault("it throws, which a kernel cannot");
    }
    warp_->live &= ~bit_;
    warp_->ready &= ~bit_;
  }

  /// Marks the running thread as waiting in the barrier or collective named `call`.
  void enter(const char* call, const call_site& site) {
    set_in_user_code(false);
    thread_->call = call;
    thread_->site = site;
    warp_->ready &= ~bit_;
  }

  /// Switches to the round's next lane, or to the host if none is left. Returns when this thread is
  /// resumed.
  void leave() {
    fibre& own = *thread_->stack;
    own.switch_to(round_.lanes == 0 ? host_ : select_next());
    set_in_user_code(true);
  }

  /// Handles a timer tick by suspending a thread that has run without a break since the previous
  /// tick. A thread is never suspended inside another library's code, where it might hold a lock.
  static void tick(std::uintptr_t instruction) {
    if (!is_in_kernel || !is_in_user_code) return;
    const bool is_own_code =
        instruction >= running->code_.code_begin && instruction < running->code_.code_end;
    const index now = running->resumptions_;
    if (std::exchange(running->resumptions_at_tick_, now) != now || !is_own_code) return;
    running->note_progress();  // The thread may be computing rather than spinning.
    running->yield();
  }

  [[noreturn]] void stop() {
    thread_->stack->switch_to(host_);
    std::abort();
  }

  static std::string kernel_name() {
    return watcher == nullptr ? "a kernel" : "kernel `" + watcher->kernel_name() + '`';
  }

  void record_fault(const std::string& cause) {
    has_faulted_ = true;
    fault_ = "dstl: " + kernel_name() + " failed in " + block_->name() + ", thread " +
             block::describe(threadIdx, blockDim) + ": " + cause;
    if (watcher != nullptr) fault_ += "\n" + watcher->describe_place();
  }

  [[noreturn, gnu::cold]] static void refuse_host() {
    throw std::logic_error("dstl: this function can be called only inside a kernel");
  }

  [[noreturn]] void report_deadlock(const block& stuck) const {
    throw cuda_error(
        cudaErrorLaunchFailure,
        "dstl: " + kernel_name() + " cannot go on, because the threads of " + stuck.name() +
            " do not all reach the same barrier or shuffle, or wait for what never comes: " +
            stuck.describe_threads() +
            (code_.has_symbols ? ""
                               : ". If it waits for another block, do not strip the program: "
                                 "without its symbols, blocks run one at a time"));
  }

  static std::vector<fibre*>& kept_fibres() {
    static auto& kept = *new std::vector<fibre*>;
    return kept;
  }

  static inline basic_scheduler* running = nullptr;

  const kernel_call& call_;
  const module& code_;
  std::vector<fibre*>& idle_fibres_ = kept_fibres();
  std::list<block> in_flight_;
  index draws_ = 0;
  bool has_polled_ = false;
  bool has_progressed_ = true;
  std::chrono::steady_clock::time_point waiting_since_;
  index resumptions_ = 0;
  index resumptions_at_tick_ = -1;

  bool has_faulted_ = false;
  std::string fault_;

  fibre host_;
  /// The current round, in which each ready lane of one warp runs once. `lanes` has a bit for each
  /// lane that has not run yet.
  struct {
    unsigned lanes;
    thread* first;
    int warp;
    int lane;
    int step;
  } round_{};

  // The thread that is running.
  block* block_ = nullptr;
  warp* warp_ = nullptr;
  thread* thread_ = nullptr;

  unsigned bit_ = 0;
};

#undef DSTL_NOT_CHECKED

using scheduler = basic_scheduler<>;

// The scheduler is a template so that a checked program can use the copy in checks.cpp. Its own
// copy would call the checks at each access, and take twice as long.
#ifdef DSTL_SIMULATOR_CHECKS
extern template class basic_scheduler<>;
#endif

}  // namespace dstl::detail::simulator
