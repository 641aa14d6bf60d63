// Turns an algorithm's definition into the object that users call. A definition has
//
//   a base from dispatch/form.hpp, which lists its parameters;
//   `standard(...)`, for host iterators;
//   `run(executor, operands...)`, its one body. See dispatch/operand.hpp.
#pragma once

#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/dispatch/operand.hpp>
#include <dstl/execution/dispatch/standard.hpp>
#include <dstl/execution/executor.hpp>

#ifdef __CUDACC__
/// Never defined. A kernel that reaches it fails to link, and the error gives the cure.
extern "C" __device__ void dstl_pass_serial_to_use_this_kind_of_iterator_in_a_kernel();
#endif

namespace dstl::detail {

/// The executor of a call that names none.
struct by_traits {};

template <class... Arguments>
inline constexpr space space_of_call = common_space<typename Arguments::iterator...>;

template <class... Arguments>
inline constexpr bool may_write =
    ((is_sequence<Arguments::role> && !is_read_only<Arguments::role>) || ...);

template <class I>
concept usable_in_kernel = random_access<I> && has_value_type<I> && storable<value_of<I>>;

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
    constexpr bool is_team = std::is_same_v<Where, warp_t> || std::is_same_v<Where, block_t>;
    if constexpr (has_view || is_team) require_device_code();

    if constexpr (!is_well_formed<Arguments...>) {
      return;
    } else if constexpr (is_team) {
      return in_team(where, arguments...);
    } else if constexpr (std::is_same_v<Where, on_stream> || std::is_same_v<Where, host_t>) {
      return from_host(where, arguments...);
    } else if constexpr (has_view) {
      return call(thread_executor{}, operand_for<false>(arguments)...);
    } else {
      return on_either_side(where, arguments...);
    }
  }

  template <class Where, class... Arguments>
  static auto from_host([[maybe_unused]] Where where, const Arguments&... arguments) {
    constexpr space memory = space_of_call<Arguments...>;
    constexpr bool all_on_host = memory == space::raw || memory == space::host;
    if constexpr (std::is_same_v<Where, on_stream>) {
      static_assert(!all_on_host,
                    "dstl: dstl::on(stream) needs a device range, and a raw pointer means host "
                    "memory; wrap a pointer to device memory in dstl::device_ptr");
      if constexpr (!all_on_host)
        return on_device(device_executor{where.stream, false}, arguments...);
    } else if constexpr (all_on_host && Definition::is_standard) {
      (expect_host_argument(arguments), ...);
      using result = typename portable<decltype(run_standard<Definition>(arguments...))>::type;
      return static_cast<result>(run_standard<Definition>(arguments...));
    } else if constexpr (all_on_host || !std::is_same_v<Where, by_traits>) {
      constexpr bool copies_back = memory == space::device && may_write<Arguments...>;
      return finish<copies_back>(host_executor{},
                                 operand_in<space::raw>(device_executor{}, arguments)...);
    } else {
      return on_device(device_executor{}, arguments...);
    }
  }

 private:
  DSTL_EITHER_SIDE
  template <class Where, class... Arguments>
  DSTL_FN static auto on_either_side([[maybe_unused]] Where where,
                                     [[maybe_unused]] const Arguments&... arguments)
      -> decltype(from_host(where, arguments...)) {
    static_assert(sizeof(launcher<router, Where, Arguments...>) > 0);  // NOLINT(bugprone-sizeof-*)
#ifdef __CUDA_ARCH__
    constexpr bool is_explicit = std::is_same_v<Where, serial_t>;
    if constexpr ((usable_in_kernel<typename Arguments::iterator> && ...) &&
                  (is_explicit || !any_in<space::host, typename Arguments::iterator...>)) {
      constexpr bool may_be_host_only = is_explicit || space_of_call<Arguments...> == space::raw;
      return static_cast<decltype(from_host(where, arguments...))>(
          call(thread_executor{}, operand_for<may_be_host_only>(arguments)...));
    } else {
      dstl_pass_serial_to_use_this_kind_of_iterator_in_a_kernel();
      __builtin_unreachable();
    }
#else
    return from_host(where, arguments...);
#endif
  }

  /// The host back end has no teams: the one calling thread does all the work.
  DSTL_EITHER_SIDE
  template <class Where, class... Arguments>
  DSTL_FN static auto in_team(Where /*where*/, const Arguments&... arguments) {
#ifdef DSTL_HAS_KERNELS
    using executor = std::conditional_t<std::is_same_v<Where, warp_t>, warp_team, block_team>;
    executor::sync();  // What the threads wrote before the call is its input.
#else
    using executor = thread_executor;
#endif
    return call(executor{}, operand_for<false>(arguments)...);
  }

  template <class... Arguments>
  static auto on_device(device_executor device, const Arguments&... arguments) {
    constexpr bool has_pointer = !is_host_backend && (is_function_pointer<Arguments> || ...);
    static_assert(!has_pointer,
                  "dstl: a kernel cannot call the host's pointer to a function; wrap the call in a "
                  "DSTL_FN lambda");
    if constexpr (!can_run_on_device<Definition> && !Definition::only_copies) {
      require_kernels<Definition>();
    } else if constexpr (!has_pointer) {
      return finish<may_write<Arguments...>>(device,
                                             operand_in<space::device>(device, arguments)...);
    }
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
      (commit(operands), ...);
      if (Waits && executor.may_wait) wait(executor.stream);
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
    if constexpr (is_sequence<Argument::role>) expect_host_memory(argument.first);
  }
};

/// Whether `Args` spell one of the algorithm's forms.
template <class Definition, class... Args>
concept arguments_of =
    sizeof...(Args) > 0 && !std::is_void_v<typename Definition::template spelling_for<Args...>>;

/// Every algorithm is an object of this type: call it with an optional executor, then ranges or
/// iterators.
template <class Definition>
struct algorithm {
  DSTL_EITHER_SIDE
  template <class... Args>
    requires arguments_of<Definition, Args...>
  DSTL_FN auto operator()(Args&&... args) const {
    return start(by_traits{}, std::forward<Args>(args)...);
  }

  DSTL_EITHER_SIDE
  template <in_kernel_executor Where, class... Args>
    requires arguments_of<Definition, Args...>
  DSTL_FN auto operator()(Where where, Args&&... args) const {
    return start(where, std::forward<Args>(args)...);
  }

  template <host_side_executor Where, class... Args>
    requires arguments_of<Definition, Args...>
  auto operator()(Where where, Args&&... args) const {
    return start(where, std::forward<Args>(args)...);
  }

 private:
  DSTL_EITHER_SIDE
  template <class Where, class... Args>
  DSTL_FN static auto start(Where where, Args&&... args) {
    return binder<router<Definition>, Where>{where}.bind(
        typename Definition::template spelling_for<Args...>{}, std::forward<Args>(args)...,
        end_of_call{});
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail
