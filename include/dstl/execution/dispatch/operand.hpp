// What an algorithm's body gets for each argument. A sequence comes as an operand:
//
//   size()      its length; for one iterator, `largest_index`
//   begin()     an unwrapped iterator to a whole range, in the executor's memory
//   open(n)     the same for `n` elements of any other, after checking that they fit
//   close(n)    says that `n` elements were written, and gives the user's iterator past them
//   at(i)       the user's iterator to position `i`
//
// A body that can work piecemeal keeps staging bounded by going through the sequence in order:
//
//   part(i, n)  an iterator to the `n` elements from `i`, with `n` at most `longest_part`
//   flush(i)    says that an output is written up to `i`
#pragma once

#include <vector>

#include <dstl/execution/copy_between.hpp>
#include <dstl/execution/dispatch/misuse.hpp>
#include <dstl/execution/functional.hpp>

namespace dstl::detail {

/// A sequence that the executor can reach where it is.
template <takes Role, class I>
class direct_operand {
 public:
  DSTL_EITHER_SIDE
  template <class Argument>
  DSTL_FN explicit direct_operand(const Argument& argument) : first_(argument.first) {
    if constexpr (is_whole<Role>) {
      size_ = length(argument.first, argument.last);
      if (size_ < 0)
        fail<std::invalid_argument>("dstl: a range ends %lld elements before it begins", -size_);
    } else {
      size_ = argument.capacity;
    }
  }

  [[nodiscard]] DSTL_FN index size() const { return size_; }

  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN auto begin() const {
    if constexpr (space_of<I> == space::host && std::contiguous_iterator<I>) {
      return first_.operator->();
    } else if constexpr (is_read_only<Role>) {
      return read_only(unwrap(first_));
    } else {
      return unwrap(first_);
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
  static constexpr index longest_part = largest_index;
  [[nodiscard]] DSTL_FN auto part(index first, index /*n*/) const { return begin() + first; }
  DSTL_FN void flush(index /*end*/) const {}

  /// The start, for `copy_between`.
  [[nodiscard]] const I& as_given() const { return first_; }

 private:
  I first_;
  index size_ = 0;
};

/// The type to stage for an iterator. An inserter or stream iterator has no `value_type`.
template <class I>
struct staged_type {
  using type = void;
};
template <has_value_type I>
struct staged_type<I> {
  using type = value_of<I>;
};
template <class I>
  requires requires { typename I::container_type; }
struct staged_type<I> {
  using type = typename I::container_type::value_type;
};
template <class T, class Char, class Traits>
struct staged_type<std::ostream_iterator<T, Char, Traits>> {
  using type = T;
};

/// A sequence in other memory. It is copied to the executor's when first used, and back if written.
template <takes Role, class I, space Space, class Device>
class staged_operand {
  using element = typename staged_type<I>::type;
  using stored = std::conditional_t<storable<element>, element, char>;
  static constexpr bool is_collected = is_whole<Role> && !multi_pass<I>;
  using cursor = std::conditional_t<is_collected, typename std::vector<stored>::iterator, I>;

 public:
  static constexpr index longest_part = multi_pass<cursor> || is_output<Role>
                                            ? divide_up(device_staging_bytes, size_of<stored>)
                                            : largest_index;

  template <class Argument>
  staged_operand(Device device, const Argument& argument)
      : device_(device), first_(argument.first), cursor_(start_of(argument)) {
    expect_host_memory(first_);
    if constexpr (is_collected) {
      size_ = std::ssize(collected_);
    } else if constexpr (is_whole<Role>) {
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
      if (std::ssize(copy_) < n) copy_ = scratch_in<stored, Space>(n, device_.stream);
      if constexpr (!is_output<Role>) {
        if (first > position_) cursor_ = advanced(cursor_, first - position_);
        copy_between(device_, cursor_, n, copy_.begin());
      }
      position_ = first;
      held_ = n;
    }
    return std::conditional_t<is_read_only<Role>, const stored*, stored*>{copy_.data()} +
           (first - position_);
  }
  void flush(index end) {
    cursor_ = copy_between(device_, copy_.begin(), end - position_, cursor_);
    position_ = end;
    held_ = 0;
  }
  I close(index n) {
    flush(n);
    return cursor_;
  }
  [[nodiscard]] I at(index i) const { return advanced(first_, i); }
  [[nodiscard]] const cursor& as_given() const { return cursor_; }

  /// Copies back what was changed in place.
  void commit() {
    if constexpr (!is_read_only<Role> && !is_output<Role> && writable<I>) flush(position_ + held_);
  }

 private:
  template <class Argument>
  cursor start_of(const Argument& argument) {
    if constexpr (is_collected) {
      collected_.assign(argument.first, argument.last);
      return collected_.begin();
    } else {
      return argument.first;
    }
  }

  Device device_;
  I first_;
  std::vector<stored> collected_;
  cursor cursor_;  ///< At `position_`, from which `copy_` holds `held_` elements.
  index position_ = 0;
  index held_ = 0;
  index size_ = 0;
  decltype(scratch_in<stored, Space>(0, nullptr)) copy_;
};

template <class... Operands>
inline constexpr index longest_part_of = std::min({std::remove_cvref_t<Operands>::longest_part...});

template <class Operand>
void commit([[maybe_unused]] Operand& operand) {}
template <takes Role, class I, space Space, class Device>
void commit(staged_operand<Role, I, Space, Device>& operand) {
  operand.commit();
}

template <class Operand>
using element_of = value_of<decltype(detail::declval<Operand&>().begin())>;

/// Stands for an initial value that was left out.
struct absent {};

template <takes Role>
using default_for = std::conditional_t<
    Role == takes::ordering, less<>,
    std::conditional_t<
        Role == takes::equality, equal_to<>,
        std::conditional_t<
            Role == takes::sum, plus<>,
            std::conditional_t<Role == takes::product, multiplies<>,
                               std::conditional_t<Role == takes::difference, minus<>, absent>>>>>;

/// The operand for an argument that needs no staging. With `MayBeHostOnly`, nothing in the call
/// says which side a user's function is for.
DSTL_EITHER_SIDE
template <bool MayBeHostOnly, class Argument>
DSTL_FN auto operand_for(const Argument& argument) {
  constexpr takes role = Argument::role;
  if constexpr (is_sequence<role>) {
    return direct_operand<role, typename Argument::iterator>(argument);
  } else if constexpr (std::is_same_v<Argument, omitted_argument<role>>) {
    return default_for<role>{};
  } else if constexpr (role == takes::engine) {
    return __builtin_addressof(argument.value);
  } else if constexpr (is_callable<role>) {
    using given = std::decay_t<decltype(argument.value)>;
    using function = std::remove_cvref_t<decltype(device_twin<given>::of(argument.value))>;
    if constexpr (MayBeHostOnly && !std::is_base_of_v<library_function, function>) {
      return unchecked<function>{argument.value};
    } else {
      return function(device_twin<given>::of(argument.value));
    }
  } else {
    return argument.value;
  }
}

template <class I, space Space>
inline constexpr bool needs_staging =
    Space == space::device
        ? in_host_memory<I>
        : is_device_iterator_v<I> || (space_of<I> == space::host && !std::contiguous_iterator<I>);

/// The operand for an executor that works in `Space`. `device` does the staging.
template <space Space, class Device, class Argument>
auto operand_in([[maybe_unused]] Device device, const Argument& argument) {
  using iterator = typename Argument::iterator;
  if constexpr (needs_staging<iterator, Space>) {
    return staged_operand<Argument::role, iterator, Space, Device>(device, argument);
  } else {
    return operand_for<Space == space::raw>(argument);
  }
}

}  // namespace dstl::detail
