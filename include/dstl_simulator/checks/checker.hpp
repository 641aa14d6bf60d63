// Checks each memory access of a simulated program, and counts the requests of its kernels.
//
// The compiler calls the hooks in checks.cpp before each load and store, and they call
// `kernel_access` or `host_access`. The simulator reports everything else through the `observer`
// interface.
#pragma once

#include <set>

#include <dstl_simulator/checks/memory_map.hpp>
#include <dstl_simulator/checks/page.hpp>
#include <dstl_simulator/checks/races.hpp>

namespace dstl::detail::simulator::checks {

class checker final : public observer {
 public:
  checker() {
    if (const char* page = std::getenv("DSTL_EXPLAIN"); page != nullptr && *page != '\0')
      page_ = page;
    races_.skips_repeats = page_.empty();
  }

  /// Starts to watch the program's `__device__` variables.
  void find_variables() {
    if (now_.code != nullptr) return;
    now_.code = &module_of(reinterpret_cast<std::uintptr_t>(&report_error));
    memory_.variables.add(*now_.code);
  }

  /// Checks an access by a kernel's own code.
  [[gnu::always_inline]] void kernel_access(std::uintptr_t address, std::size_t bytes,
                                            access_kind kind, const frame* hook, bool is_range) {
    if (is_within(address, now_.stack.data(), now_.stack.size())) return;
    if (bytes == 1 && (is_within(address, is_in_kernel) || is_within(address, is_in_user_code)))
      return;
    bool is_repeat = ++accesses_in_turn_ < longest_turn && is_ordinary(kind) && bytes >= 4 &&
                     bytes <= 16 && address % (is_range ? 4 : bytes) == 0;
    for (std::size_t offset = 0; is_repeat && offset < bytes; offset += 4)
      is_repeat = races_.repeats.allows(address + offset, writes(kind));
    if (!is_repeat) check_in_kernel(address, bytes, kind, hook, is_range);
  }

  /// Checks an access by host code or by a copy, to memory that may be the device's.
  void host_access(const access& made) {
    if (is_inside_checks || made.bytes == 0) return;
    // A host that keeps reading a flag is waiting for the device.
    static thread_local unsigned polls = 0;
    if (is_polling(made.kind) && !is_doing_device_work && now_.operations.has_pending() &&
        ++polls % 1024 == 0)
      device::locked()->finish_all();
    const inside_checks guard;
    region* memory = heap::contains(made.address) ? memory_.allocations.near(made.address)
                                                  : memory_.variables.near(made.address);
    if (memory == nullptr || memory->kind == region_kind::host ||
        memory->kind == region_kind::unchecked || memory->kind == region_kind::shared)
      return;
    memory_.require_within(*memory, made);
    if (!is_doing_device_work && (memory->kind == region_kind::device ||
                                  (memory->kind == region_kind::constant && writes(made.kind))))
      report(now_, made, "a device pointer is used on the host",
             describe(*memory, made.address, made.bytes),
             "That is device memory, which host code cannot access. Copy it with cudaMemcpy, or "
             "allocate it with cudaMallocManaged.");
    if (writes(made.kind)) memory->note_written(made.address, made.bytes);
    // A long copy by the host is not recorded, because its history would take several times its
    // size.
    constexpr std::size_t longest_recorded = 4096;
    if (is_doing_device_work ? now_.operations.is_running_alone() && !memory->has_host_records
                             : !now_.operations.has_pending() || made.bytes > longest_recorded)
      return;
    const auto lock = device::locked();
    memory->has_host_records |= !is_doing_device_work;
    races_.record(*memory, made, is_doing_device_work ? thread_number{0} : host_thread,
                  now_.sites.number_of(made.hook, {}, 0));
  }

  /// Reports a pointer that is not aligned for its type. The host's processor would allow that.
  void misaligned(std::uintptr_t address, std::size_t alignment, const frame* hook) {
    const inside_checks guard;
    const access made{address, alignment, access_kind::read, hook};
    if (const region* memory = memory_.region_near(made)) report_misaligned(now_, *memory, made);
  }

  /// Reports that the running thread has crashed the processor.
  [[noreturn]] void crashed(const char* cause) const {
    const inside_checks guard;
    report_error(describe(now_.operations.running(), now_.thread) + ' ' + cause + '\n' +
                 present_place());
  }

  /// Runs the work that the program never waited for, and writes the report if one was asked for.
  void finish() {
    device::locked()->finish_all();
    try {
      device::locked()->report_fault(std::nullopt);
    } catch (const cuda_error& error) {
      report_error(error.what() + std::strlen("dstl: "));
    }
    if (page_.empty()) return;
    const std::vector<kernel_report> reports = reports_of(counter_, now_.sites);
    for (const kernel_report& each : reports) print_table(each);
    std::ofstream out(page_);
    page_writer(out).write(reports);
    if (!out.flush()) report_error("cannot write " + page_ + ": " + std::strerror(errno));
    std::printf("\n%s shows these counts beside the source.\n", page_.c_str());
  }

  void* allocate(std::size_t bytes, memory_kind kind) override {
    const inside_checks guard;
    region* made =
        memory_.allocations.allocate(bytes, kind == memory_kind::device   ? region_kind::device
                                            : kind == memory_kind::pinned ? region_kind::pinned
                                                                          : region_kind::managed);
    if (made == nullptr) return nullptr;
    made->calls = present_calls();
    return std::bit_cast<void*>(made->begin);
  }
  void deallocate(void* memory) override {
    const auto address = reinterpret_cast<std::uintptr_t>(memory);
    if (!heap::contains(address)) fail("a __device__ variable cannot be freed");
    heap::free(*memory_.allocations.near(address));
  }

  void leave_unchecked(const void* memory, std::size_t bytes) override {
    const inside_checks guard;
    memory_.unchecked[reinterpret_cast<std::uintptr_t>(memory)] = bytes;
  }

  void operation_queued(std::uint64_t id, stream where, std::uint64_t after,
                        bool has_work) override {
    find_variables();  // A constructor may queue work before `main` starts.
    operation& added = now_.operations.add(id, where, after, now_.order.advance());
    if (has_work) added.calls = present_calls();
  }
  void operation_starts(std::uint64_t id) override {
    now_.operations.start(id, now_.order.advance());
    is_doing_device_work = true;
  }
  void step_ends() override {
    if (unwritten_read_) report_error(unwritten_read_->second);
    now_.order.forget_kernel();
    now_.operations.start_next_step(now_.order.advance());
  }
  void operation_ends() override {
    if (unwritten_read_) report_error(unwritten_read_->second);
    is_doing_device_work = false;
    now_.operations.end();
    now_.order.forget_kernel();
    now_.order.advance();
  }

  void kernel_starts(const kernel_call& call, const module& code) override {
    now_.call = &call;
    now_.code = &code;
    memory_.variables.add(code);
    std::string& name = kernel_names_[call.function];
    if (name.empty()) name = call.name != nullptr ? call.name : function_at(call.function);
    operation& running = *now_.operations.running();
    running.kernel = name;
    running.grid = call.grid;
    running.block = call.block;
    if (index{call.grid.x} * call.grid.y * call.grid.z >= host_thread.block())
      report_error("kernel `" + name +
                   "` has over 4 million blocks, which is more than the checks can number");
    if (!page_.empty()) counter_.start_kernel(call.function, name);
  }
  void thread_resumes(block& owner, int rank) override {
    races_.settle_rewrite();
    if (!owner.watched) {
      auto made = std::make_shared<block_state>();
      made->order.number =
          owner.position.x + gridDim.x * (owner.position.y + gridDim.y * owner.position.z);
      made->order.threads.resize(static_cast<std::size_t>(owner.warp_count) * warpSize);
      made->order.barrier = now_.order.advance();
      owner.watched = std::move(made);
    }
    now_.owner = &owner;
    now_.state = &state_of(owner);
    now_.thread = {now_.state->order.number << thread_number::rank_bits |
                   static_cast<unsigned>(rank)};
    now_.stack = owner.threads[rank].stack->stack();
    now_.known = now_.state->order.known_to(now_.thread);
    accesses_in_turn_ = 0;
    renew_stamps();
  }
  void round_ends() override {
    races_.settle_rewrite();
    if (!page_.empty()) counter_.replay();
  }
  void barrier_passed(block& owner) override {
    if (unwritten_read_ && unwritten_read_->first == &state_of(owner))
      report_error(unwritten_read_->second);
    now_.order.pass_barrier(state_of(owner).order);
  }
  void lanes_met(block& owner, int warp, unsigned lanes) override {
    now_.order.meet(state_of(owner).order, warp, lanes, lanes == owner.warps[warp].live);
  }

  void fence(bool is_for_block) override {
    if (!is_in_kernel) return;
    const inside_checks guard;
    now_.order.fence(now_.state->order, now_.thread, is_for_block);
    renew_stamps();
  }
  void atomic(const void* address, std::size_t bytes, access_kind kind) override {
    kernel_access(reinterpret_cast<std::uintptr_t>(address), bytes, kind,
                  static_cast<const frame*>(__builtin_frame_address(0)), false);
  }
  void shuffle_left_mask(const char* call) override {
    const inside_checks guard;
    const unsigned site =
        now_.sites.number_of(static_cast<const frame*>(__builtin_frame_address(0)), now_.stack, 0);
    if (!excused_.insert(site).second || is_inside_primitive(present_calls())) return;
    std::fflush(stdout);
    std::fprintf(stderr,
                 "dstl: warning: %s reads a lane that is not in its mask, or that has exited\n  %s "
                 "gets 0, but on a GPU the value is undefined\n%s\n",
                 call, describe(now_.operations.running(), now_.thread).c_str(),
                 describe_place().c_str());
  }

  std::string describe_place() override { return present_place(); }
  std::string kernel_name() override { return now_.operations.running()->kernel; }
  [[noreturn]] void fail(const std::string& message) override {
    report_error(message + '\n' + describe_place());
  }

 private:
  /// A thread that makes this many accesses without waiting may be spinning, so it lets the others
  /// run.
  static constexpr unsigned longest_turn = 1U << 16U;

  /// g++ reports a struct of two doubles as one access of 16 bytes. Its own check of alignment
  /// calls `misaligned` for a `float4`.
#ifdef __clang__
  static constexpr std::size_t widest_alignment = 16;
#else
  static constexpr std::size_t widest_alignment = 8;
#endif

  static block_state& state_of(const block& owner) {
    return *static_cast<block_state*>(owner.watched.get());
  }

  void renew_stamps() {
    races_.repeats.make_stamps(now_.operations.running()->started, now_.known,
                               now_.order.advance());
  }

  [[gnu::noinline]] void check_in_kernel(std::uintptr_t address, std::size_t bytes,
                                         access_kind kind, const frame* hook, bool is_range) {
    if (bytes == 0) return;
    // Let the others run before the check, because the access itself must follow the check at once.
    const bool may_be_polling = is_polling(kind);
    const bool is_simulators =
        !heap::contains(address) && (is_within(address, *this) || memory_.is_simulators(address));
    if (accesses_in_turn_ >= longest_turn && !is_simulators) {
      if (!may_be_polling) scheduler::current().note_progress();
      scheduler::current().yield();
    }
    const inside_checks guard;
    const access made{address, bytes, kind, hook, is_range};
    region* memory = is_simulators ? nullptr : memory_.region_near(made);
    if (memory == nullptr) {
      for (std::size_t offset = 0; offset + 4 <= std::min<std::size_t>(bytes, 16); offset += 4)
        races_.repeats.allow(address + offset, scope::grid);
      return;
    }
    if (may_be_polling) {
      poll(address);
    } else if (writes(kind) && kind < access_kind::atomic_write) {
      scheduler::current().note_progress();
    }
    check(*memory, made);
  }

  /// Lets the other threads run if this one keeps reading, as it does while it waits for them.
  static void poll(std::uintptr_t address) {
    constexpr int patience = 64;
    is_inside_checks = false;
    scheduler::current().poll(std::bit_cast<const void*>(address), patience);
    set_in_user_code(false);
    is_inside_checks = true;
  }

  [[gnu::always_inline]] void check(region& memory, const access& made) {
    memory_.require_within(memory, made);
    if (!made.is_range && (made.address & (std::min(made.bytes, widest_alignment) - 1)) != 0)
      report_misaligned(now_, memory, made);
    if (memory.kind == region_kind::constant) {
      if (writes(made.kind))
        report(now_, made, "a write to constant memory", describe(memory, made.address, made.bytes),
               "Only the host can change a __constant__ variable, with cudaMemcpyToSymbol.");
      return;
    }
    const unsigned site = now_.sites.number_of(made.hook, now_.stack, 0);
    if (reads(made.kind) && memory.is_unwritten(made.address)) require_written(memory, made, site);
    if (writes(made.kind)) {
      races_.settle_rewrite();
      memory.note_written(made.address, made.bytes);
    }

    // Each block has its own shared memory at the same addresses.
    const bool is_shared = memory.kind == region_kind::shared;
    const std::uintptr_t cell =
        made.address ^ (is_shared ? std::uintptr_t{now_.thread.block() + 1} << 42U : 0);
    if (!is_ordinary(made.kind) && made.kind != access_kind::volatile_write &&
        now_.order.acquire(now_.state->order, now_.thread, cell) && writes(made.kind))
      race_detector::forget_atomic_writes(memory, made.address);
    if (now_.owner->threads[now_.thread.rank()].intended_races == 0)
      races_.record(memory, made, now_.thread, site);
    if (!is_ordinary(made.kind) && writes(made.kind))
      now_.order.release(now_.state->order, now_.thread, cell);

    if (!page_.empty()) count(made, is_shared);
  }

  /// A GPU copies an object of an odd size, or of a small alignment, a word at a time.
  [[gnu::noinline]] void count(const access& made, bool is_shared) {
    const std::size_t step =
        std::size_t{1} << std::countr_zero(made.address | made.bytes | (made.is_range ? 4 : 16));
    for (unsigned piece = 0; piece * step < made.bytes; ++piece)
      counter_.add(now_.thread.lane(),
                   {made.address + piece * step, now_.sites.number_of(made.hook, now_.stack, piece),
                    static_cast<unsigned char>(step), made.kind, is_shared});
  }

  /// Reports a read of which no part has been written. dstl's own code loads whole tiles, and
  /// ignores what it does not need.
  [[gnu::noinline]] void require_written(const region& memory, const access& made, unsigned site) {
    for (std::size_t offset = 4; offset < made.bytes; offset += 4) {
      if (!memory.is_unwritten(made.address + offset)) return;
    }
    if (excused_.contains(site)) return;
    if (memory.kind == region_kind::shared && is_inside_primitive(present_calls()))
      return static_cast<void>(excused_.insert(site));
    const std::string where = describe(memory, made.address, made.bytes);
    if (memory.kind == region_kind::shared) {
      // If another thread writes it before the next barrier, the real mistake is a race.
      if (!unwritten_read_)
        unwritten_read_ = {
            now_.state,
            error_text(now_, made, "a read of uninitialised shared memory", where,
                       "Nothing has written it. Shared memory does not start as zeros.")};
      return;
    }
    report(now_, made, "a read of uninitialised memory", where,
           "Nothing has written it. New memory does not start as zeros, so use cudaMemset or "
           "cudaMemcpy first.");
  }

  situation now_;
  memory_map memory_{now_};
  race_detector races_{now_};
  request_counter counter_{now_.sites};
  /// The file for the counts. It is empty if they were not asked for.
  std::string page_;
  /// The sites that have had their warning, or that may read unwritten shared memory.
  std::set<unsigned> excused_;
  std::map<std::uintptr_t, std::string> kernel_names_;
  /// The error for a read of unwritten shared memory, and its block. It waits for the block's next
  /// barrier.
  std::optional<std::pair<const block_state*, std::string>> unwritten_read_;
  unsigned accesses_in_turn_ = 0;
};

}  // namespace dstl::detail::simulator::checks
