// Turns an algorithm's definition into the object that users call. A definition has
//
//   a base from signature.hpp, which lists the roles of its parameters;
//   `standard(...)`, for host iterators;
//   `run(executor, operands...)`, its one body.
//
// A call takes four steps: match the arguments to the roles (signature.hpp, argument.hpp); stage
// what is in the wrong memory (operand.hpp) or overlaps an input (overlap.hpp); run the body; and
// wait.
#pragma once

#include <dstl/dispatch/operand.hpp>
#include <dstl/dispatch/order.hpp>
#include <dstl/dispatch/outputs.hpp>
#include <dstl/dispatch/standard.hpp>
#include <dstl/dispatch/where.hpp>
#include <dstl/primitive/collective.hpp>

#ifdef __CUDACC__
/// Never defined. A kernel that reaches it fails to link, and the error gives the cure.
extern "C" __device__ void dstl_pass_serial_to_use_this_kind_of_iterator_in_a_kernel();
#endif

namespace dstl::detail {

template <class... Arguments>
inline constexpr space space_of_call = common_space<typename Arguments::iterator...>;

template <class... Arguments>
inline constexpr bool may_write = (Arguments::role::may_be_written || ...);

template <class I>
concept usable_in_kernel = random_access<I> && has_value_type<I> && storable<value_of<I>>;

/// A team shares the work on a range, so a range that each thread has to itself is a mistake.
DSTL_EITHER_SIDE
template <class Team, class Argument>
DSTL_FN void require_shared_by([[maybe_unused]] Team team,
                               [[maybe_unused]] const Argument& argument) {
  using iterator = unwrapped_t<typename Argument::iterator>;
  if constexpr (Argument::role::is_whole && std::is_pointer_v<iterator>) {
    detail::require_same_array(team, detail::unwrap(argument.first));
  } else if constexpr (Argument::role::is_whole && addressable<iterator>) {
    detail::require_same_array(team, detail::unwrap(argument.first).origin());
  }
}

/// A result that has the same type in a kernel.
template <class T>
struct portable {
  using type = T;
};
template <class A, class B>
struct portable<std::pair<A, B>> {
  using type = std::conditional_t<any_in<space::host, A, B>, std::pair<A, B>, pair<A, B>>;
};

inline namespace DSTL_PER_COMPILER {

/// nvcc compiles a kernel only if device code names its launcher too, outside any `#if`.
template <class Router, class Where, class... Arguments>
inline constexpr auto launcher = &Router::template from_host<Where, Arguments...>;

template <class Definition>
class router {
 public:
  DSTL_EITHER_SIDE
  template <class Where, class... Arguments>
  DSTL_FN static auto route([[maybe_unused]] Where where, const Arguments&... arguments) {
    constexpr bool has_view = space_of_call<Arguments...> == space::view;

    if constexpr (has_view && !names_team<Where>) require_device_code();

    if constexpr (!is_well_formed<Arguments...>) {
      return;
    } else if constexpr (names_team<Where>) {
      return in_team(where, arguments...);
    } else if constexpr (std::is_same_v<Where, on_stream> || std::is_same_v<Where, host_t>) {
      return from_host(where, arguments...);
    } else if constexpr (has_view) {
      return in_kernel<side::kernel>(thread_executor{}, arguments...);
    } else {
      return on_either_side(where, arguments...);
    }
  }

  template <class Where, class... Arguments>
  static auto from_host(Where where, const Arguments&... arguments) {
    // On the host back end, `serial` may stand in what would be a kernel.
    if (!is_host_backend || !std::is_same_v<Where, serial_t>)
      (expect_host_argument(arguments), ...);
    detail::check_outputs<Definition>(arguments...);
    if constexpr ((int{Arguments::role::must_be_writable} + ...) == 2 &&
                  (Arguments::role::may_stay_short || ...)) {
      auto ends = on_its_side(where, arguments...);
      detail::check_written(ends, arguments...);
      return ends;
    } else {
      return on_its_side(where, arguments...);
    }
  }

 private:
  template <class Where, class... Arguments>
  static auto on_its_side([[maybe_unused]] Where where, const Arguments&... arguments) {
    constexpr space memory = space_of_call<Arguments...>;
    constexpr bool all_on_host = memory == space::raw || memory == space::host;
    if constexpr (std::is_same_v<Where, on_stream>) {
      static_assert(!all_on_host,
                    "dstl: dstl::on(stream) needs a device range, and a raw pointer means host "
                    "memory; wrap a pointer to device memory in dstl::device_ptr");

      if constexpr (!all_on_host)
        return on_device(device_executor{where.stream, false}, arguments...);
    } else if constexpr (all_on_host && Definition::is_standard) {
      refuse_device_lambdas<Where, Arguments...>();
      using result = typename portable<decltype(run_standard<Definition>(arguments...))>::type;
      return static_cast<result>(run_standard<Definition>(arguments...));
    } else if constexpr (all_on_host || !std::is_same_v<Where, automatic_t>) {
      refuse_device_lambdas<Where, Arguments...>();
      constexpr bool copies_back = memory == space::device && may_write<Arguments...>;
      return stage<copies_back>(host_executor{}, device_executor{}, arguments...);
    } else {
      return on_device(device_executor{}, arguments...);
    }
  }

  DSTL_EITHER_SIDE
  template <class Where, class... Arguments>
  DSTL_FN static auto on_either_side([[maybe_unused]] Where where,
                                     [[maybe_unused]] const Arguments&... arguments)
      -> decltype(from_host(where, arguments...)) {
    static_assert(sizeof(launcher<router, Where, Arguments...>) > 0);  // NOLINT(bugprone-sizeof-*)
    DSTL_IF_IN_KERNEL({
      constexpr bool is_explicit = std::is_same_v<Where, serial_t>;
      if constexpr ((usable_in_kernel<typename Arguments::iterator> && ...) &&
                    (is_explicit || !any_in<space::host, typename Arguments::iterator...>)) {
        constexpr bool may_be_host_only = is_explicit || space_of_call<Arguments...> == space::raw;
        return static_cast<decltype(from_host(where, arguments...))>(
            in_kernel<may_be_host_only ? side::maybe_host : side::kernel>(thread_executor{},
                                                                          arguments...));
      } else {
        dstl_pass_serial_to_use_this_kind_of_iterator_in_a_kernel();
        __builtin_unreachable();
      }
    })
    DSTL_ELSE_ON_HOST(return from_host(where, arguments...);)
  }

  DSTL_EITHER_SIDE
  template <class Where, class... Arguments>
  DSTL_FN static auto in_team(Where where, const Arguments&... arguments) {
    const auto executor = detail::team_for(where);
    detail::gather_team(executor);
    (detail::require_shared_by(executor, arguments), ...);
    return in_kernel<side::kernel>(executor, arguments...);
  }

  template <class... Arguments>
  static auto on_device(device_executor device, const Arguments&... arguments) {
    constexpr bool has_pointer = !is_host_backend && (is_function_pointer<Arguments> || ...);
    static_assert(!has_pointer,
                  "dstl: a kernel cannot call the host's pointer to a function; wrap the call in a "
                  "DSTL_FN lambda");
    static_assert(is_host_backend || Definition::only_copies ||
                      !(std::is_same_v<typename given_type<Arguments>::type, long double> || ...),
                  "dstl: a GPU has no long double; use double, or pass dstl::host first");
    if constexpr (!can_run_on_device<Definition> && !Definition::only_copies) {
      require_kernels<Definition>();
    } else if constexpr (!has_pointer) {
      [[maybe_unused]] const device_work_scope scope;
      return stage<may_write<Arguments...>>(device, device, arguments...);
    }
  }

  DSTL_EITHER_SIDE
  template <side Side, class Executor, class... Arguments>
  DSTL_FN static auto in_kernel(Executor executor, const Arguments&... arguments) {
    if constexpr (could_overlap<Arguments...> &&
                  (!Definition::handles_overlap || Definition::only_copies)) {
      constexpr bool is_copy = Definition::only_copies;
      refuse_overlaps<one_thread<Executor> || is_copy, is_copy>(arguments...);
    }
    return call(executor, detail::operand_for<call_traits<Side, Arguments...>>(arguments)...);
  }

  /// Brings the arguments to the executor's memory, with `device` to copy them.
  template <bool Waits, class Executor, class First, class... Others>
  static auto stage(Executor executor, device_executor device, const First& first,
                    const Others&... others) {
    constexpr space memory = Executor::memory_space;
    using call =
        call_traits<memory == space::raw ? side::maybe_host : side::kernel, First, Others...>;
    if constexpr (could_overlap<First, Others...> && !Definition::handles_overlap) {
      if (needs_buffer(memory == space::device ? narrow_to_allocation : nullptr, first,
                       others...)) {
        return finish<Waits>(executor, operand_in<call, memory, false>(device, first),
                             operand_in<call, memory, true>(device, others)...);
      }
    }
    return finish<Waits>(executor, operand_in<call, memory, false>(device, first),
                         operand_in<call, memory, false>(device, others)...);
  }

  DSTL_EITHER_SIDE
  template <class Executor, class... Operands>
  DSTL_FN static auto call(Executor executor, Operands... operands) {
    return Definition::run(executor, operands...);
  }

  /// Runs the body, copies staged ranges back, and waits. A call that only reads has waited
  /// already.
  template <bool Waits, class Executor, class... Operands>
  static auto finish(Executor executor, Operands... operands) {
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

  template <class Argument>
  static void expect_host_argument([[maybe_unused]] const Argument& argument) {
    if constexpr (Argument::role::is_sequence) expect_host_memory(argument.first);
  }
};

/// Whether `Args` spell one of the algorithm's forms.
template <class Definition, class... Args>
concept arguments_of =
    sizeof...(Args) > 0 && !std::is_void_v<typename Definition::template spelling_for<Args...>>;

template <class Definition, class... Args>
inline constexpr bool fit_nothing = true;
template <class Definition, class First, class... Args>
inline constexpr bool fit_nothing<Definition, First, Args...> =
    !is_filter<First> && !(executor<std::remove_cvref_t<First>> && (is_filter<Args> || ...)) &&
    !has_entries<First> && !(executor<std::remove_cvref_t<First>> && (has_entries<Args> || ...)) &&
    !arguments_of<Definition, First, Args...> &&
    !(executor<std::remove_cvref_t<First>> && arguments_of<Definition, Args...>);

/// How an algorithm reads a filter. <dstl/ranges/filter.hpp> has those that can.
template <class Definition>
struct on_filter {
  DSTL_FN static void run(const auto&... /*arguments*/) {
    static_assert(sizeof(Definition) == 0,
                  "dstl: this algorithm needs positions, which a filter lacks; store it first with "
                  "dstl::to<Container>()");
  }
};

/// Every algorithm is an object of this type: call it with an optional executor, then ranges or
/// iterators.
template <class Definition>
struct algorithm {
  DSTL_EITHER_SIDE
  template <class... Args>
    requires arguments_of<Definition, Args...>
  DSTL_FN auto operator()(Args&&... args) const {
    return start(automatic_t{}, std::forward<Args>(args)...);
  }

  DSTL_EITHER_SIDE
  template <in_kernel_executor Where, class... Args>
    requires arguments_of<Definition, Args...>
  DSTL_FN auto operator()(Where where, Args&&... args) const {
    return start(where, std::forward<Args>(args)...);
  }

  DSTL_EITHER_SIDE
  template <host_side_executor Where, class... Args>
    requires arguments_of<Definition, Args...>
  DSTL_FN auto operator()(Where where, Args&&... args) const {
    require_host_code();
    if constexpr (std::is_same_v<Where, on_stream>) {
      return queue(where, std::forward<Args>(args)...);
    } else {
      return start(where, std::forward<Args>(args)...);
    }
  }

  DSTL_EITHER_SIDE
  template <executor Where, is_filter Filter, class... Args>
  DSTL_FN auto operator()(Where where, Filter&& filter, Args&&... args) const {
    return on_filter<Definition>::run(where, filter, std::forward<Args>(args)...);
  }
  DSTL_EITHER_SIDE
  template <is_filter Filter, class... Args>
  DSTL_FN auto operator()(Filter&& filter, Args&&... args) const {
    return on_filter<Definition>::run(automatic_t{}, filter, std::forward<Args>(args)...);
  }

  /// These arguments fit none of the forms. An executor may come first, and a range may be two
  /// iterators.
  template <class... Args, class Expected = typename Definition::shown>
    requires fit_nothing<Definition, Args...>
  DSTL_FN void operator()(Args&&... args) const = delete;

 private:
  template <class... Args>
  static auto queue(on_stream where, Args&&... args) {
    const after_queueing guard(where.stream);
    return start(where, std::forward<Args>(args)...);
  }

  DSTL_EITHER_SIDE
  template <class Where, class... Args>
  DSTL_FN static auto start(Where where, Args&&... args) {
    using chosen = typename Definition::template spelling_for<Args...>;
    return bind(chosen{}, typename chosen::numbers{}, where, static_cast<Args&&>(args)...);
  }

  DSTL_EITHER_SIDE
  template <bool WithRanges, class... Roles, std::size_t... Numbers, class Where, class... Args>
  DSTL_FN static auto bind(spelling<WithRanges, Roles...> /*chosen*/,
                           std::index_sequence<Numbers...> /*each*/, Where where, Args&&... args) {
    using chosen = spelling<WithRanges, Roles...>;
    return route_in_order(where, argument_at<chosen, Roles, chosen::position_of(Numbers)>(
                                     static_cast<Args&&>(args)...)...);
  }

  DSTL_EITHER_SIDE
  template <class Where, class... Arguments>
  DSTL_FN static auto route_in_order(Where where, const Arguments&... arguments) {
    if constexpr (((Arguments::role::orders != nans_in::nothing) || ...)) {
      return router<Definition>::route(where, detail::in_total_order<Arguments...>(arguments)...);
    } else {
      return router<Definition>::route(where, arguments...);
    }
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail
