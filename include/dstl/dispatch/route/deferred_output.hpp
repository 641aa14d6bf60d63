// Lets a `std::` algorithm write to a temporary vector in place of its output. That is needed if
// the output overlaps an input, or if it might be too short.
#pragma once

#include <algorithm>
#include <vector>

#include <dstl/dispatch/misuse.hpp>

namespace dstl::detail {

/// An output iterator that stores what is written to it in a vector, in order.
template <class I>
class collector {
 public:
  using iterator_category = std::output_iterator_tag;
  using value_type = void;
  using difference_type = index;
  using pointer = void;
  using reference = void;
  using elements = std::vector<value_of<I>>;

  /// If an element cannot be constructed from the value or by default, it starts as a copy of
  /// `*model`, and is then assigned.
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

/// An argument that was passed as a range, so that its length is known.
template <class Argument>
concept limited = Argument::limited;

/// An output whose elements a `collector` can hold.
template <class Argument, class I = typename Argument::iterator>
concept collectable =
    !Argument::role::is_read && has_value_type<I> && multi_pass<I> &&
    std::move_constructible<value_of<I>> &&
    (std::is_default_constructible_v<value_of<I>> || std::is_copy_constructible_v<value_of<I>>);

/// Replaces an output with a `collector`, whose elements `write` moves to the real output. Any
/// other argument passes through unchanged.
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

}  // namespace dstl::detail
