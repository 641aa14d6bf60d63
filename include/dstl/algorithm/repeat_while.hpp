// `repeat_while`, a loop whose condition the device tests.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/execution/graph.hpp>

namespace dstl {
namespace detail {

struct is_not_empty {
  bounded_length length;

  DSTL_FN bool operator()() const {
    bool has_any = length.most > 0;
    for (int i = 0; i < length.count; ++i) has_any = has_any && *length.words[i] > 0;
    return has_any;
  }
};

template <class I>
struct is_not_zero {
  I element;

  DSTL_FN bool operator()() const {
    return static_cast<bool>(detail::widened(static_cast<value_of<I>>(*element)));
  }
};

/// Returns the function that tells on the device whether a loop's condition holds.
template <class R>
auto test_of(R& condition) {
  if constexpr (bounded_range<R>) {
    return is_not_empty{condition.bounded_size()};
  } else {
    const index n = detail::length(begin_of(condition), end_of(condition));
    if (n != 1)
      fail<std::invalid_argument>(
          "dstl: a loop's condition must have one element, but this has %lld", n);
    auto element = detail::unwrap(begin_of(condition));
    return is_not_zero<decltype(element)>{element};
  }
}

struct loop_state {
  unsigned rounds;
  bool goes_on;
};

/// Decides whether a loop runs another round. After a failure, the condition might never become
/// false, so the loop ends too. Looking for one reads host memory, which is slow, so most rounds do
/// not.
template <class Holds>
struct decide_round {
  static constexpr unsigned rounds_per_look = 16;

  Holds holds;
  bool is_first;
  loop_state* state;
  loop_handle loop;
  deferred_failures failures;

  DSTL_FN void operator()(index /*only*/) const {
    const unsigned rounds = is_first ? 1 : state->rounds + 1;
    const bool goes_on =
        holds() && (rounds % rounds_per_look != 0 || failures.record->what == failure::none);
    *state = {rounds, goes_on};
    loop.set(goes_on);
  }
};

/// A bounded vector, or another range in device memory.
template <class R>
concept loop_condition = any_range<R> && space_of<iterator_of<R>> == space::device;

inline namespace DSTL_PER_COMPILER {

struct repeat_while_function {
  template <loop_condition R, std::invocable<const stream&> F>
  void operator()(const on_stream& where, R&& condition, F&& f) const {
    recording::require_stream(where.stream);
    if (is_capturing(where.stream)) return record(where.stream, detail::test_of(condition), f);
    alone(condition, f).launch(where);
  }
  template <loop_condition R, std::invocable<const stream&> F>
  void operator()(automatic_t /*where*/, R&& condition, F&& f) const {
    recording::require_stream(default_stream());
    alone(condition, f).launch();
  }
  template <loop_condition R, std::invocable<const stream&> F>
  void operator()(R&& condition, F&& f) const {
    (*this)(automatic_t{}, condition, f);
  }

 private:
  template <class R, class F>
  static graph alone(R& condition, F& f) {
    return graph([&](const stream& own) { record(own, detail::test_of(condition), f); });
  }

  template <class Holds, class F, class Device = device_executor>
  static void record(stream_handle outer, const Holds& holds, F& f) {
    require_kernels<F>();
    recorded_uses unwatched;  // For a loop in a capture that the user began.
    recorded_uses& uses = recording::current == nullptr ? unwatched : recording::current->used();
    uses.has_loop = true;
    const auto state = scratch_in<loop_state, space::device>(1, outer);
    const stream body(non_blocking_stream);
    const auto test = [&](stream_handle on, loop_handle loop) {
      const recording scope(on, recording::root_of(outer), uses);
      detail::for_each_index(Device{on, false}, 1,
                             decide_round<Holds>{holds, on == outer, state.data(), loop,
                                                 deferred_failures::of_this_thread()});
    };
    detail::capture_loop(outer, body, &state.data()->goes_on, test, [&] {
      const recording scope(body.get(), recording::root_of(outer), uses);
      f(body);
      scope.require_unchanged_containers();
    });
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `repeat_while([executor,] condition, f)`
///
/// Repeats the work that `f(stream)` queues for as long as `condition` holds. The condition is a
/// bounded vector, which holds unless it is empty, or a device range of one element, which holds
/// unless it is zero. The device tests it before each round. `f` is called only once, to record the
/// work as for a `graph`.
///
/// @snippet doc/graphs.cu repeat_while
inline constexpr detail::repeat_while_function repeat_while{};

}  // namespace dstl
