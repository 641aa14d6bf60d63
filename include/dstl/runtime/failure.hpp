// Reports failures that only a kernel can detect, such as a full hash table, to the host.
//
// The kernel writes the failure to pinned host memory and keeps running, so the CUDA context stays
// usable. The host thread that queued the kernel throws the exception at its next wait.
#pragma once

#include <vector>

#include <dstl/runtime/error.hpp>
#include <dstl/runtime/per_context.hpp>
#include <dstl/utility/number.hpp>

namespace dstl::detail {

enum class failure : unsigned char {
  none,
  table_is_full,
  key_does_not_fit,
  number_does_not_fit,
  function_changed_itself,
  too_short,
  vector_is_full,
  bad_index
};

/// On the host, throws the exception for a failure. In a kernel, prints the failure's message and
/// stops the kernel.
[[noreturn]] DSTL_FN inline void fail_with(failure what, index first = 0, index second = 0) {
  switch (what) {
    case failure::table_is_full:
      fail<std::length_error>(
          "dstl: inserts in a kernel failed, because a hash container had room for only %lld "
          "keys; reserve more before taking its view or capturing the call",
          first);
    case failure::key_does_not_fit:
      fail<std::length_error>(
          "dstl: a key does not keep its value in the container's key type of %lld bytes; use a "
          "wider key type, or cast the key",
          first);
    case failure::number_does_not_fit:
      fail<std::length_error>(
          "dstl: the position or count %lld does not fit a number of %lld bytes; use a wider type",
          first, second);
    case failure::too_short:
      fail<std::length_error>("dstl: a range of %lld elements is too short: the call needs %lld",
                              first, second);
    case failure::vector_is_full:
      fail<std::length_error>(
          "dstl: push_back failed, because a bounded vector has room for %lld elements, and needs "
          "%lld",
          first, second);
    case failure::bad_index:
      fail<std::out_of_range>("dstl: index %lld is out of range for extent %lld", first, second);
    default:
      fail<std::logic_error>(
          "dstl: a function changed its own state, of which each thread has a copy; use reduce for "
          "a total or generate_random for random numbers, or pass dstl::serial first");
  }
}

/// Fails unless a `T` can hold every position up to `largest`. Algorithms that write positions as
/// `T` check this first.
template <class T>
DSTL_FN void require_holds([[maybe_unused]] index largest) {
  if constexpr (number<T>) {
    if (!holds_up_to<T>(largest)) fail_with(failure::number_does_not_fit, largest, size_of<T>);
  }
}

/// The pinned memory in which kernels record a failure. If several kernels record one, the host
/// sees only one of the failures.
struct failure_record {
  volatile index numbers[2];
  volatile failure what;
  /// For `vector_is_full`, the room that is needed. Kernels raise it with an atomic operation.
  index needed;

  void throw_if_any() {
    const failure found = what;
    if (found == failure::none) return;
    what = failure::none;
    const index room = std::exchange(needed, 0);
    fail_with(found, numbers[0], found == failure::vector_is_full ? room : numbers[1]);
  }
};

/// Holds one context's failure records. Each host thread has a list of those that its waits check,
/// and the first is its own. Records are never freed, because a view or a CUDA graph may still
/// point to them. A thread is identified by the address of its thread-local `after_each_wait`.
using failure_records = lasting_map<const void*, std::vector<failure_record*>>;

/// Passed to a kernel so that it can report a failure, which the host throws at its next wait.
struct deferred_failures {
  failure_record* record = nullptr;

  static deferred_failures of_this_thread() { return {records_of_this_thread().front()}; }

  /// Makes this thread's waits check the record too, for a graph that another thread recorded.
  void watch_in_this_thread() const {
    auto& records = records_of_this_thread();
    for (const failure_record* each : records) {
      if (each == record) return;
    }
    records.push_back(record);
  }

  /// Reports a failure unless there is an earlier one, which may have caused it.
  DSTL_FN void report_if_first(failure what, index first, index second) const {
    if (record->what == failure::none) report(what, first, second);
  }
  DSTL_FN void report(failure what, index first = 0, index second = 0) const {
    record->numbers[0] = first;
    record->numbers[1] = second;
    record->what = what;
  }

 private:
  static std::vector<failure_record*>& records_of_this_thread() {
    after_each_wait = [] {
      if (const auto* own = per_context<failure_records>().find(&after_each_wait)) {
        for (failure_record* each : *own) each->throw_if_any();
      }
    };
    auto& own = per_context<failure_records>().find_or_make(
        &after_each_wait, [] { return std::vector<failure_record*>(); });
    if (own.empty()) {
      own.reserve(1);
      [[maybe_unused]] const relaxed_capture relaxed;
      own.push_back(::new (allocate_mapped(sizeof(failure_record))) failure_record{});
    }
    return own;
  }
};

/// Replaces `deferred_failures` for an algorithm that is called inside a kernel or runs on the CPU.
/// A reported failure stops the kernel or throws immediately.
struct immediate_failures {
  DSTL_FN static void report(failure what, index first = 0, index second = 0) {
    fail_with(what, first, second);
  }
};

/// A function object for a position or count that will be stored in a `T`. It returns the value
/// unchanged, and reports a failure if the value does not fit.
template <class T, class Failures>
struct fitted_to {
  Failures failures;

  DSTL_FN index operator()(index value) const {
    if constexpr (number<T>) {
      if (!keeps_value<T>(value)) failures.report(failure::number_does_not_fit, value, size_of<T>);
    }
    return value;
  }
};

}  // namespace dstl::detail
