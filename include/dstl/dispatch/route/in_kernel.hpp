// The route for a call inside a kernel. The calling thread, warp or block runs the algorithm's body
// on the ranges where they are, with no copies and no scratch memory.
#pragma once

#include <dstl/dispatch/operand.hpp>
#include <dstl/dispatch/overlap.hpp>
#include <dstl/dispatch/where.hpp>
#include <dstl/memory/rectangles.hpp>
#include <dstl/primitive/collective.hpp>
#include <dstl/simt/refuse.hpp>

#ifdef DSTL_CUDA_COMPILER
/// This function is never defined. A kernel that reaches it fails to link, and the function's name
/// in the linker's error tells the user what to do.
extern "C" __device__ void dstl_pass_serial_to_use_this_kind_of_iterator_in_a_kernel();
#endif

namespace dstl::detail {

template <class I>
concept usable_in_kernel = random_access<I> && has_value_type<I> && storable<value_of<I>>;

/// Stops the kernel if each thread of a team passes its own local array. A team divides one range
/// among its threads, so that is always a mistake.
DSTL_EITHER_SIDE
template <class Team, call_argument Argument>
DSTL_FN void require_shared_by([[maybe_unused]] Team team,
                               [[maybe_unused]] const Argument& argument) {
  using iterator = unwrapped_t<typename Argument::iterator>;
  if constexpr (Argument::role::is_whole && std::is_pointer_v<iterator>) {
    detail::require_same_array(team, detail::unwrap(argument.first));
  } else if constexpr (Argument::role::is_whole && addressable<iterator>) {
    detail::require_same_array(team, detail::unwrap(argument.first).origin());
  }
}

inline namespace DSTL_PER_COMPILER {

template <algorithm_definition Definition>
class in_kernel_route {
 public:
  DSTL_EITHER_SIDE
  template <side Side, in_kernel_executor Where, class... Arguments>
  DSTL_FN static auto run([[maybe_unused]] Where where, const Arguments&... arguments) {
    const auto threads = detail::team_for(where);
    if constexpr (names_team<Where>) {
      detail::gather_team(threads);
      (detail::require_shared_by(threads, arguments), ...);
    }
    constexpr bool is_copy = Definition::only_copies;
    if constexpr (could_overlap<Arguments...> && (!Definition::handles_overlap || is_copy))
      refuse_overlaps<one_thread<decltype(threads)> || is_copy, is_copy>(arguments...);
    return run_body(threads,
                    detail::operand_for<call_traits<Side, Arguments...>>(threads, arguments)...);
  }

  /// Runs a call whose types would suit host code too, and returns the `Result` that it would
  /// return there. If the arguments cannot work in a kernel, the kernel fails to build.
  DSTL_EITHER_SIDE
  template <class Result, bool IsHostCode, executor Where, class... Arguments>
  DSTL_FN static Result run_or_refuse([[maybe_unused]] Where where,
                                      [[maybe_unused]] const Arguments&... arguments) {
    constexpr bool is_serial = std::is_same_v<Where, serial_t>;
    if constexpr (host_side_executor<Where>) {
      __builtin_unreachable();  // `require_host_code` has refused the call.
    } else if constexpr (IsHostCode) {
      refuse_container();
    } else if constexpr ((usable_in_kernel<typename Arguments::iterator> && ...) &&
                         (is_serial || !any_in<space::host, typename Arguments::iterator...>)) {
      constexpr bool may_stay_on_host = is_serial || space_of_call<Arguments...> == space::raw;
      return static_cast<Result>(
          run<(may_stay_on_host ? side::maybe_host : side::kernel)>(where, arguments...));
    } else {
      DSTL_IF_IN_KERNEL(dstl_pass_serial_to_use_this_kind_of_iterator_in_a_kernel();)
      __builtin_unreachable();
    }
  }

 private:
  /// Gives the operands names, because a body takes them by reference.
  DSTL_EITHER_SIDE
  template <class Executor, class... Operands>
  DSTL_FN static auto run_body(Executor executor, Operands... operands) {
    return Definition::run(executor, operands...);
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail
