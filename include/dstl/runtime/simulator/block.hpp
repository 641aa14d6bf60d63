// The state of one simulated block: its threads, what each thread is waiting for, and its shared
// memory.
#pragma once

#include <bit>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include <dstl/runtime/exception.hpp>
#include <dstl/runtime/simulator/module.hpp>

namespace dstl::detail::simulator {

/// The byte that fills uninitialised memory. It reads as a large negative number in any signed
/// type.
inline constexpr unsigned char junk = 0xcb;

/// The most shared memory that any real GPU allows a block.
inline constexpr std::size_t most_shared_bytes = std::size_t{227} << 10U;

/// The dynamic shared memory of the running block. Its address is fixed, so that an `extern
/// __shared__` array can refer to it from any scope.
alignas(128) inline guarded<char[most_shared_bytes]> dynamic_arena;

/// The alignment that `cudaMalloc` guarantees.
inline constexpr std::align_val_t device_alignment{256};

struct free_aligned {
  void operator()(void* memory) const { ::operator delete(memory, device_alignment); }
};

/// The source location of a call in a kernel. `number` distinguishes calls on the same line.
struct call_site {
  const char* file = "";
  int line = 0;
  int number = 0;

  [[nodiscard]] bool is(const call_site& other) const {
    return line == other.line && number == other.number &&
           (file == other.file || std::strcmp(file, other.file) == 0);
  }
};

struct thread;

/// A function that performs a warp shuffle, vote or match. Given the warp's 32 `lanes`, it sets the
/// `result` of each lane whose bit is set in `members`.
using collective = void (*)(thread* lanes, unsigned members);

/// The state of one simulated GPU thread.
struct thread {
  fibre* stack = nullptr;  ///< Null before the thread starts and after it exits.
  uint3 position{};
  int polls = 0;  ///< The number of polls since the thread was last resumed.
  const void* polled = nullptr;
  int intended_races = 0;  ///< The number of live `intended_race` objects.

  // The barrier or collective that the thread most recently reached.
  const char* call = "";
  call_site site;
  collective operation = nullptr;
  unsigned mask = 0;
  int source = 0;  ///< The lane that a shuffle reads. It becomes -1 if that lane is absent.
  std::uint64_t value = 0;
  std::uint64_t result = 0;
};

/// The state of a warp, as masks with one bit for each lane. A lane that is in `live` and in no
/// other mask is waiting at a barrier.
struct warp {
  unsigned live = 0;
  unsigned ready = 0;
  unsigned polling = 0;  ///< Lanes that are ready, but have yielded in this turn.
  unsigned in_collective = 0;
  unsigned converging = 0;  ///< Lanes that are waiting in `__activemask`.
};

inline int lowest_lane(unsigned lanes) { return __builtin_ctz(lanes); }

class block {
 public:
  block(index number, std::size_t dynamic_bytes)
      : position{static_cast<unsigned>(number % gridDim.x),
                 static_cast<unsigned>(number / gridDim.x % gridDim.y),
                 static_cast<unsigned>(number / gridDim.x / gridDim.y)},
        live(static_cast<int>(blockDim.x * blockDim.y * blockDim.z)),
        warp_count(static_cast<int>(divide_up(live, warpSize))),
        threads(new thread[static_cast<std::size_t>(warp_count) * warpSize]),
        dynamic_(dynamic_arena.value, dynamic_bytes) {
    thread* each = threads.get();
    for (unsigned z = 0; z < blockDim.z; ++z) {
      for (unsigned y = 0; y < blockDim.y; ++y) {
        for (unsigned x = 0; x < blockDim.x; ++x) each++->position = {x, y, z};
      }
    }
    for (int w = 0; w < warp_count; ++w)
      warps[w].ready = warps[w].live = ~0U >> larger(0, (w + 1) * warpSize - live);
  }

  /// Returns this block's shared memory for `key`, which is allocated and filled with junk on first
  /// use.
  void* shared(const void* key, std::size_t bytes) {
    for (const shared_array& each : arrays) {
      if (each.key == key) return each.memory.get();
    }
    arrays.push_back({key, {::operator new(bytes, device_alignment), {}}, bytes});
    return std::memset(arrays.back().memory.get(), junk, bytes);
  }

  /// Restores this block's `__shared__` variables, or fills them with junk on its first turn. All
  /// blocks use the same addresses for these variables, so the values are swapped at each turn.
  void load_variables(const module& code) const {
    const char* next = saved_.data();
    const auto load = [&](std::span<char> variable) {
      if (saved_.empty()) {
        std::memset(variable.data(), junk, variable.size());
      } else {
        std::memcpy(variable.data(), std::exchange(next, next + variable.size()), variable.size());
      }
    };
    load(dynamic_);
    for (const std::span<char> variable : code.shared_variables) load(variable);
  }
  void save_variables(const module& code) {
    saved_.assign(dynamic_.begin(), dynamic_.end());
    for (const std::span<char> variable : code.shared_variables)
      saved_.insert(saved_.end(), variable.begin(), variable.end());
  }

  /// Completes the collective that `lane` of warp `w` is waiting in, if all the participating lanes
  /// that have not exited have arrived.
  void try_collective(int w, int lane) {
    warp& group = warps[w];
    thread* lanes = &threads[w * warpSize];
    const unsigned members = lanes[lane].mask & group.live;
    if ((members & ~group.in_collective) != 0) return;
    for (unsigned rest = members; rest != 0; rest &= rest - 1) {
      const thread& other = lanes[lowest_lane(rest)];
      if (other.operation != lanes[lane].operation || other.mask != lanes[lane].mask) return;
    }
    lanes[lane].operation(lanes, members);
    if (watcher != nullptr) watcher->lanes_met(*this, w, members);
    group.in_collective &= ~members;
    group.ready |= members;
  }

  /// Releases together the lanes of warp `w` that are waiting at the same `__activemask` call.
  void converge(int w) {
    warp& group = warps[w];
    thread* lanes = &threads[w * warpSize];
    const call_site site = lanes[lowest_lane(group.converging)].site;
    unsigned members = 0;
    for (unsigned rest = group.converging; rest != 0; rest &= rest - 1)
      members |= lanes[lowest_lane(rest)].site.is(site) ? rest & -rest : 0;
    for (unsigned rest = members; rest != 0; rest &= rest - 1)
      lanes[lowest_lane(rest)].result = members;
    group.converging &= ~members;
    group.ready |= members;
  }

  /// Releases the threads from the barrier and returns true, if all that have not exited are
  /// waiting at the same barrier.
  bool try_barrier() {
    if (arriving.threads != live || is_split) return false;
    passed = std::exchange(arriving, {});
    if (watcher != nullptr) watcher->barrier_passed(*this);
    for (int w = 0; w < warp_count; ++w) warps[w].ready = warps[w].live;
    return true;
  }

  [[nodiscard]] std::string name() const { return "block " + describe(position, gridDim); }

  /// Describes where the threads are waiting, for a deadlock report. For example: "threads 0 to 15
  /// are at __syncthreads (sum.cu:12); thread 16 is at ...".
  [[nodiscard]] std::string describe_threads() const {
    std::string text;
    int groups = 0;
    for (int first = 0, last = 0; first < warp_count * warpSize; first = ++last) {
      const std::string state = state_of(first);
      while (last + 1 < warp_count * warpSize && state_of(last + 1) == state &&
             threads[last + 1].site.is(threads[first].site))
        ++last;
      if (state.empty()) continue;
      if (++groups > 6) return text + "; and so on";
      text += groups > 1 ? "; " : "";
      text += first == last
                  ? "thread " + std::to_string(first) + " is "
                  : "threads " + std::to_string(first) + " to " + std::to_string(last) + " are ";
      text += state;
    }
    return text;
  }

  static std::string describe(uint3 at, dim3 extents) {
    if (extents.y == 1 && extents.z == 1) return std::to_string(at.x);
    return '(' + std::to_string(at.x) + ", " + std::to_string(at.y) + ", " + std::to_string(at.z) +
           ')';
  }

  struct barrier {
    int threads = 0;
    int votes = 0;
    call_site site;
  };

  struct shared_array {
    const void* key;
    std::unique_ptr<void, free_aligned> memory;
    std::size_t bytes;
  };

  /// The shared memory that dstl's own code has asked for.
  std::vector<shared_array> arrays;
  /// What the checks know about this block.
  std::shared_ptr<void> watched;
  uint3 position;
  int live;
  int warp_count;
  std::unique_ptr<thread[]> threads;
  warp warps[32];

  barrier arriving;
  barrier passed;
  bool is_split = false;  ///< True if threads are waiting at different barriers.

 private:
  [[nodiscard]] std::string state_of(int rank) const {
    const warp& group = warps[rank / warpSize];
    const unsigned lane = 1U << rank % warpSize;
    const thread& one = threads[rank];
    if ((group.live & lane) == 0) return {};
    if ((group.ready & lane) != 0) return "spinning";
    char mask[32] = "";
    if ((group.in_collective & lane) != 0)
      std::snprintf(mask, sizeof mask, " with mask %#010x", one.mask);
    const std::string which = *one.site.file == '\0' ? ""
                                                     : std::string(" (") + one.site.file + ':' +
                                                           std::to_string(one.site.line) + ')';
    return std::string("at ") + one.call + mask + which;
  }

  std::span<char> dynamic_;
  std::vector<char> saved_;
};

}  // namespace dstl::detail::simulator
