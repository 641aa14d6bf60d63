// The route by which host code runs an algorithm's body.
//
// The body normally gets the device's executor, so its primitives launch kernels. It gets the CPU's
// executor if the user passed `dstl::host` or `dstl::serial`, or if all the ranges are in host
// memory and `std::` has no such algorithm. Either way, the route copies in any range that the
// executor cannot reach, runs the body, copies the results back, and waits.
#pragma once

#include <dstl/dispatch/route/in_kernel.hpp>
#include <dstl/dispatch/staged_operand.hpp>
#include <dstl/memory/queued_work.hpp>

namespace dstl::detail {
inline namespace DSTL_PER_COMPILER {

/// The executor that moves data for a call, and that runs the call if it is for the device. All
/// that a public executor carries reaches the body through this one.
inline device_executor device_for(on_stream where) { return {where.stream, false}; }
template <executor Where>
device_executor device_for(Where /*where*/) {
  return {};
}

template <algorithm_definition Definition>
class launch_route {
 public:
  template <executor Where, class First, class... Others>
  static auto run(Where where, const First& first, const Others&... others) {
    constexpr space memory = space_of_call<First, Others...>;
    constexpr bool is_queued = std::is_same_v<Where, on_stream>;
    constexpr bool on_device = is_for_gpu<Where, memory>;
    using executor_type = std::conditional_t<on_device, device_executor, host_executor>;
    using call = call_traits<on_device ? side::kernel : side::maybe_host, First, Others...>;
    // A call that only reads has already waited for its result.
    constexpr bool waits = (on_device || memory == space::device) && may_write<First, Others...>;

    if constexpr (!on_device) refuse_device_lambdas<Where, First, Others...>();
    if constexpr (on_device && !can_run_on_device<Definition> && !Definition::only_copies) {
      require_kernels<Definition>();
    } else if constexpr (on_device && needs_marking<First, Others...>) {
      return refuse_plain_lambda<decltype(in_kernel_route<Definition>::template run<side::kernel>(
          serial_t{}, first, others...))>();
    } else {
      static_assert(!on_device || Definition::only_copies || !has_long_double<First, Others...>,
                    "dstl: a GPU has no long double; use double, or pass dstl::host first");
      const device_executor device = device_for(where);
      executor_type executor;
      if constexpr (on_device) executor = device;
      [[maybe_unused]] const std::conditional_t<is_queued, after_queueing<>, stream_handle> noted{
          device.stream};
      [[maybe_unused]] const std::conditional_t<on_device, device_work_scope, absent> scope{};

      // An output that overlaps an input is written to a buffer first.
      if constexpr (could_overlap<First, Others...> && !Definition::handles_overlap) {
        if (needs_buffer(on_device ? narrow_to_allocation : nullptr, first, others...)) {
          return run_and_wait<waits>(executor, operand_in<call, false>(executor, device, first),
                                     operand_in<call, true>(executor, device, others)...);
        }
      }
      return run_and_wait<waits>(executor, operand_in<call, false>(executor, device, first),
                                 operand_in<call, false>(executor, device, others)...);
    }
  }

 private:
  template <bool Waits, allocating Executor, class... Operands>
  static auto run_and_wait(Executor executor, Operands... operands) {
    const auto complete = [&] {
      (detail::commit(operands), ...);
      end_single_transfers();
      if (Waits && executor.may_wait) {
        wait(executor.stream);
        unsent_writes::note_written();
      }
      if (is_host_backend && executor.may_wait && runs_on_device<Executor>) throw_device_failure();
    };
    if constexpr (std::is_void_v<decltype(Definition::run(executor, operands...))>) {
      Definition::run(executor, operands...);
      complete();
    } else {
      auto result = Definition::run(executor, operands...);
      complete();
      return result;
    }
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail
