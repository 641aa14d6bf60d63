// Refuses a function that changes its own members, where each thread has a copy of it.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// An object's bytes, in words as large as its alignment, so that none is all padding.
template <class F>
struct state_of_function {
  using word = unsigned_of<(alignof(F) < 8 ? alignof(F) : 8)>;
  word words[sizeof(F) / sizeof(word)];

  DSTL_FN explicit state_of_function(F& function) {
#if !defined(__CUDACC__) && __has_builtin(__builtin_clear_padding)
    if constexpr (std::is_trivially_copyable_v<F>)
      __builtin_clear_padding(__builtin_addressof(function));
#endif
    memcpy(words, static_cast<const void*>(__builtin_addressof(function)), sizeof(F));
  }

  [[nodiscard]] DSTL_FN bool differs_from(const state_of_function& other) const {
    bool differs = false;
    DSTL_UNROLL
    for (std::size_t i = 0; i != sizeof(F) / sizeof(word); ++i)
      differs |= words[i] != other.words[i];
    return differs;
  }
};

/// Reports a function that changes its own members, which no other thread's copy would see. For one
/// that does not, the compiler removes the test.
template <class F, class Failures>
struct watched_function {
  using wrapped_function = F;
  F function;
  Failures failures;

  template <class... Args>
  DSTL_FN decltype(auto) operator()(Args&&... args) {
    // nvcc gives a lambda another type on the host, so only a statement may ask these.
    if constexpr (std::is_empty_v<F> || ((is_marked_lambda<F> || is_device_lambda<F>) &&
                                         std::is_invocable_v<const F&, Args...>)) {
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
      if (before.differs_from(state_of_function<F>(watched.function)))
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
