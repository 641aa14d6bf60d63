// Detects a user's function that changes its own members during a parallel call. Each thread has
// its own copy of the function, so such changes would be lost.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// A snapshot of the bytes of a function object, to compare with the object after a call. Padding
/// needs care: it has no defined value, so the compiler may assume that two reads of it differ.
template <class F>
class state_of_function {
 public:
  /// Whether one of the object's words could consist entirely of padding.
  static constexpr bool may_have_gaps =
      !std::has_unique_object_representations_v<F> && (sizeof(F) == 1 || sizeof(F) != alignof(F));

  /// Takes the snapshot, after setting any padding in `function` to a fixed value.
  DSTL_FN explicit state_of_function(F& function) {
    void* const object = __builtin_addressof(function);
#if !defined(DSTL_CUDA_COMPILER) && __has_builtin(__builtin_clear_padding)
    if constexpr (std::is_trivially_copyable_v<F>)  // Valgrind reports uninitialised bytes.
      __builtin_clear_padding(__builtin_addressof(function));
#endif
    memcpy(words_, object, sizeof(F));
    if constexpr (may_have_gaps) {
      DSTL_UNROLL
      for (word& each : words_) each = detail::with_fixed_value(each);
      memcpy(object, words_, sizeof(F));
    }
  }

  [[nodiscard]] DSTL_FN bool differs_from(const F& function) const {
    word now[count];
    memcpy(now, static_cast<const void*>(__builtin_addressof(function)), sizeof(F));
    bool differs = false;
    DSTL_UNROLL
    for (std::size_t i = 0; i != count; ++i) differs |= words_[i] != now[i];
    return differs;
  }

 private:
  using word = unsigned_of<(alignof(F) < 8 ? alignof(F) : 8)>;
  static constexpr std::size_t count = sizeof(F) / sizeof(word);

  word words_[count];
};

/// A projection and its kin can be called as `const` even if their parts cannot. If they may have
/// padding, they are checked up to this size.
inline constexpr std::size_t largest_watched_parts = 128;

/// Whether to check calls of `F` for changes to its members. Fixing the value of padding forces the
/// members into registers. That is too costly for every `const` function, which can change only
/// `mutable` members.
template <class F, class... Args>
concept is_worth_watching =
    !std::is_empty_v<unchecked_t<F>> &&
    (!state_of_function<F>::may_have_gaps || !std::is_invocable_v<const F&, Args...> ||
     (has_parts<F> && sizeof(F) <= largest_watched_parts));

/// Calls `function`, and reports a failure if the call changed its members, because the copies in
/// other threads would not see the change. If the function changes nothing, the compiler removes
/// the check.
template <class F, class Failures>
struct watched_function {
  using wrapped_function = F;
  F function;
  Failures failures;

  template <class... Args>
  DSTL_FN decltype(auto) operator()(Args&&... args) {
    // nvcc gives a lambda a different type on the host, so this test must be made in a statement
    // and cannot affect a type or a signature.
    if constexpr (!is_worth_watching<F, Args...>) {
      return function(static_cast<Args&&>(args)...);
    } else {
      const comparison_at_exit check{*this, state_of_function<F>(function)};
      return function(static_cast<Args&&>(args)...);
    }
  }

 private:
  struct comparison_at_exit {
    watched_function& watched;
    state_of_function<F> before;

    DSTL_FN ~comparison_at_exit() {
      if (before.differs_from(watched.function))
        watched.failures.report(failure::function_changed_itself);
    }
  };
};

/// The wrapper must not make the host think that it knows a `__device__` lambda's result type.
template <class Fallback, class F, class Failures, class... Args>
struct visible_result<Fallback, watched_function<F, Failures>, Args...>
    : visible_result<Fallback, F, Args...> {};

/// Whether a single thread makes all the calls, in order. The host back end is excluded, so that it
/// rejects the same functions as a GPU would.
template <class Executor>
concept calls_in_order = one_thread<Executor> && !runs_on_device<Executor>;

/// Returns `f` wrapped in a `watched_function`. Returns `f` itself if one thread makes all the
/// calls, or if `f` is one of dstl's own function objects.
DSTL_EITHER_SIDE
template <class Executor, class F>
DSTL_FN auto watched([[maybe_unused]] Executor executor, const F& f) {
  if constexpr (calls_in_order<Executor> || instance_of<F, watched_function> ||
                std::is_base_of_v<library_function, unchecked_t<F>>) {
    return f;
  } else {
    return watched_function<F, decltype(failures_of(executor))>{f, failures_of(executor)};
  }
}

}  // namespace dstl::detail
