// Arithmetic and checks on lengths, whether the host knows them or only the device does.
//
// With plain numbers each function does its work at once. With a `device_size` it queues a kernel
// of one thread, unless the host can tell the result. A check that fails on the device reports the
// failure and returns a length of 0, so that the work which follows does nothing.
#pragma once

#include <dstl/primitive/map/serial.hpp>
#include <dstl/utility/functional.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/map/gpu.hpp>
#include <dstl/simt/workspace.hpp>
#endif

namespace dstl::detail {

/// The device memory for the lengths that one call computes. It is allocated when it is first
/// needed.
class size_cells : non_copyable {
 public:
  /// Returns a new cell of the call that this thread is running.
  static index* take(stream_handle stream) {
    size_cells& own = *current;
    if (own.taken_ == 0) own.memory_ = scratch_in<index, space::device>(count, stream);
    require_index(own.taken_, count);
    return own.memory_.data() + own.taken_++;
  }

 private:
  static constexpr index count = 64;
  static inline thread_local size_cells* current = nullptr;

  device_scratch<index> memory_;
  index taken_ = 0;
  scoped_value<size_cells*> is_current_{current, this};
};

template <class F>
struct store_size {
  index* cell;
  F function;

  DSTL_FN void operator()(index /*only*/) { *cell = function(); }
};

/// Returns the length that `f()` computes on the device, limited to `most`.
template <allocating Executor, class F>
device_size computed_size(Executor executor, index most, const F& f) {
  index* const cell = size_cells::take(executor.stream);
  detail::for_each_index(executor, 1, store_size<F>{cell, f});
  return {cell, most};
}

/// Defines a primitive that returns a count, for the host back end's device, when the length is a
/// `device_size`. The count is then one too.
#ifdef DSTL_BACKEND_HOST
#define DSTL_COUNTS_IN_STREAM_ORDER(primitive)                                                  \
  template <class... Args>                                                                      \
  device_size primitive(cpu_executor<space::device> cpu, device_size n, Args... args) {         \
    return detail::computed_size(                                                               \
        cpu, n.most, [=] { return detail::primitive(host_executor{}, n.settled(), args...); }); \
  }
#else
#define DSTL_COUNTS_IN_STREAM_ORDER(primitive)
#endif

#ifdef DSTL_HAS_KERNELS
/// Returns the count that the kernel of `launch(address)` writes to that address, which is at most
/// `n`. The host waits for the count, unless it does not know `n` either.
template <extent N, class Launch>
length_type<N> count_from_gpu(gpu_executor gpu, N n, const Launch& launch) {
  if (most_of(n) <= 0) return {};
  if constexpr (known_to_host<N>) {
    return wait_for_result<index>(gpu.stream, launch);
  } else {
    index* const cell = size_cells::take(gpu.stream);
    launch(cell);
    return {cell, n.most};
  }
}
#endif

template <class F>
struct of_two_sizes {
  F function;
  device_size a;
  device_size b;

  DSTL_FN index operator()() const { return function(a.settled(), b.settled()); }
};

/// Returns `f(a, b)`, which must not exceed `most`.
DSTL_BODY auto derived_size([[maybe_unused]] auto executor, [[maybe_unused]] index most, auto f,
                            extent auto a, extent auto b) {
  if constexpr (known_to_host<decltype(a), decltype(b)>) {
    return index{f(a, b)};
  } else {
    const of_two_sizes<decltype(f)> result{f, as_device_size(a), as_device_size(b)};
    if (result.a.address == nullptr && result.b.address == nullptr) return as_device_size(result());
    return detail::computed_size(executor, most, result);
  }
}

DSTL_BODY auto sum_of_sizes(auto executor, extent auto a, extent auto b) {
  return detail::derived_size(executor, most_of(a) + most_of(b), plus<index>{}, a, b);
}

/// Returns a length in the form with which the executor's primitives never wait.
template <allocating Executor>
auto length_for(Executor /*executor*/, extent auto n) {
  if constexpr (runs_on_device<Executor>) {
    return as_device_size(n);
  } else {
    return index{n};
  }
}

/// Returns `f()` as such a length, which is at most `most`.
template <allocating Executor, class F>
auto length_from(Executor executor, [[maybe_unused]] index most, const F& f) {
  if constexpr (runs_on_device<Executor>) {
    return detail::computed_size(executor, most, f);
  } else {
    return index{f()};
  }
}

template <extent N>
struct read_last {
  N n;
  const index* values;

  DSTL_FN index operator()() const {
    return detail::settled(n) > 0 ? values[detail::settled(n) - 1] : 0;
  }
};

/// Returns the last of `n` running totals as a length of at most `most`, without waiting.
template <allocating Executor, extent N>
auto last_total(Executor executor, N n, const index* totals, index most) {
  return detail::length_from(executor, most, read_last<N>{n, totals});
}

/// Returns a length as a number. If only the device knows it, the host waits for the stream.
DSTL_BODY index known_size(auto /*executor*/, index n) { return n; }
inline index known_size(stream_handle stream, device_size n) {
  if (n.address == nullptr) return n.most;
  if (is_capturing(stream)) refuse_to_wait();
  index found = 0;
  copy_bytes(&found, n.address, sizeof found, stream);
  wait(stream);
  return smaller(found, n.most);
}
index known_size(allocating auto executor, device_size n) { return known_size(executor.stream, n); }

struct size_if_fits {
  device_size n;
  device_size needed;
  device_size available;
  deferred_failures failures;

  DSTL_FN index operator()() const {
    if (needed.settled() <= available.settled()) return n.settled();
    failures.report_if_first(failure::too_short, available.settled(), needed.settled());
    return 0;
  }
};

/// Returns `n`, after checking that a range of length `available` has `needed` elements.
DSTL_BODY auto if_fits([[maybe_unused]] auto executor, extent auto n, extent auto needed,
                       extent auto available) {
  if constexpr (known_to_host<decltype(n)>) {
    require_length(available, needed);
    return index{n};
  } else {
    const device_size room = as_device_size(available);
    if (needed.address == nullptr && room.address == nullptr)
      require_length(room.most, needed.most);
    if ((room.address == nullptr || room.address == needed.address) && room.most >= needed.most)
      return n;
    return detail::computed_size(executor, n.most,
                                 size_if_fits{n, needed, room, failures_of(executor)});
  }
}

/// Returns `n`, after checking that it is at most each of the `available` lengths.
DSTL_BODY auto within(auto executor, extent auto given, extent auto... available) {
  length_type<decltype(given)> n = given;
  ((n = detail::if_fits(executor, n, n, available)), ...);
  if constexpr (unsettled<decltype(n)>) ((n.most = smaller(n.most, most_of(available))), ...);
  return n;
}

template <class T>
struct size_if_held {
  device_size n;
  device_size limit;
  index offset;
  deferred_failures failures;

  DSTL_FN index operator()() const {
    const index largest = larger(limit.settled() + offset, 0);
    if (holds_up_to<T>(largest)) return n.settled();
    failures.report_if_first(failure::number_does_not_fit, largest, size_of<T>);
    return 0;
  }
};

/// Returns `n`, after checking that a `T` holds every position up to `limit + offset`.
DSTL_EITHER_SIDE
template <class T, extent N>
DSTL_FN N if_holds([[maybe_unused]] auto executor, N n, N limit, index offset = 0) {
  if constexpr (known_to_host<N>) {
    require_holds<T>(larger(limit + offset, 0));
  } else if constexpr (number<T>) {
    if (!holds_up_to<T>(larger(limit.most + offset, 0)))
      return detail::computed_size(executor, n.most,
                                   size_if_held<T>{n, limit, offset, failures_of(executor)});
  }
  return n;
}

}  // namespace dstl::detail
