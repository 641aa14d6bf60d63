// Turns an algorithm's definition into the function object that users call.
//
// A call has two steps. First, `bind` matches what the user passed to the parameters in the
// definition's signature. Then `route` picks one of three routes, each a file in route/:
//
//   standard.hpp    calls the `std::` algorithm, for ranges in host memory
//   launch.hpp      runs the definition's body from host code, which launches kernels
//   in_kernel.hpp   runs the same body in the calling thread, warp or block
#pragma once

#include <dstl/dispatch/order.hpp>
#include <dstl/dispatch/outputs.hpp>
#include <dstl/dispatch/route/in_kernel.hpp>
#include <dstl/dispatch/route/launch.hpp>
#include <dstl/dispatch/route/standard.hpp>

namespace dstl::detail {

/// The argument for the parameter at position `Number`. The number keeps two arguments of one type
/// apart.
template <std::size_t Number, call_argument Argument>
struct numbered_argument {
  Argument argument;
};

/// All the arguments of a call, one for each parameter. `HasContainer` says that one of them came
/// from a container, so that the caller must be host code.
template <bool HasContainer, class... Numbered>
struct bound_call : Numbered... {};

/// A host function that a call takes as a value. Like a container, it shows that the caller is host
/// code.
template <class F>
struct host_callback : F {};

template <class T>
concept is_host_only = bounded_range<T> || instance_of<std::remove_cvref_t<T>, host_callback> ||
                       requires { typename std::remove_cvref_t<T>::allocator_type; };

/// Matches `args` to the parameters of the spelling that they fit.
DSTL_EITHER_SIDE
template <bool WithRanges, class... Roles, std::size_t... Numbers, class... Args>
DSTL_FN auto bind(spelling<WithRanges, Roles...> /*chosen*/,
                  std::index_sequence<Numbers...> /*each*/, Args&&... args) {
  using chosen = spelling<WithRanges, Roles...>;
  using all =
      type_list<decltype(argument_at<chosen, Roles, Numbers>(static_cast<Args&&>(args)...))...>;
  using call = bound_call<
      (is_host_only<Args> || ...),
      numbered_argument<Numbers, decltype(ordered_argument_at<all, chosen, Roles, Numbers>(
                                     static_cast<Args&&>(args)...))>...>;
  return call{{ordered_argument_at<all, chosen, Roles, Numbers>(static_cast<Args&&>(args)...)}...};
}

inline namespace DSTL_PER_COMPILER {

/// nvcc compiles a kernel only if device code also names the function that launches it, outside any
/// `#if`. This variable names that function.
template <class Route, class Where, class... Arguments>
inline constexpr auto launcher = &Route::template run<Where, Arguments...>;

/// Picks the route for a call, and takes it.
DSTL_EITHER_SIDE
template <algorithm_definition Definition, executor Where, bool HasContainer,
          std::size_t... Numbers, class... Arguments>
DSTL_FN auto route([[maybe_unused]] Where where,
                   const bound_call<HasContainer, numbered_argument<Numbers, Arguments>...>& call) {
#define DSTL_ARGUMENTS static_cast<const numbered_argument<Numbers, Arguments>&>(call).argument...
  constexpr space memory = space_of_call<Arguments...>;
  constexpr bool is_host_code = HasContainer || host_side_executor<Where>;
  if constexpr (memory == space::view && !names_team<Where>) require_device_code();

  if constexpr (!is_well_formed<Where, is_host_code, Arguments...>) {
    return nullptr;  // Returning `void` would give a second error wherever the result is used.
  } else if constexpr (names_team<Where> || (memory == space::view && in_kernel_executor<Where>)) {
    return in_kernel_route<Definition>::template run<side::kernel>(where, DSTL_ARGUMENTS);
  } else {
    // The types do not tell whether the caller is a kernel, so each side gets its own statements.
    using from_host = std::conditional_t<Definition::is_standard && is_host_memory<memory> &&
                                             !std::is_same_v<Where, on_stream>,
                                         standard_route<Definition>, launch_route<Definition>>;
    using result = decltype(from_host::run(where, DSTL_ARGUMENTS));
    // NOLINTNEXTLINE(bugprone-sizeof-*)
    static_assert(sizeof(launcher<from_host, Where, Arguments...>) > 0);
    DSTL_IF_IN_KERNEL(
        return (in_kernel_route<Definition>::template run_or_refuse<result, is_host_code>(
            where, DSTL_ARGUMENTS));)
    DSTL_ELSE_ON_HOST({
      detail::check_before<Definition, Where>(DSTL_ARGUMENTS);
      if constexpr (returns_two_ends<Arguments...> && !std::is_void_v<result>) {
        result ends = from_host::run(where, DSTL_ARGUMENTS);
        detail::check_written(ends, DSTL_ARGUMENTS);
        return ends;
      } else {
        return from_host::run(where, DSTL_ARGUMENTS);
      }
    })
  }
#undef DSTL_ARGUMENTS
}

/// Whether `Args` fit one of the algorithm's forms.
template <class Definition, class... Args>
concept arguments_of =
    sizeof...(Args) > 0 && !std::is_void_v<typename Definition::template spelling_for<Args...>>;

/// Whether no overload of the algorithm takes `Args`. Filters and sparse matrices have overloads of
/// their own.
template <class Definition, class... Args>
inline constexpr bool fit_nothing = true;
template <class Definition, class First, class... Args>
inline constexpr bool fit_nothing<Definition, First, Args...> =
    !is_filter<First> && !(executor<std::remove_cvref_t<First>> && (is_filter<Args> || ...)) &&
    !has_entries<First> && !(executor<std::remove_cvref_t<First>> && (has_entries<Args> || ...)) &&
    !arguments_of<Definition, First, Args...> &&
    !(executor<std::remove_cvref_t<First>> && arguments_of<Definition, Args...>);

/// Runs an algorithm on a filter. <dstl/ranges/filter.hpp> specialises this for the algorithms that
/// can do so.
template <class Definition>
struct on_filter {
  DSTL_FN static void run(const auto&... /*arguments*/) {
    static_assert(sizeof(Definition) == 0,
                  "dstl: this algorithm needs positions, which a filter lacks; store it first with "
                  "dstl::to<Container>()");
  }
};

/// Every algorithm is an object of this type. Call it with an optional executor, and then with
/// ranges or iterators.
template <class Definition>
struct algorithm {
  static_assert(algorithm_definition<Definition>);

  DSTL_EITHER_SIDE
  template <class... Args>
    requires arguments_of<Definition, Args...>
  DSTL_FN auto operator()(Args&&... args) const {
    using chosen = typename Definition::template spelling_for<Args...>;
    return detail::route<Definition>(
        automatic_t{},
        detail::bind(chosen{}, typename chosen::numbers{}, static_cast<Args&&>(args)...));
  }

  DSTL_EITHER_SIDE
  template <executor Where, class... Args>
    requires arguments_of<Definition, Args...>
  DSTL_FN auto operator()(Where where, Args&&... args) const {
    if constexpr (host_side_executor<Where>) require_host_code();
    using chosen = typename Definition::template spelling_for<Args...>;
    return detail::route<Definition>(
        where, detail::bind(chosen{}, typename chosen::numbers{}, static_cast<Args&&>(args)...));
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

  /// These arguments fit none of the algorithm's forms. An executor may come first, and two
  /// iterators may replace a range.
  template <class... Args, class Expected = typename Definition::shown>
    requires fit_nothing<Definition, Args...>
  DSTL_FN void operator()(Args&&... args) const = delete;
};

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl::detail
