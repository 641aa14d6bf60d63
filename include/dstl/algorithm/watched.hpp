// Refuses a function that changes its own members, where each thread has a copy of it.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// An object's bytes. Its padding has no value, so a compiler may take two reads of it to differ.
template <class F>
class state_of_function {
 public:
  /// Whether a word could be all padding.
  static constexpr bool may_have_gaps =
      !std::has_unique_object_representations_v<F> && (sizeof(F) == 1 || sizeof(F) != alignof(F));

  /// It first gives any padding a value.
  DSTL_FN explicit state_of_function(F& function) {
    void* const object = __builtin_addressof(function);
#if !defined(__CUDACC__) && __has_builtin(__builtin_clear_padding)
    if constexpr (std::is_trivially_copyable_v<F>)  // Valgrind must not see unset bytes.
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

/// Giving padding a value keeps the members in registers. That is too slow for a large function, or
/// for every `const` one, which can change only a `mutable` member.
template <class F, class... Args>
concept is_worth_watching =
    !std::is_empty_v<unchecked_t<F>> &&
    (!state_of_function<F>::may_have_gaps ||
     (sizeof(F) <= 128 && (has_parts<F> || !std::is_invocable_v<const F&, Args...>)));

/// Reports a function that changes its own members, which no other thread's copy would see. For one
/// that does not, the compiler removes the test.
template <class F, class Failures>
struct watched_function {
  using wrapped_function = F;
  F function;
  Failures failures;

  template <class... Args>
  DSTL_FN decltype(auto) operator()(Args&&... args) {
    // nvcc gives a lambda another type on the host, so only a statement may ask this.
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

/// Whether one thread makes all the calls, in order. The host back end does not count as one
/// thread, so that it refuses what a GPU would.
template <class Executor>
concept calls_in_order = one_thread<Executor> && !runs_on_device<Executor>;

/// `f`, for an executor to call.
DSTL_EITHER_SIDE
template <class Executor, class F>
DSTL_FN auto watched([[maybe_unused]] Executor executor, const F& f) {
  if constexpr (calls_in_order<Executor> || std::is_base_of_v<library_function, unchecked_t<F>>) {
    return f;
  } else {
    return watched_function<F, decltype(failures_of(executor))>{f, failures_of(executor)};
  }
}

}  // namespace dstl::detail
