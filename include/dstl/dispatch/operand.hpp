// Operands: what an algorithm's body gets for each argument.
#pragma once

#include <dstl/dispatch/function.hpp>
#include <dstl/dispatch/watched.hpp>

namespace dstl::detail {

/// What a body gets for a range or an iterator. Its other members are in `open_sequence`.
template <class Operand>
concept sequence = requires(Operand& operand, index n) {
  // The length. For a lone iterator, it is `largest_index`. A body learns it only in this way.
  { operand.size() } -> extent;
  // Returns the user's iterator to position `n`.
  operand.at(n);
  // Records that `n` elements were written, and returns the user's iterator past them.
  operand.close(n);
  // Does the same, for a body that has written through the user's own iterator up to an `end`.
  operand.ends_at(operand.at(n), n);
  // Records that an output is written up to position `n`, for a body that works a `part` at a time.
  operand.flush(n);
  { Operand::longest_part } -> std::convertible_to<index>;
};

/// The members that return an iterator for primitives to use, in the executor's memory. Using one
/// stages the range, which a plain copy avoids, so they are a separate concept.
template <class Operand>
concept open_sequence = sequence<Operand> && requires(Operand& operand, index n) {
  // For a range that has its own length.
  operand.begin();
  // For any other. It throws unless there is room for `n` elements.
  operand.open(n);
  // For `n` elements from a position, where `n` is at most `longest_part`. A body that takes the
  // parts in order limits the memory that staging needs.
  operand.part(n, n);
};

/// A `sequence` for a range that the executor can reach where it is. `AsConst` makes the
/// elements const, so that calls on const and non-const ranges share their kernels.
template <class Role, class I, bool AsConst = false>
class direct_operand {
 public:
  DSTL_EITHER_SIDE
  template <class Argument>
  DSTL_FN explicit direct_operand(const Argument& argument) : first_(argument.first) {
    if constexpr (Role::is_whole) {
      size_ = detail::length(argument.first, argument.last);
      if (size_ < 0)
        fail<std::invalid_argument>("dstl: a range ends %lld elements before it begins", -size_);
    } else {
      size_ = argument.capacity;
    }
  }

  [[nodiscard]] DSTL_FN index size() const { return size_; }

  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN auto begin() const {
    if constexpr (space_of<I> == space::host && array_iterator<I>) {
      return first_.operator->();
    } else if constexpr (AsConst) {
      return detail::read_only(detail::unwrap(first_));
    } else {
      return detail::unwrap(first_);
    }
  }
  [[nodiscard]] DSTL_FN auto open(index n) const {
    require_length(size_, n);
    return begin();
  }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN I at(index i) const { return first_ + i; }
  DSTL_EITHER_SIDE
  DSTL_FN I close(index n) const { return at(n); }
  DSTL_EITHER_SIDE
  DSTL_FN I ends_at(const I& end, index /*n*/) const { return end; }
  static constexpr bool is_staged = false;
  static constexpr index longest_part = largest_index;
  [[nodiscard]] DSTL_FN auto part(index first, index /*n*/) const { return begin() + first; }
  DSTL_FN void flush(index /*end*/) const {}

  /// The user's own iterator to the first element, for `copy_between`.
  [[nodiscard]] const I& as_given() const { return first_; }

 private:
  I first_;
  index size_ = 0;
};

/// If the operand is a short array that one thread in a kernel reorders, this is its length.
/// Otherwise it is 0.
template <class Executor, class Operand>
inline constexpr int length_in_registers = 0;
template <int Length, class T, bool AsConst>
inline constexpr int length_in_registers<
    thread_executor, direct_operand<takes::reordered_array<Length>, T*, AsConst>&> = Length;

template <class... Operands>
inline constexpr index longest_part_of = std::min({std::remove_cvref_t<Operands>::longest_part...});

template <class Operand>
  requires open_sequence<std::remove_reference_t<Operand>>
using element_of = value_of<decltype(detail::declval<Operand&>().begin())>;

/// Returns the operand that `executor` gets for an argument that needs no staging.
DSTL_EITHER_SIDE
template <class Call, class Executor, call_argument Argument>
DSTL_FN auto operand_for([[maybe_unused]] Executor executor, const Argument& argument) {
  using role = typename Argument::role;
  if constexpr (role::is_sequence) {
    constexpr bool as_const = !role::may_be_written && !Call::has_users_function;
    return direct_operand<role, typename Argument::iterator, as_const>(argument);
  } else if constexpr (std::is_same_v<role, takes::engine>) {
    return __builtin_addressof(argument.value);
  } else if constexpr (std::is_same_v<role, takes::sought>) {
    using relation = decltype(detail::function_for<Call>(equal_to<>{}));
    return compared_with<typename given_type<Argument>::type, relation>{argument.value};
  } else if constexpr (std::is_same_v<role, takes::unary>) {
    return detail::watched(
        executor, detail::function_for<Call, typename given_type<Argument>::type>(argument.value));
  } else if constexpr (role::is_callable) {
    using function = std::decay_t<decltype(detail::value_in(argument))>;
    return detail::function_for<Call, function>(detail::value_in(argument));
  } else {
    return detail::value_in(argument);
  }
}

}  // namespace dstl::detail
