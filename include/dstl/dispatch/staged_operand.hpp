// Staging: gives an algorithm's body a temporary copy of a range that its executor cannot reach.
#pragma once

#include <vector>

#include <dstl/dispatch/operand.hpp>
#include <dstl/dispatch/overlap.hpp>
#include <dstl/primitive/copy_between.hpp>

namespace dstl::detail {

/// The element type of an iterator's temporary copy. Inserters and stream iterators have no
/// `value_type`, so they need cases of their own.
template <class I>
struct staged_type : std::type_identity<void> {};
template <has_value_type I>
struct staged_type<I> : std::type_identity<value_of<I>> {};
template <class I>
  requires requires { typename I::container_type; }
struct staged_type<I> : std::type_identity<typename I::container_type::value_type> {};
template <class T, class Char, class Traits>
struct staged_type<std::ostream_iterator<T, Char, Traits>> : std::type_identity<T> {};

/// A `sequence` for a range in other memory. The range is copied to the executor's memory
/// when the body first uses it, and copied back if the body writes it. With `IsBuffer`, the range
/// is an output that overlaps an input, so nothing is copied back until the body ends.
template <class Role, class I, allocating Executor, class Device, bool IsBuffer = false>
class staged_operand {
  using element = typename staged_type<I>::type;
  using stored = std::conditional_t<storable<element>, element, char>;
  /// A range that can be read only once is read into a vector, to learn its length.
  static constexpr bool is_collected = Role::is_whole && !multi_pass<I>;
  using cursor = std::conditional_t<is_collected, typename std::vector<stored>::iterator, I>;

 public:
  static constexpr bool is_staged = true;
  static constexpr index longest_part =
      !IsBuffer && !appends_to_device<I> && (multi_pass<cursor> || !Role::is_read)
          ? divide_up(device_staging_bytes, size_of<stored>)
          : largest_index;

  template <class Argument>
  staged_operand(Executor executor, Device device, const Argument& argument)
      : executor_(executor), device_(device), first_(argument.first), cursor_(start_of(argument)) {
    if constexpr (is_collected) {
      size_ = std::ssize(collected_);
    } else if constexpr (Role::is_whole) {
      size_ = direct_operand<Role, I>(argument).size();
    } else {
      size_ = argument.capacity;
    }
  }

  [[nodiscard]] index size() const { return size_; }
  auto begin() { return open(size_); }
  auto open(index n) {
    require_length(size_, n);
    return part(0, n);
  }

  auto part(index first, index n) {
    static_assert(storable<element>,
                  "dstl: this range must be copied between host and device, so its elements must "
                  "have a known, trivially copyable type");
    static_assert(
        !std::ranges::enable_borrowed_range<element>,
        "dstl: rows, columns and segments cannot be staged; copy the whole container across first");
    if (first + n > position_ + held_) {
      if (std::ssize(copy_) < n) copy_ = scratch<stored>(executor_, n);
      if constexpr (Role::is_read) {
        if (first > position_) cursor_ = detail::advanced(cursor_, first - position_);
        move(cursor_, n, copy_.begin());
      }
      position_ = first;
      held_ = n;
    }
    return std::conditional_t<!Role::may_be_written, const stored*, stored*>{copy_.data()} +
           (first - position_);
  }
  void flush(index end) {
    cursor_ = move(copy_.begin(), end - position_, cursor_);
    position_ = end;
    held_ = 0;
  }
  I close(index n) {
    flush(n);
    return cursor_;
  }
  [[nodiscard]] I ends_at(const I& end, index /*n*/) const { return end; }
  [[nodiscard]] I at(index i) const { return detail::advanced(first_, i); }
  [[nodiscard]] const cursor& as_given() const { return cursor_; }

  /// Copies back a range that the body changed in place.
  void commit() {
    if constexpr (Role::may_be_written && Role::is_read && writable<I>) flush(position_ + held_);
  }

 private:
  /// Copies elements to or from the temporary copy. The buffer of a contiguous output uses a plain
  /// transfer, because a kernel would add to the compile time of every call.
  template <class From, class To>
  To move(From from, index n, To to) {
    if constexpr (IsBuffer && is_contiguous_v<I> && transferable<From, To>) {
      return transfer(from, n, to, {device_.stream, device_.may_wait});
    } else {
      return copy_between(device_, from, n, to);
    }
  }

  template <class Argument>
  cursor start_of(const Argument& argument) {
    if constexpr (is_collected) {
      collected_.assign(argument.first, argument.last);
      return collected_.begin();
    } else {
      return argument.first;
    }
  }

  Executor executor_;
  Device device_;
  I first_;
  std::vector<stored> collected_;
  cursor cursor_;  ///< Points at `position_`. `copy_` holds `held_` elements from there.
  index position_ = 0;
  index held_ = 0;
  index size_ = 0;
  decltype(scratch<stored>(Executor{}, 0)) copy_;
};

/// Finishes an operand after the body has run.
template <class Operand>
void commit([[maybe_unused]] Operand& operand) {
  if constexpr (requires { requires Operand::is_staged; }) operand.commit();
}

template <class I, space Space>
inline constexpr bool needs_staging =
    Space == space::device
        ? in_host_memory<I>
        : is_device_iterator_v<I> || (space_of<I> == space::host && !array_iterator<I>);

/// Returns the operand that `executor` gets for an argument, staged by `device` if need be. With
/// `MayBuffer`, an output is staged even if the executor can reach it.
template <class Call, bool MayBuffer, allocating Executor, class Device, call_argument Argument>
auto operand_in(Executor executor, [[maybe_unused]] Device device, const Argument& argument) {
  using iterator = typename Argument::iterator;
  constexpr bool is_buffer =
      MayBuffer && is_target<Argument> && storable<typename staged_type<iterator>::type>;
  if constexpr (MayBuffer && is_target<Argument> &&
                std::is_same_v<typename staged_type<iterator>::type, any_value>)
    fail<std::invalid_argument>(
        "dstl: this output overlaps an input, so its function must name its parameter's type");
  if constexpr (is_buffer || needs_staging<iterator, Executor::memory_space>) {
    return staged_operand<typename Argument::role, iterator, Executor, Device, is_buffer>(
        executor, device, argument);
  } else {
    return detail::operand_for<Call>(executor, argument);
  }
}

}  // namespace dstl::detail
