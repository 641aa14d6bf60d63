// The state of a host thread while it records a `dstl::graph` or the body of a loop.
#pragma once

#include <cstring>
#include <utility>
#include <vector>

#include <dstl/runtime/exception.hpp>
#include <dstl/runtime/memory_watch.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl::detail {

/// Gives a variable a value until the end of the scope.
template <class T>
class scoped_value : non_copyable {
 public:
  scoped_value(T& variable, std::type_identity_t<T> value)
      : variable_(variable), before_(std::exchange(variable, value)) {}
  ~scoped_value() { variable_ = before_; }

 private:
  T& variable_;
  T before_;
};

/// The algorithm that this thread is running, as text that has its name before "_definition".
inline thread_local const char* running_call = "";

/// Throws the error for a call that a graph cannot record. The message names the call.
[[noreturn]] inline void refuse_to_record(const char* reason) {
  std::string name = "this call";
  if (const char* end = std::strstr(running_call, "_definition")) {
    const char* begin = end;
    while (begin[-1] != ':' && begin[-1] != ' ') --begin;
    name.assign(begin, end);
  }
  throw cuda_error(unsupported_in_capture, "dstl: a graph cannot record " + name + ", " + reason);
}

[[noreturn]] inline void refuse_to_wait() {
  refuse_to_record(
      "because the host would have to wait for the device. Keep a result on the device, with a "
      "bounded_vector as the output or with a call such as reduce_into. Create containers, and "
      "copy "
      "pageable host memory, before or after the graph");
}

/// What a graph's calls use. The memory is watched, so that the graph learns if any is freed.
class recorded_uses {
 public:
  bool has_loop = false;

  void add(byte_range range) {
    for (const entry& each : entries_) {
      if (range.begin >= each.range.begin && range.end <= each.range.end) return;
    }
    entries_.emplace_back(entry{range, {}}).watch.start(range);
  }
  /// Stops watching memory that the graph itself keeps allocated.
  void forget(byte_range range) {
    for (entry& each : entries_) {
      if (each.range.overlaps(range)) each.range = {};
    }
  }

  /// Calls `visit(range)` for each range. Throws if one has been freed.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const entry& each : entries_) {
      if (each.range.end == 0) continue;
      if (each.watch.is_freed()) {
        throw std::logic_error(
            "dstl: a container or selection that this graph uses has been reallocated or "
            "destroyed; "
            "create it before the graph and keep it, or record the graph again");
      }
      visit(each.range);
    }
  }

 private:
  struct entry {
    byte_range range;
    memory_watch watch;
  };
  std::vector<entry> entries_;
};

/// Marks the scope in which this thread records the work that it queues on one stream.
class recording : non_copyable {
 public:
  /// The innermost recording of this thread, or null.
  static inline thread_local recording* current = nullptr;

  /// `root` is the stream of the whole graph. It differs from `stream` in the body of a loop.
  recording(void* stream, void* root, recorded_uses& used)
      : stream_(stream), root_(root), used_(used) {}

  [[nodiscard]] void* stream() const { return stream_; }
  [[nodiscard]] recorded_uses& used() const { return used_; }

  /// Returns the stream of the whole graph if this thread is recording `stream`, and otherwise
  /// `stream` itself.
  template <class Stream>
  static Stream root_of(Stream stream) {
    const bool is_recorded = current != nullptr && current->stream_ == stream;
    return is_recorded ? static_cast<Stream>(current->root_) : stream;
  }

  /// Throws if this thread is recording and `stream` is another stream, on which work would run
  /// only once.
  static void require_stream(const void* stream) {
    if (current != nullptr && current->stream_ != stream) refuse_stream();
  }
  [[noreturn]] static void refuse_stream() {
    refuse_to_record(
        "because it is not on the stream that is being recorded. Call an algorithm with "
        "dstl::on(s) "
        "first, where s is the stream that your function was given. Create and assign containers "
        "before the graph");
  }
  /// Allows the library's own work on another stream, for as long as the result exists.
  [[nodiscard]] static scoped_value<recording*> paused() { return {current, nullptr}; }
  static void require_none() {
    if (current != nullptr) refuse_to_wait();
  }

  static void note_use(byte_range range) {
    if (current != nullptr && range.end > range.begin) current->used_.add(range);
  }

  /// Records that `owner` has either taken or given up `memory`. The two cancel each other.
  static void note_owner(const void* owner, const void* memory) noexcept {
    if (current == nullptr || memory == nullptr) return;
    current->moves_ ^= random_bits(reinterpret_cast<std::uintptr_t>(owner),
                                   static_cast<index>(reinterpret_cast<std::uintptr_t>(memory)));
  }
  /// Records that the host has changed a device container's length.
  static void note_length(index before, index after) noexcept {
    if (current != nullptr && before != 0 && before != after) current->has_resized_ = true;
  }

  /// Throws if the host has changed a container, because no launch would repeat that change.
  void require_unchanged_containers() const {
    if (moves_ == 0 && !has_resized_) return;
    throw std::logic_error(
        "dstl: a graph or a loop swaps, resizes or reallocates a container, which would happen "
        "only "
        "once, while it is recorded; use a bounded_vector, copy the elements, or record two steps "
        "and two swaps");
  }

 private:
  void* stream_;
  void* root_;
  recorded_uses& used_;
  std::uint64_t moves_ = 0;
  bool has_resized_ = false;
  scoped_value<recording*> is_current_{current, this};
};

}  // namespace dstl::detail
