// The simulated GPU: its memory and its work queue. Queued work runs only when something waits for
// it, so a program that omits a wait always sees the effect.
#pragma once

#include <chrono>
#include <mutex>
#include <thread>

#include <dstl/runtime/simulator/scheduler.hpp>

namespace dstl::detail::simulator {

struct allocation {
  const char* begin = nullptr;
  std::size_t bytes = 0;
  memory_kind kind = memory_kind::pageable;
};

class device {
 public:
  /// Returns a handle to the only device, which stays locked for the handle's lifetime.
  static auto locked() {
    if (is_in_kernel) scheduler::current().trap("it calls a function that only the host can");
    static device& only = *new device;  // Never destroyed: global containers use it at exit.
    struct access {
      std::unique_lock<std::recursive_mutex> lock;
      device* operator->() const { return &only; }
    };
    return access{std::unique_lock(only.mutex_)};
  }

  /// Returns the current context's ID. Every kernel fault starts a new context, because the fault
  /// may have left the library's state half written.
  [[nodiscard]] unsigned long long context() const { return context_; }
  std::uint64_t new_id() { return ++last_id_; }

  /// Queues `work` on a stream, and returns the operation's ID. The operation also waits for the
  /// one whose ID is `after`. If `is_cleanup` is true, it runs even after a fault.
  std::uint64_t queue(stream where, std::function<void()> work, std::uint64_t after = 0,
                      bool is_cleanup = false) {
    if (pending_.size() >= longest_queue) finish(pending_.front().id);
    pending_.push_back(
        {new_id(), where, after, std::this_thread::get_id(), is_cleanup, std::move(work)});
    if (watcher != nullptr)
      watcher->operation_queued(last_id_, where, after, bool{pending_.back().work});
    return last_id_;
  }

  /// Runs an operation and all the pending work that it depends on. Returns true if there was any
  /// such work.
  bool finish(std::uint64_t id) {
    std::list<operation> needed = take_with_dependencies(id);
    for (const operation& each : needed) {
      if (watcher != nullptr) watcher->operation_starts(each.id);
      run(each);
      if (watcher != nullptr) watcher->operation_ends();
    }
    return needed.size() > 1;
  }

  /// Runs all pending work, newest first wherever the ordering rules of streams allow.
  void finish_all() {
    while (!pending_.empty()) finish(pending_.back().id);
  }

  /// Throws and then forgets the error of a failed kernel. Given a stream, it considers only
  /// kernels that this host thread queued or that ran on that stream, unless it is the default
  /// stream. Given no stream, it considers all kernels.
  void report_fault(std::optional<std::uint64_t> stream_id) {
    for (auto each = faults_.begin(); each != faults_.end(); ++each) {
      if (stream_id && each->owner != std::this_thread::get_id() &&
          (each->stream_id != stream_id || stream_id == 0))
        continue;
      const cuda_error error = each->error;
      faults_.erase(each);
      throw cuda_error(error);
    }
  }

  /// The size of the simulated memory. Every allocation is filled with junk and so uses real RAM,
  /// and a much larger size would exhaust a laptop's.
  static constexpr std::size_t capacity = std::size_t{8} << 30U;

  [[nodiscard]] std::size_t room() const { return capacity - used_; }

  void* allocate(std::size_t bytes, memory_kind kind) {
    std::map<const char*, allocation> entry{
        {nullptr, {}}};  // Adding it afterwards then cannot fail.
    void* memory = nullptr;
    if (bytes <= room())
      memory = watcher != nullptr ? watcher->allocate(bytes, kind)
                                  : ::operator new(bytes, device_alignment, std::nothrow);
    if (memory == nullptr)
      throw out_of_memory(kind == memory_kind::pinned ? "pinned" : "device", bytes);
    auto node = entry.extract(entry.begin());
    node.key() = static_cast<const char*>(memory);
    node.mapped() = {node.key(), bytes, kind};
    allocations_.insert(std::move(node));
    used_ += bytes;
    return watcher != nullptr ? memory : std::memset(memory, junk, bytes);
  }

  void deallocate(void* memory) {
    const auto found = allocations_.find(static_cast<const char*>(memory));
    if (found == allocations_.end()) return;
    const std::size_t bytes = found->second.bytes;
    used_ -= bytes;
    allocations_.erase(found);
    if (watcher != nullptr) return watcher->deallocate(memory);
    free_aligned{}(std::memset(memory, junk, bytes));
  }

  /// Says what kind of memory a variable, or memory that the program allocated itself, counts as.
  /// With no `bytes`, it becomes ordinary memory again.
  void adopt(const void* memory, std::size_t bytes, memory_kind kind) {
    const auto* begin = static_cast<const char*>(memory);
    allocations_[begin] = {begin, bytes, kind};
    if (bytes == 0) allocations_.erase(begin);
  }

  [[nodiscard]] allocation allocation_at(const void* memory) const {
    const auto* address = static_cast<const char*>(memory);
    const auto after = allocations_.upper_bound(address);
    if (after == allocations_.begin()) return {};
    const allocation& found = std::prev(after)->second;
    return std::less()(address, found.begin + found.bytes) ? found : allocation{};
  }

 private:
  /// The most operations that can be pending. CUDA's queue is about this long, and blocks the host
  /// when it is full.
  static constexpr std::size_t longest_queue = 1024;

  struct operation {
    std::uint64_t id;
    stream where;
    std::uint64_t after;
    std::thread::id owner;
    bool is_cleanup;
    std::function<void()> work;
  };
  struct fault {
    std::thread::id owner;
    std::uint64_t stream_id;
    cuda_error error;
  };
  /// Removes an operation and all that it depends on from the queue, and returns them oldest first.
  std::list<operation> take_with_dependencies(std::uint64_t id) {
    std::list<operation> needed;
    std::vector<std::uint64_t> awaited{id};
    std::vector<stream> streams;
    for (auto end = pending_.end(); end != pending_.begin();) {
      const operation& each = *std::prev(end);
      bool is_needed = std::erase(awaited, each.id) > 0;
      bool has_stream = false;
      for (const stream later : streams) {
        has_stream |= later.id == each.where.id;
        is_needed |= has_stream || (later.id == 0 && each.where.is_blocking) ||
                     (each.where.id == 0 && later.is_blocking);
      }
      if (!is_needed) {
        --end;
        continue;
      }
      if (!has_stream) streams.push_back(each.where);
      if (each.after != 0) awaited.push_back(each.after);
      needed.splice(needed.begin(), pending_, std::prev(end));
    }
    return needed;
  }

  void run(const operation& each) {
    for (const fault& earlier : faults_) {
      if (earlier.owner == each.owner && !each.is_cleanup) return;
    }
    try {
      if (each.work) each.work();
    } catch (const cuda_error& error) {
      faults_.push_back({each.owner, each.where.id, error});
      ++context_;
    } catch (const std::bad_alloc&) {
      faults_.push_back({each.owner,
                         each.where.id,
                         {cudaErrorMemoryAllocation,
                          "dstl: the simulator has no memory for a kernel's threads"}});
      ++context_;
    }
  }

  std::recursive_mutex mutex_;
  std::list<operation> pending_;
  std::vector<fault> faults_;
  std::map<const char*, allocation> allocations_;
  std::size_t used_ = 0;
  std::uint64_t last_id_ = 0;
  unsigned long long context_ = 0;
};

}  // namespace dstl::detail::simulator
