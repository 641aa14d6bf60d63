// Translates the executors that users pass into what they mean for a call.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/iterator/range.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/execution/team.hpp>
#endif

namespace dstl::detail {

/// Whether the types alone say that a call is made in a kernel.
template <class Where, class... Ranges>
concept is_kernel_call = names_team<Where> || any_in<space::view, iterator_of<Ranges>...>;

/// An executor that makes a call from host code run on the CPU, even for device ranges.
template <class Where>
concept names_cpu = std::same_as<Where, host_t> || std::same_as<Where, serial_t>;

inline namespace DSTL_PER_COMPILER {

/// Returns the internal executor for the threads that share a call. The host back end has no teams,
/// so there the caller does all the work.
DSTL_EITHER_SIDE
template <executor Where>
DSTL_FN auto team_for(Where /*where*/) {
  static_assert(in_kernel_executor<Where>,
                "dstl: dstl::host and dstl::on name no team; pass serial, a warp or a block");
  DSTL_IF_IN_KERNEL()
  DSTL_ELSE_ON_HOST(if (names_team<Where> && !is_host_backend) fail<std::logic_error>(
                        "dstl: a warp or a block can make a call only inside a kernel");)
#ifdef DSTL_HAS_KERNELS
  if constexpr (names_team<Where>) {
    using named = decltype(detail::team_named(Where{}));
    named::require_size();
    return named{};
  } else
#endif
    return thread_executor{};
}

}  // namespace DSTL_PER_COMPILER

/// Waits for the stream, before work that cannot be queued on it. Returns the executor to use for
/// that work.
template <executor Where>
auto unqueued(Where where) {
  if constexpr (std::is_same_v<Where, on_stream>) {
    wait(where.stream);
    return automatic_t{};
  } else {
    return where;
  }
}

}  // namespace dstl::detail
