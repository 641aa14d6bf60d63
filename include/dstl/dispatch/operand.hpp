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

#include <dstl/dispatch/overlap.hpp>
#include <dstl/primitive/copy_between.hpp>
#include <dstl/utility/kernel_checked.hpp>
#include <dstl/utility/projection.hpp>

namespace dstl::detail {

/// A sequence that the executor can reach where it is. With `AsConst`, calls on const ranges and on
/// others share their kernels.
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
  static constexpr index longest_part = largest_index;
  [[nodiscard]] DSTL_FN auto part(index first, index /*n*/) const { return begin() + first; }
  DSTL_FN void flush(index /*end*/) const {}

  /// The start, for `copy_between`.
  [[nodiscard]] const I& as_given() const { return first_; }

 private:
  I first_;
  index size_ = 0;
};

/// The length of a short array that one thread in a kernel is to reorder, or 0.
template <class Executor, class Operand>
inline constexpr int length_in_registers = 0;
template <int Length, class T, bool AsConst>
inline constexpr int length_in_registers<
    thread_executor, direct_operand<takes::reordered_array<Length>, T*, AsConst>&> = Length;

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
/// With `IsBuffer` it is an output that overlaps an input, and none of it goes back until the end.
template <class Role, class I, space Space, class Device, bool IsBuffer = false>
class staged_operand {
  using element = typename staged_type<I>::type;
  using stored = std::conditional_t<storable<element>, element, char>;
  static constexpr bool is_collected = Role::is_whole && !multi_pass<I>;
  using cursor = std::conditional_t<is_collected, typename std::vector<stored>::iterator, I>;

 public:
  static constexpr index longest_part =
      !IsBuffer && !appends_to_device<I> && (multi_pass<cursor> || !Role::is_read)
          ? divide_up(device_staging_bytes, size_of<stored>)
          : largest_index;

  template <class Argument>
  staged_operand(Device device, const Argument& argument)
      : device_(device), first_(argument.first), cursor_(start_of(argument)) {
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
      if (std::ssize(copy_) < n) copy_ = scratch_in<stored, Space>(n, device_.stream);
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
  [[nodiscard]] I at(index i) const { return detail::advanced(first_, i); }
  [[nodiscard]] const cursor& as_given() const { return cursor_; }

  /// Copies back what was changed in place.
  void commit() {
    if constexpr (Role::may_be_written && Role::is_read && writable<I>) flush(position_ + held_);
  }

 private:
  /// A buffer of an array needs no kernel, which would cost every call its compile time.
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
template <class Role, class I, space Space, class Device, bool IsBuffer>
void commit(staged_operand<Role, I, Space, Device, IsBuffer>& operand) {
  operand.commit();
}

template <class Operand>
using element_of = value_of<decltype(detail::declval<Operand&>().begin())>;

/// Where a call's functions run, as far as its arguments tell.
enum class side : bool { kernel, maybe_host };

template <class Argument>
struct given_type : std::type_identity<int> {};
template <class Role, class T>
struct given_type<plain_argument<Role, T>> : std::decay<T> {};
template <class Argument>
  requires Argument::role::is_sequence && Argument::role::is_read
struct given_type<Argument> : std::type_identity<value_of<typename Argument::iterator>> {};

/// What each operand needs to know of the whole call.
template <side Side, class... Arguments>
struct call_traits {
  static constexpr side where = Side;
  static constexpr bool has_classes =
      ((!Arguments::role::is_callable && std::is_class_v<typename given_type<Arguments>::type> &&
        !plays<Arguments, takes::engine>) ||
       ...);
  /// It may take an element by a reference that is not const.
  static constexpr bool has_users_function =
      ((Arguments::role::is_callable &&
        !std::is_same_v<Arguments, omitted_argument<typename Arguments::role>> &&
        !from_library<twin_of<typename given_type<Arguments>::type>>) ||
       ...);
};

template <class Call>
struct part_for;

DSTL_EITHER_SIDE
template <class Call, class F>
DSTL_FN auto function_for(const F& given) {
  using function = twin_of<F>;
  if constexpr (has_parts<F>) {
    return given.template with_parts<part_for<Call>>();
  } else if constexpr (Call::where == side::kernel && !is_host_backend) {
    return detail::for_kernels<Call::has_classes>(function(device_twin<F>::of(given)));
  } else if constexpr (Call::where == side::maybe_host && !from_library<function>) {
    return unchecked<function>{given};
  } else {
    return function(device_twin<F>::of(given));
  }
}

template <class Call>
struct part_for {
  DSTL_EITHER_SIDE
  template <class F>
  DSTL_FN static auto of(const F& part) {
    static_assert(is_host_backend || Call::where != side::kernel || !is_address_of_code<F>,
                  "dstl: a kernel cannot call the host's pointer to a function; wrap the call in a "
                  "DSTL_FN lambda");
    return detail::function_for<Call>(part);
  }
};

/// The operand for an argument that needs no staging.
DSTL_EITHER_SIDE
template <class Call, class Argument>
DSTL_FN auto operand_for([[maybe_unused]] const Argument& argument) {
  using role = typename Argument::role;
  if constexpr (role::is_sequence) {
    return direct_operand < role, typename Argument::iterator,
           !role::may_be_written && !Call::has_users_function > (argument);
  } else if constexpr (std::is_same_v<Argument, omitted_argument<role>> && role::is_callable) {
    return detail::function_for<Call>(typename role::default_type{});
  } else if constexpr (std::is_same_v<Argument, omitted_argument<role>>) {
    return absent{};
  } else if constexpr (std::is_same_v<role, takes::engine>) {
    return __builtin_addressof(argument.value);
  } else if constexpr (std::is_same_v<role, takes::sought>) {
    using relation = decltype(detail::function_for<Call>(equal_to<>{}));
    return compared_with<typename given_type<Argument>::type, relation>{argument.value};
  } else if constexpr (role::is_callable) {
    return detail::function_for<Call, typename given_type<Argument>::type>(argument.value);
  } else {
    return argument.value;
  }
}

template <class I, space Space>
inline constexpr bool needs_staging =
    Space == space::device
        ? in_host_memory<I>
        : is_device_iterator_v<I> || (space_of<I> == space::host && !array_iterator<I>);

/// The operand for an executor that works in `Space`. `device` does the staging.
template <class Call, space Space, bool MayBuffer, class Device, class Argument>
auto operand_in([[maybe_unused]] Device device, const Argument& argument) {
  using iterator = typename Argument::iterator;
  constexpr bool is_buffer =
      MayBuffer && is_target<Argument> && storable<typename staged_type<iterator>::type>;
  if constexpr (MayBuffer && is_target<Argument> &&
                std::is_same_v<typename staged_type<iterator>::type, any_value>)
    fail<std::invalid_argument>(
        "dstl: this output overlaps an input, so its function must name its parameter's type");
  if constexpr (is_buffer || needs_staging<iterator, Space>) {
    return staged_operand<typename Argument::role, iterator, Space, Device, is_buffer>(device,
                                                                                       argument);
  } else {
    return detail::operand_for<Call>(argument);
  }
}

}  // namespace dstl::detail
