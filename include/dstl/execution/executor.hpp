// Executors say where an algorithm runs. Each primitive has an overload for each
// kind: one thread, a team of threads in a kernel, and the whole GPU.
#pragma once

#include <concepts>

#include <dstl/memory/buffer.hpp>
#include <dstl/runtime/failure.hpp>

/// Starts a function of `auto` parameters whose executor decides which side it runs on. nvcc
/// heeds `DSTL_EITHER_SIDE` only before the word `template`.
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
/// What `on` gives.
struct on_stream {
  /// Where the work is queued.
  stream_handle stream;
};

/// The same as no executor, so that generic code can always pass one.
DSTL_CONSTANT automatic_t automatic{};
/// Runs in the calling thread, with no heap allocation.
DSTL_CONSTANT serial_t serial{};
/// Runs across the calling warp. All of its threads must call, with the same arguments.
DSTL_CONSTANT warp_t warp{};
/// Runs across the calling block. All of its threads must call, with the same arguments.
DSTL_CONSTANT block_t block{};
/// Runs across each group of `Lanes` neighbouring threads, a power of two up to 32. All of a group
/// must call, with the same arguments.
template <int Lanes>
DSTL_CONSTANT warp_of_t<Lanes> warp_of{};
/// As `block`, for a block of exactly `Threads`. It is quicker, and may take shared memory.
template <int Threads>
DSTL_CONSTANT block_of_t<Threads> block_of{};
/// Runs on the CPU, copying device ranges there and back: for plain lambdas and `.cpp` files.
inline constexpr host_t host{};

/// Queues the work on `stream`. The call waits only to return a value that depends on the data, or
/// to stage pageable host memory.
///
/// @snippet doc/types.cu streams
inline on_stream on(stream_handle stream) { return {stream}; }

namespace detail {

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
/// Either `host` or what `on` gives.
template <class E>
concept host_side_executor = std::same_as<E, host_t> || std::same_as<E, on_stream>;

}  // namespace detail

/// What any algorithm takes first: `automatic`, `serial`, a team, `host` or `on(stream)`.
template <class E>
concept executor = detail::in_kernel_executor<E> || detail::host_side_executor<E>;

namespace detail {

/// The calling thread. It cannot allocate.
struct thread_executor {};

/// One CPU thread with scratch memory, for elements in `Space`.
template <space Space>
struct cpu_executor {
  static constexpr space memory_space = Space;
  stream_handle stream = default_stream();
  bool may_wait = true;

  /// It takes a thread's primitives, except where it has better ones.
  operator thread_executor() const { return {}; }
};

inline namespace DSTL_PER_COMPILER {

/// Kernels on a stream.
struct gpu_executor {
  static constexpr space memory_space = space::device;
  stream_handle stream = default_stream();
  /// False under `dstl::on`, where an algorithm that returns nothing about the data must not wait.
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

/// An executor that host code drives. It can take scratch memory and stage ranges.
template <class E>
concept allocating = requires { E::memory_space; };

/// False in a CUDA build's `.cpp` files. It takes types so that a `static_assert` can wait for
/// them.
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

/// How many threads share the work of a call.
DSTL_FN constexpr index workers(thread_executor /*thread*/) { return 1; }
constexpr index workers(gpu_executor /*gpu*/) { return largest_index; }

/// Whether the host starts the executor's work in device memory, as kernels or their stand-ins.
template <class E>
concept runs_on_device = allocating<E> && E::memory_space == space::device;

/// What the executor's work reports a failure to.
DSTL_BODY auto failures_of([[maybe_unused]] auto executor) {
  if constexpr (runs_on_device<decltype(executor)>) {
    return deferred_failures::of_this_thread();
  } else {
    return immediate_failures{};
  }
}

/// The check of positions or counts that the executor's work writes as `T`s.
DSTL_EITHER_SIDE
template <class T, class Executor>
DSTL_FN auto fitted_for(Executor executor) {
  return fitted_to<T, decltype(failures_of(executor))>{failures_of(executor)};
}

template <class T, allocating E>
auto scratch(const E& executor, index n) {
  return scratch_in<T, E::memory_space>(n, executor.stream);
}

}  // namespace detail
}  // namespace dstl
