// The route for host iterators: the `std::` algorithm, after the length checks that it lacks.
#pragma once

#include <algorithm>
#include <vector>

#include <dstl/dispatch/overlap.hpp>
#include <dstl/iterator/appending.hpp>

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

/// What the standard takes for an argument: two iterators, one, a value or nothing.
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

/// An output that keeps what is written to it, in order.
template <class I>
class collector {
 public:
  using iterator_category = std::output_iterator_tag;
  using value_type = void;
  using difference_type = index;
  using pointer = void;
  using reference = void;
  using elements = std::vector<value_of<I>>;

  /// An element that can only be assigned starts as a copy of `*model`.
  collector(elements& kept, const I& model) : kept_(&kept), model_(model) {}
  collector& operator*() { return *this; }
  collector& operator++() { return *this; }
  collector& operator--() { return *this; }
  collector operator++(int) { return *this; }

  template <class Value>
    requires(!std::is_same_v<std::remove_cvref_t<Value>, collector>)
  collector& operator=(Value&& value) {
    if constexpr (std::is_constructible_v<value_of<I>, Value>) {
      kept_->push_back(static_cast<value_of<I>>(std::forward<Value>(value)));
    } else if constexpr (std::is_default_constructible_v<value_of<I>>) {
      kept_->emplace_back() = std::forward<Value>(value);
    } else {
      kept_->emplace_back(*model_) = std::forward<Value>(value);
    }
    return *this;
  }

 private:
  elements* kept_;
  I model_;
};

template <class Argument>
concept limited = Argument::limited;

template <class Argument, class I = typename Argument::iterator>
concept collectable =
    !Argument::role::is_read && has_value_type<I> && multi_pass<I> &&
    std::move_constructible<value_of<I>> &&
    (std::is_default_constructible_v<value_of<I>> || std::is_copy_constructible_v<value_of<I>>);

/// An output that is written only when the algorithm has ended; any other argument as it is.
template <class Argument>
struct deferred {
  const Argument& given;
  [[nodiscard]] const Argument& argument() const { return given; }
  void require_room() const {}
  std::tuple<> write() { return {}; }
};
template <collectable Argument>
struct deferred<Argument> {
  using output = collector<typename Argument::iterator>;
  const Argument& given;
  typename output::elements kept{};

  start_argument<typename Argument::role, output, false> argument() {
    return {output(kept, given.first), 0};
  }
  void require_room() const { require_length(given.capacity, std::ssize(kept)); }
  auto write() {
    if constexpr (plays<Argument, takes::output_end>) {
      return std::tuple(std::move_backward(kept.rbegin(), kept.rend(), given.first));
    } else {
      return std::tuple(std::move(kept.begin(), kept.end(), given.first));
    }
  }
};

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

/// Throws if the argument is too short for `n`, or gives true if that depends on the data.
template <class Argument>
bool may_be_too_short([[maybe_unused]] const Argument& argument, [[maybe_unused]] index n) {
  if constexpr (limited<Argument>) {
    if constexpr (Argument::role::may_stay_short) return n > argument.capacity;
    require_length(argument.capacity, n);
  }
  return false;
}

/// `std::copy` may write before an array that it reads, and `std::copy_backward` after.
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

template <class Definition, class... Arguments>
auto run_standard(const Arguments&... arguments) {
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

/// An output that appends to a device vector in bulk; any other argument as it is.
template <class Argument, class I = typename Argument::iterator>
struct batched {
  const Argument& given;
  [[nodiscard]] const Argument& argument() const { return given; }
  void finish() const {}
};
template <class Argument, class I>
  requires appends_to_device<I>
struct batched<Argument, I> {
  using batch = pending_appends<typename I::container_type>;
  struct output : std::back_insert_iterator<batch> {
    using std::back_insert_iterator<batch>::operator=;
    const I* original;
    operator I() const { return *original; }
  };
  const Argument& given;
  batch pending{detail::container_of(given.first)};

  start_argument<typename Argument::role, output, false> argument() {
    return {output{std::back_inserter(pending), &given.first}, 0};
  }
  void finish() { pending.flush(); }
};

template <class Result, class Definition, class... Arguments>
Result call_batching(batched<Arguments>&&... all) {
  const auto ends = run_standard<Definition>(all.argument()...);
  (all.finish(), ...);
  return ends;
}

template <class Definition, class... Arguments>
  requires(appends_to_device<typename Arguments::iterator> || ...)
auto run_standard(const Arguments&... arguments) {
  using result = decltype(call_standard<Definition>(arguments...));
  return call_batching<result, Definition, Arguments...>({arguments}...);
}

}  // namespace dstl::detail
