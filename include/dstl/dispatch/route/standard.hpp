// The route for ranges in host memory. It calls the `std::` algorithm, and adds the checks of
// lengths and overlaps that the standard lacks.
#pragma once

#include <dstl/dispatch/overlap.hpp>
#include <dstl/dispatch/route/batched_output.hpp>
#include <dstl/dispatch/route/deferred_output.hpp>

/// In a definition, this says that calls on host iterators go to `std::name`.
#define DSTL_STANDARD(name)                        \
  template <class... Args>                         \
  static auto standard(Args&&... args) {           \
    return std::name(std::forward<Args>(args)...); \
  }

/// Like `DSTL_STANDARD`, for an algorithm that takes `(first, middle, last, ...)`.
#define DSTL_STANDARD_AROUND_MIDDLE(name)                                                 \
  template <class I, class... Args>                                                       \
  static auto standard(I first, I last, index middle, Args&&... args) {                   \
    return std::name(first, std::next(first, middle), last, std::forward<Args>(args)...); \
  }

namespace dstl::detail {

/// Returns a tuple of what the `std::` algorithm takes for an argument: two iterators, one
/// iterator, a value or nothing.
template <class Argument>
auto standard_parts(const Argument& argument) {
  if constexpr (Argument::role::is_whole) {
    return std::tie(argument.first, argument.last);
  } else if constexpr (Argument::role::is_sequence) {
    return std::tie(argument.first);
  } else if constexpr (requires { argument.value; }) {
    using given = decltype(Argument::value);
    return std::tuple<given>(static_cast<given>(argument.value));
  } else {
    return std::tuple();
  }
}

template <class Definition, class... Arguments>
auto call_standard(const Arguments&... arguments) {
  return std::apply(
      []<class... Parts>(Parts&&... parts) {
        return Definition::standard(std::forward<Parts>(parts)...);
      },
      std::tuple_cat(standard_parts(arguments)...));
}

/// Runs the algorithm into temporary vectors, checks that they fit, and moves them to the outputs.
template <class Result, class Definition, class... Arguments>
Result call_deferring(deferred<Arguments>... all) {
  [[maybe_unused]] const auto ends = call_standard<Definition>(all.argument()...);
  (all.require_room(), ...);
  auto written = std::tuple_cat(all.write()...);
  if constexpr (!requires { ends.second; }) {
    return std::get<0>(written);
  } else if constexpr (std::tuple_size_v<decltype(written)> == 2) {
    return std::make_from_tuple<Result>(written);
  } else if constexpr (std::is_same_v<decltype(ends.first), typename Result::first_type>) {
    return {ends.first, std::get<0>(written)};
  } else {
    return {std::get<0>(written), ends.second};
  }
}

/// Throws if the argument is too short for `n` elements. Returns true if it might be too short,
/// depending on the data.
template <class Argument>
bool may_be_too_short([[maybe_unused]] const Argument& argument, [[maybe_unused]] index n) {
  if constexpr (limited<Argument>) {
    if constexpr (Argument::role::may_stay_short) return n > argument.capacity;
    require_length(argument.capacity, n);
  }
  return false;
}

/// Returns whether the standard allows this overlap. The output of `std::copy` may start before its
/// input, and the output of `std::copy_backward` may end after it.
template <class In, class... Others>
bool copies_safely(const In& in, const Others&... others) {
  const auto& out = detail::nth<sizeof...(Others) - 1>(others...);
  using out_type = std::remove_cvref_t<decltype(out)>;
  [[maybe_unused]] const auto address_of = [](const auto& it) {
    return reinterpret_cast<std::uintptr_t>(std::to_address(it));
  };
  if constexpr (!array_iterator<typename In::iterator> ||
                !array_iterator<typename out_type::iterator>) {
    return false;
  } else if constexpr (plays<out_type, takes::output_end>) {
    return address_of(out.first) >= address_of(in.last);
  } else {
    return address_of(out.first) <= address_of(in.first);
  }
}

/// Checks the lengths and overlaps, and then calls the algorithm.
template <class Definition, class... Arguments>
auto check_and_call(const Arguments&... arguments) {
  using result = decltype(call_standard<Definition>(arguments...));
  constexpr bool can_defer = (collectable<Arguments> || ...);
  constexpr bool may_be_short = ((limited<Arguments> && Arguments::role::may_stay_short) || ...);
  [[maybe_unused]] bool must_defer = false;
  if constexpr ((limited<Arguments> || ...)) {
    static_assert(can_measure<Arguments...>,
                  "dstl: this input can be read only once, so it cannot be checked against a "
                  "range's length; pass an iterator in place of that range");
    const index most = (detail::elements_in(arguments) + ...);
    ((must_defer |= may_be_too_short(arguments, most)), ...);
  }
  if constexpr (could_overlap<Arguments...> && Definition::only_copies) {
    must_defer = needs_buffer(nullptr, arguments...) && !copies_safely(arguments...);
  } else if constexpr (could_overlap<Arguments...>) {
    must_defer |= needs_buffer(nullptr, arguments...);
  }
  if constexpr (can_defer && (may_be_short || could_overlap<Arguments...>)) {
    if (must_defer) return call_deferring<result, Definition, Arguments...>({arguments}...);
  }
  return call_standard<Definition>(arguments...);
}

template <class Result, class Definition, class... Arguments>
Result call_batching(batched<Arguments>&&... all) {
  const auto ends = check_and_call<Definition>(all.argument()...);
  (all.finish(), ...);
  return ends;
}

/// The type to return for the standard's result. A pair of pointers becomes a `dstl::pair`, which
/// the same call would return in a kernel.
template <class T>
struct portable : std::type_identity<T> {};
template <class A, class B>
struct portable<std::pair<A, B>>
    : std::conditional<any_in<space::host, A, B>, std::pair<A, B>, pair<A, B>> {};

template <algorithm_definition Definition>
struct standard_route {
  template <executor Where, class... Arguments>
  static auto run(Where /*where*/, const Arguments&... arguments) {
    refuse_device_lambdas<Where, Arguments...>();
    using result = decltype(call_standard<Definition>(arguments...));
    using returned = typename portable<result>::type;
    if constexpr ((appends_to_device<typename Arguments::iterator> || ...)) {
      return static_cast<returned>(call_batching<result, Definition, Arguments...>({arguments}...));
    } else {
      return static_cast<returned>(check_and_call<Definition>(arguments...));
    }
  }
};

}  // namespace dstl::detail
