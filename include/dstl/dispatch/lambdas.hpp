// Refuses, under nvcc, a lambda that cannot run where a call would run it: a `__device__` lambda on
// the host, or an unmarked lambda in a kernel that the host launches.
//
// The types of a call do not always tell whether host code or a kernel makes it. If they do, a
// `static_assert` reports the mistake. If not, the host's side of the call uses a function with the
// `error` attribute, and the host compiler reports it only if it generates that code.
#pragma once

#include <dstl/dispatch/argument.hpp>
#include <dstl/execution/executor.hpp>

#define DSTL_NO_DEVICE_LAMBDA \
  "dstl: this call runs on the host, which cannot call a __device__ lambda; mark it DSTL_FN"
#define DSTL_NO_PLAIN_LAMBDA                                                                  \
  "dstl: a kernel cannot call a plain lambda; write [=] DSTL_FN(...) {...} and compile with " \
  "--extended-lambda, or pass dstl::host first"

namespace dstl::detail {

/// Whether `T` is a lambda. C++ has no trait for this, so it looks at the type's name. nvcc spells
/// that `lambda [](int)->bool`, g++ `f()::<lambda(int)>`, and clang `(lambda at file:1:2)`.
template <class T>
DSTL_FN constexpr bool is_named_as_lambda() {
  const char* name = __PRETTY_FUNCTION__;
  const auto starts_with = [](const char* text, const char* prefix) {
    while (*prefix != 0 && *text == *prefix) ++text, ++prefix;
    return *prefix == 0;
  };
  while (!starts_with(name, "T = ")) ++name;
  name += 4;
  if (starts_with(name, "lambda [") || starts_with(name, "(lambda at ")) return true;
  // Find the `<` that matches the name's last `>`.
  const char* last = name + 1;
  while (last[1] != 0) ++last;
  if (*--last != '>') return false;
  for (int depth = 1; depth > 0 && last > name;) {
    --last;
    depth += (*last == '>' ? 1 : 0) - (*last == '<' ? 1 : 0);
  }
  return starts_with(last, "<lambda(");
}

/// A lambda with neither `DSTL_FN` nor `__device__`. Only nvcc tells these apart.
template <class T>
concept is_plain_lambda =
#ifdef __NVCC__
    std::is_class_v<T> && !is_device_lambda<T> && !is_marked_lambda<T> && is_named_as_lambda<T>();
#else
    false;
#endif

enum class lambda_kind : bool { plain, device };

/// Whether `T` is a lambda of that kind, or holds one as an iterator or a projection may.
template <lambda_kind Kind, class T>
inline constexpr bool has_lambda =
    Kind == lambda_kind::device ? is_device_lambda<T> : is_plain_lambda<T>;
template <lambda_kind Kind, template <class...> class Whole, class... Parts>
inline constexpr bool has_lambda<Kind, Whole<Parts...>> =
    is_device_lambda<Whole<Parts...>> ? Kind == lambda_kind::device
                                      : !is_marked_lambda<Whole<Parts...>> &&
                                            (has_lambda<Kind, std::remove_cvref_t<Parts>> || ...);

/// Whether an argument has a lambda of that kind which would run on the wrong side. The lambdas of
/// an iterator run where its elements are.
template <lambda_kind Kind, class Argument>
inline constexpr bool runs_lambda = false;
template <lambda_kind Kind, class Role, class T>
  requires Role::is_callable
inline constexpr bool runs_lambda<Kind, plain_argument<Role, T>> =
    has_lambda<Kind, std::remove_cvref_t<T>>;
template <lambda_kind Kind, class Argument>
  requires(Argument::role::is_sequence &&
           in_host_memory<typename Argument::iterator> == (Kind == lambda_kind::device))
inline constexpr bool runs_lambda<Kind, Argument> = has_lambda<Kind, typename Argument::iterator>;

template <class... Arguments>
inline constexpr bool needs_marking = (runs_lambda<lambda_kind::plain, Arguments> || ...);

#ifdef __NVCC__
[[gnu::error(DSTL_NO_DEVICE_LAMBDA)]] void host_calls_device_lambda();
#endif

/// Refuses a launch with a plain lambda. It is declared to return what the call would.
template <class Result>
#ifdef __NVCC__
[[gnu::error(DSTL_NO_PLAIN_LAMBDA)]]
#endif
Result refuse_plain_lambda();

/// Refuses a `__device__` lambda in a call that runs on the host, where nvcc replaces the lambda
/// with a stub. The result type is deduced so that this error comes before the standard library's.
template <class Where, class... Arguments>
auto refuse_device_lambdas() {
#ifdef __NVCC__
  if constexpr ((runs_lambda<lambda_kind::device, Arguments> || ...)) {
    static_assert(
        !std::is_same_v<Where, host_t> && (std::is_same_v<Where, serial_t> ||
                                           !any_in<space::host, typename Arguments::iterator...>),
        DSTL_NO_DEVICE_LAMBDA);
    host_calls_device_lambda();
  }
#endif
}

}  // namespace dstl::detail
