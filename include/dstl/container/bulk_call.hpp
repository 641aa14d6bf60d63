// Lets a container's member take any host or device range, as an algorithm does.
#pragma once

#include <dstl/container/vector.hpp>
#include <dstl/dispatch/algorithm.hpp>

namespace dstl::detail {

/// The algorithm definition for bulk calls, which runs `body(executor, n, keys, others...)` with
/// every operand on the device. The unused device pointer makes the call run on the device even
/// when all its ranges are on the host.
template <class... Roles>
struct bulk_call
    : extension<never_waits<signature<takes::input, takes::input_along, takes::value, Roles...>>> {
  static void run(auto executor, auto& keys, auto& /*pointer*/, auto body, auto&... others) {
    auto n = keys.size();
    [[maybe_unused]] const auto limit_to = [&]<class Operand>(Operand& other) {
      if constexpr (sequence<Operand>) n = detail::within(executor, n, other.size());
    };
    (limit_to(others), ...);
    body(executor, n, keys.begin(), others...);
  }
};

/// The executor argument of a bulk call: either a stream from `dstl::on`, or the container's own
/// stream by default.
struct bulk_executor {
  bulk_executor(automatic_t /*tag*/) {}
  bulk_executor(const on_stream& where)
      : stream(where.stream), allocator(where.allocator), is_queued(true) {}

  stream_handle stream = default_stream();
  shared_source allocator;
  bool is_queued = false;
};

/// An allocator of device memory.
template <class Allocator>
concept allocates_on_device =
    requires { typename Allocator::value_type; } && is_device_allocator_v<Allocator>;

/// Returns the stream on which a container with this allocator does its own work.
template <class Allocator>
stream_handle stream_of([[maybe_unused]] const Allocator& allocator) {
  if constexpr (requires { allocator.stream(); }) {
    return allocator.stream();
  } else {
    return default_stream();
  }
}

/// Returns the executor for a container's kernels. Every member that needs a kernel goes through
/// this function, so that using one in a `.cpp` file produces a clear error.
template <class Container>
auto executor_for(stream_handle stream) {
  require_kernels<Container>();
  return std::conditional_t<can_run_on_device<Container>, device_executor, host_executor>{stream};
}

/// A `vector` whose allocator is a copy of another container's.
template <class T, class Allocator>
using vector_with = vector<T, typename std::allocator_traits<Allocator>::template rebind_alloc<T>>;

}  // namespace dstl::detail
