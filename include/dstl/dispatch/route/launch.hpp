// The route by which host code runs an algorithm's body.
//
// The body normally gets the device's executor, so its primitives launch kernels. It gets the CPU's
// executor if the user passed `dstl::host` or `dstl::serial`, or if all the ranges are in host
// memory and `std::` has no such algorithm. Either way, the route copies in any range that the
// executor cannot reach, runs the body, copies the results back, and waits.
#pragma once

#include <dstl/dispatch/bounded_operand.hpp>
#include <dstl/dispatch/route/in_kernel.hpp>
#include <dstl/memory/queued_work.hpp>

namespace dstl::detail {

/// Sets what this thread knows about its running call, for the code far below that needs it.
class call_scope {
 public:
  call_scope(const char* name, const on_stream& where)
      : name_(running_call, name), source_(where.allocator.use()) {
    recording::require_stream(where.stream);
  }

 private:
  scoped_value<const char*> name_;
  scoped_value<scratch_source*> source_;
  size_cells cells_;
};

/// Returns text that contains the name of a type.
template <class Type>
const char* text_naming() {
  return __PRETTY_FUNCTION__;
}

/// Tells a graph that is being recorded that a call uses an argument's memory.
template <call_argument Argument>
void note_use([[maybe_unused]] const Argument& argument) {
  if constexpr ((is_source<Argument> || is_target<Argument>) && can_measure<Argument>) {
    const auto [first, n] = detail::reach_of(argument, 1);
    detail::for_each_footprint(first, n, [](const footprint& each) {
      if (each.begin != 0) recording::note_use({each.begin, each.begin + 1});
    });
  }
}

inline namespace DSTL_PER_COMPILER {

/// Returns the stream and the allocator of a call.
inline const on_stream& queue_of(const on_stream& where) { return where; }
template <executor Where>
on_stream queue_of(Where /*where*/) {
  return on(default_stream());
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
      const on_stream& queue = detail::queue_of(where);
      const call_scope running(text_naming<Definition>(), queue);
      if (is_queued && recording::current != nullptr) {
        detail::note_use(first);
        (detail::note_use(others), ...);
      }
      const device_executor device{queue.stream, !is_queued};
      executor_type executor;
      if constexpr (on_device) executor = device;
      [[maybe_unused]] const std::conditional_t<is_queued, after_queueing<>, stream_handle> noted{
          device.stream};
      [[maybe_unused]] const std::conditional_t<on_device, device_work_scope, absent> scope{};

      operand_maker<call, on_device, First, Others...> make;
      if constexpr (is_bounded<First> || (is_bounded<Others> || ...))
        make.may_grow = detail::may_grow_a_range(first, others...);

      // An output that overlaps an input is written to a buffer first.
      if constexpr (could_overlap<First, Others...> && !Definition::handles_overlap) {
        if (needs_buffer(on_device ? narrow_to_allocation : nullptr, first, others...)) {
          return run_and_wait<waits>(executor, make.template from<false>(executor, device, first),
                                     make.template from<true>(executor, device, others)...);
        }
      }
      return run_and_wait<waits>(executor, make.template from<false>(executor, device, first),
                                 make.template from<false>(executor, device, others)...);
    }
  }

 private:
  template <class Call, bool OnDevice, class... Arguments>
  struct operand_maker {
    bool may_grow = false;

    template <bool MayBuffer>
    auto from(auto executor, auto device, const auto& argument) const {
      if constexpr ((is_bounded<Arguments> || ...)) {
        constexpr bool keeps_sizes = OnDevice && keeps_sizes_on_device<Definition, Arguments...>;
        return detail::bounded_operand_in<keeps_sizes, Call, MayBuffer>(executor, device, argument,
                                                                        may_grow);
      } else {
        return detail::operand_in<Call, MayBuffer>(executor, device, argument);
      }
    }
  };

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
    using returned = decltype(Definition::run(executor, operands...));
    if constexpr (std::is_void_v<returned> || lacks_position<returned>) {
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
