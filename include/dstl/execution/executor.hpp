// Executors say where an algorithm runs. Each primitive in this folder has an overload for each
// kind: one thread, a team of threads in a kernel, and the whole GPU.
#pragma once

#include <concepts>
#include <dstl/memory/buffer.hpp>

namespace dstl {

struct serial_t {};
struct warp_t {};
struct block_t {};
struct host_t {};
struct on_stream {
  stream_handle stream;
};

/// Runs in the calling thread, with no heap allocation.
DSTL_CONSTANT serial_t serial{};
/// Runs across the calling warp. All of its threads must call, with the same arguments.
DSTL_CONSTANT warp_t warp{};
/// Runs across the calling block. All of its threads must call, with the same arguments.
DSTL_CONSTANT block_t block{};
/// Runs on the CPU, copying device ranges there and back: for plain lambdas and `.cpp` files.
inline constexpr host_t host{};

/// Queues the work on `stream`. The call waits only to return a value that depends on the data, or
/// to stage pageable host memory.
inline on_stream on(stream_handle stream) { return {stream}; }

template <class E>
concept executor = std::same_as<E, serial_t> || std::same_as<E, warp_t> ||
                   std::same_as<E, block_t> || std::same_as<E, host_t> || std::same_as<E, on_stream>;

namespace detail {

/// The calling thread. It cannot allocate.
struct thread_executor {};

/// A thread whose functions may be host-only, because nothing in the call says which side it is on.
struct any_thread_executor : thread_executor {};

/// One CPU thread with scratch memory, for elements in `Space`.
template <space Space>
struct cpu_executor : thread_executor {
  static constexpr space memory_space = Space;
  stream_handle stream = default_stream();
};

/// Kernels on a stream.
struct gpu_executor {
  static constexpr space memory_space = space::device;
  stream_handle stream = default_stream();
  /// False under `dstl::on`, where an algorithm that returns nothing about the data must not wait.
  bool may_wait = true;
};

using host_executor = cpu_executor<space::raw>;
#ifdef DSTL_BACKEND_HOST
using device_executor = cpu_executor<space::device>;
#else
using device_executor = gpu_executor;
#endif

template <class E>
concept one_thread = std::derived_from<E, thread_executor>;

/// An executor that host code drives. It can take scratch memory and stage ranges.
template <class E>
concept allocating = requires { E::memory_space; };

template <class T, allocating E>
auto scratch(const E& executor, index n) {
  return scratch_in<T, E::memory_space>(n, executor.stream);
}

}  // namespace detail
}  // namespace dstl
