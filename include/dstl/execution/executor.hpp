// Executors, which say where an algorithm runs. Each primitive has an overload for each kind of
// executor: one thread, a team of threads in a kernel, and the whole GPU.
#pragma once

#include <concepts>

#include <dstl/memory/buffer.hpp>
#include <dstl/runtime/failure.hpp>
#include <dstl/utility/device_size.hpp>

/// Begins a function with `auto` parameters whose executor decides whether it runs on the host or
/// the device. The dummy template head is there because nvcc honours `DSTL_EITHER_SIDE` only before
/// the keyword `template`.
#define DSTL_BODY         \
  DSTL_EITHER_SIDE        \
  template <class = void> \
  DSTL_FN

namespace dstl {

/// The type of `automatic`.
struct automatic_t {};
/// The type of `serial`.
struct serial_t {};
/// The type of `warp`.
struct warp_t {};
/// The type of `block`.
struct block_t {};
/// The type of `warp_of`.
template <int Lanes>
  requires(Lanes > 0 && Lanes <= 32 && (Lanes & (Lanes - 1)) == 0)
struct warp_of_t {};
/// The type of `block_of`.
template <int Threads>
  requires(Threads > 0 && Threads <= 1024)
struct block_of_t {};
/// The type of `host`.
struct host_t {};
/// The executor type that `on` returns.
struct on_stream {
  /// The stream on which the work is queued.
  stream_handle stream;
  /// The allocator of the call's temporary memory, if it was given one.
  detail::shared_source allocator = {};
};

/// Has the same effect as passing no executor, so that generic code can always pass one.
DSTL_CONSTANT automatic_t automatic{};
/// Runs an algorithm in the calling thread, with no heap allocation.
DSTL_CONSTANT serial_t serial{};
/// Runs an algorithm across the calling warp. All threads of the warp must make the call, with the
/// same arguments.
DSTL_CONSTANT warp_t warp{};
/// Runs an algorithm across the calling block. All threads of the block must make the call, with
/// the same arguments.
DSTL_CONSTANT block_t block{};
/// Runs an algorithm across each group of `Lanes` adjacent threads. `Lanes` must be a power of two,
/// at most 32. All threads of a group must make the call, with the same arguments.
template <int Lanes>
DSTL_CONSTANT warp_of_t<Lanes> warp_of{};
/// Like `block`, but for a block of exactly `Threads` threads. It is faster than `block`, and may
/// use shared memory.
template <int Threads>
DSTL_CONSTANT block_of_t<Threads> block_of{};
/// Runs an algorithm on the CPU, and copies any device ranges to the host and back. Use it with
/// lambdas that are not marked `DSTL_FN`, and in `.cpp` files.
inline constexpr host_t host{};

/// Returns an executor that queues an algorithm's work on `stream`. The algorithm waits only if it
/// must return a value that depends on the data, or must stage pageable host memory.
///
/// @snippet doc/types.cu streams
inline on_stream on(stream_handle stream) { return {stream}; }

/// Like `on(stream)`, but the call takes its temporary memory from a copy of a device allocator. If
/// the allocator has no `stream()` member, the host waits before it gives that memory back.
///
/// @snippet doc/graphs.cu allocator
template <class Allocator>
  requires is_device_allocator_v<Allocator>
on_stream on(stream_handle stream, const Allocator& allocator) {
  return {stream, detail::shared_source(new detail::scratch_source_for<Allocator>(allocator))};
}

namespace detail {

/// Whether `E` is a public executor that stands for a team of threads.
template <class E>
inline constexpr bool names_team = std::same_as<E, warp_t> || std::same_as<E, block_t>;
template <int Lanes>
inline constexpr bool names_team<warp_of_t<Lanes>> = true;
template <int Threads>
inline constexpr bool names_team<block_of_t<Threads>> = true;

/// One of `automatic`, `serial`, `warp`, `block`, `warp_of` and `block_of`.
template <class E>
concept in_kernel_executor =
    std::same_as<E, automatic_t> || std::same_as<E, serial_t> || names_team<E>;
/// Either `host` or the result of `on(stream)`.
template <class E>
concept host_side_executor = std::same_as<E, host_t> || std::same_as<E, on_stream>;

}  // namespace detail

/// A type that any algorithm accepts as its first argument: that of `automatic`, `serial`, a team
/// such as `warp` or `block`, `host`, or `on(stream)`.
template <class E>
concept executor = detail::in_kernel_executor<E> || detail::host_side_executor<E>;

namespace detail {

/// Runs work in the calling thread, and cannot allocate memory.
struct thread_executor {};

/// Runs work in one CPU thread, on elements in the memory space `Space`. It can allocate scratch
/// memory.
template <space Space>
struct cpu_executor {
  static constexpr space memory_space = Space;
  stream_handle stream = default_stream();
  bool may_wait = true;

  /// This conversion selects the single-thread overload of any primitive that has no better
  /// overload for the CPU. Such a primitive runs at once, so a graph cannot record it.
  operator thread_executor() const {
    if (Space == space::device) recording::require_none();
    return {};
  }
};

inline namespace DSTL_PER_COMPILER {

/// Runs work as kernels on a stream.
struct gpu_executor {
  static constexpr space memory_space = space::device;
  stream_handle stream = default_stream();
  /// Whether an algorithm may wait for the stream. It is false under `dstl::on`, where an algorithm
  /// must not wait unless its return value depends on the data.
  bool may_wait = true;
};

}  // namespace DSTL_PER_COMPILER

using host_executor = cpu_executor<space::raw>;
#ifdef DSTL_BACKEND_HOST
using device_executor = cpu_executor<space::device>;
#else
using device_executor = gpu_executor;
#endif

template <class E>
concept one_thread = std::convertible_to<E, thread_executor>;

/// An executor that is driven from host code, and so can allocate scratch memory and stage ranges.
template <class E>
concept allocating = requires { E::memory_space; };

/// Whether this translation unit can run work on device memory. It is false in the `.cpp` files of
/// a CUDA build. It is a template so that a `static_assert` on it fires only on instantiation.
template <class...>
#if defined(DSTL_HAS_KERNELS) || defined(DSTL_BACKEND_HOST)
constexpr bool can_run_on_device = true;
#else
constexpr bool can_run_on_device = false;
#endif

template <class Call>
constexpr void require_kernels() {
  static_assert(can_run_on_device<Call>,
                "dstl: this call needs a kernel; move it to a .cu file, or pass dstl::host first "
                "to run it on the CPU");
}

/// Returns the number of threads that share the work of a call.
DSTL_FN constexpr index workers(thread_executor /*thread*/) { return 1; }
constexpr index workers(gpu_executor /*gpu*/) { return largest_index; }

/// An executor with which the host starts work on device memory. The work runs as kernels, or as
/// CPU loops in the host back end.
template <class E>
concept runs_on_device = allocating<E> && E::memory_space == space::device;

/// Returns the object to which the executor's work reports a failure.
DSTL_BODY auto failures_of([[maybe_unused]] auto executor) {
  if constexpr (runs_on_device<decltype(executor)>) {
    return deferred_failures::of_this_thread();
  } else {
    return immediate_failures{};
  }
}

/// Returns a function object with which the executor's work checks that a position or count fits in
/// a `T`.
DSTL_EITHER_SIDE
template <class T, class Executor>
DSTL_FN auto fitted_for(Executor executor) {
  return fitted_to<T, decltype(failures_of(executor))>{failures_of(executor)};
}

/// Allocates temporary memory for `n` elements, in the executor's memory space and on its stream.
template <class T, allocating E>
auto scratch(const E& executor, extent auto n) {
  return scratch_in<T, E::memory_space>(most_of(n), executor.stream);
}

/// The executor of the host back end's work on device memory.
template <class E>
concept stands_in_for_gpu = std::same_as<E, cpu_executor<space::device>>;

/// Defines a primitive for the host back end's device. The CPU's overload does the work, but
/// in the stream's order, so that a graph can record it, and with the sizes that it finds then.
#ifdef DSTL_BACKEND_HOST
#define DSTL_IN_STREAM_ORDER(primitive)                                                         \
  template <class... Args>                                                                      \
  void primitive(cpu_executor<space::device> cpu, Args... args) {                               \
    enqueue(cpu.stream, [=] { detail::primitive(host_executor{}, detail::settled(args)...); }); \
  }
#else
#define DSTL_IN_STREAM_ORDER(primitive)
#endif

}  // namespace detail
}  // namespace dstl
