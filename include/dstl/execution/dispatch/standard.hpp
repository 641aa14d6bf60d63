// The route for host iterators: the `std::` algorithm, after the length checks that it lacks.
#pragma once

#include <algorithm>

#include <dstl/execution/dispatch/argument.hpp>

/// In a definition: host iterators go to `std::name`.
#define DSTL_STANDARD(name)                        \
  template <class... Args>                         \
  static auto standard(Args&&... args) {           \
    return std::name(std::forward<Args>(args)...); \
  }

/// As `DSTL_STANDARD`, for `(first, middle, last, ...)`.
#define DSTL_STANDARD_AROUND_MIDDLE(name)                                                 \
  template <class I, class... Args>                                                       \
  static auto standard(I first, I last, index middle, Args&&... args) {                   \
    return std::name(first, std::next(first, middle), last, std::forward<Args>(args)...); \
  }

namespace dstl::detail {

/// Spells the arguments as the standard does, moving each behind `end_of_call`.
template <class Definition, class Argument, class... Rest>
auto call_standard(const Argument& argument, Rest&&... rest) {
  if constexpr (std::is_same_v<Argument, end_of_call>) {
    return Definition::standard(std::forward<Rest>(rest)...);
  } else if constexpr (is_whole<Argument::role>) {
    return call_standard<Definition>(std::forward<Rest>(rest)..., argument.first, argument.last);
  } else if constexpr (is_sequence<Argument::role>) {
    return call_standard<Definition>(std::forward<Rest>(rest)..., argument.first);
  } else if constexpr (requires { argument.value; }) {
    return call_standard<Definition>(std::forward<Rest>(rest)...,
                                     static_cast<decltype(Argument::value)>(argument.value));
  } else {
    return call_standard<Definition>(std::forward<Rest>(rest)...);
  }
}

/// An output that throws at the first write that would not fit.
class write_counter {
 public:
  using iterator_category = std::output_iterator_tag;
  using value_type = void;
  using difference_type = index;
  using pointer = void;
  using reference = void;

  explicit write_counter(index capacity) : capacity_(capacity) {}
  discarded operator*() const {
    require_length(capacity_, written_ + 1);
    return {};
  }
  write_counter& operator++() {
    ++written_;
    return *this;
  }
  write_counter operator++(int) { return std::exchange(*this, ++write_counter(*this)); }

 private:
  index capacity_;
  index written_ = 0;
};

/// The argument for a rehearsal, which writes nothing and moves nothing.
template <class Argument>
auto rehearsed(const Argument& argument) {
  if constexpr (is_output<Argument::role>) {
    return start_argument<Argument::role, write_counter, false>{write_counter(argument.capacity),
                                                                0};
  } else if constexpr (requires { argument.value; }) {
    return plain_argument<Argument::role, std::decay_t<decltype(Argument::value)>>{argument.value};
  } else {
    return argument;
  }
}

template <class Argument>
concept limited = Argument::limited;

/// What an argument adds to the most that a call can read along or write.
template <class Argument>
index elements_in([[maybe_unused]] const Argument& argument) {
  if constexpr (is_whole<Argument::role>) {
    static_assert(multi_pass<typename Argument::iterator>,
                  "dstl: this input can be read only once, so it cannot be checked against a "
                  "range's length; pass an iterator in place of that range");
    return length(argument.first, argument.last);
  } else if constexpr (Argument::role == takes::count) {
    return argument.value;
  } else {
    return 0;
  }
}

/// Throws if the argument is too short for `n`, or gives true if that depends on the data.
template <class Argument>
bool may_be_too_short([[maybe_unused]] const Argument& argument, [[maybe_unused]] index n) {
  if constexpr (limited<Argument>) {
    if constexpr (Argument::role == takes::shorter_output) return argument.capacity < n;
    require_length(argument.capacity, n);
  }
  return false;
}

template <class Definition, class... Arguments>
auto run_standard(const Arguments&... arguments) {
  if constexpr ((limited<Arguments> || ...)) {
    const index most = (elements_in(arguments) + ...);
    [[maybe_unused]] const bool in_doubt = (may_be_too_short(arguments, most) || ...);
    if constexpr (((Arguments::role == takes::shorter_output) || ...)) {
      if (in_doubt) call_standard<Definition>(rehearsed(arguments)..., end_of_call{});
    }
  }
  return call_standard<Definition>(arguments..., end_of_call{});
}

}  // namespace dstl::detail
