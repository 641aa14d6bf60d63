#pragma once

#include <dstl/execution/elementwise.hpp>
#include <dstl/memory/transfer.hpp>

namespace dstl::detail {

/// Copies `n` elements between any two iterators, as the user gave them, and returns the end of the
/// output. It takes a kernel only where one is needed or faster. The copy may still be running.
template <allocating Executor, class From, class To>
To copy_between(Executor device, From from, index n, To to) {
  constexpr bool on_device = !in_host_memory<From> && !in_host_memory<To>;
  if constexpr (on_device && can_run_on_device<From>) {
    copy_forward(device, n, unwrap(from), unwrap(to));
    return to + n;
  } else if constexpr (transferable<From, To>) {
    return transfer(from, n, to, device.stream);
  } else if constexpr (!can_run_on_device<From>) {
    require_kernels<From>();
    return to;
  } else if constexpr (in_host_memory<To>) {
    return transfer(scratch_copy(device, n, unwrap(from)).begin(), n, to, device.stream);
  } else {
    const auto between = scratch<value_of<To>>(device, n);
    transfer(from, n, between.begin(), device.stream);
    copy_apart(device, n, between.data(), unwrap(to));
    return to + n;
  }
}

}  // namespace dstl::detail
