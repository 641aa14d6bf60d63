// The operands of a call that has a bounded range among its arguments.
//
// If the algorithm allows it, the sizes stay on the device: `size()` returns a `device_size`, and
// the host never waits. Otherwise the host reads the size of each bounded input first. Either way,
// closing a bounded output sets its size.
#pragma once

#include <dstl/dispatch/staged_operand.hpp>
#include <dstl/primitive/sizes.hpp>

namespace dstl::detail {

/// Stands for an iterator that the host cannot compute. A call that would return one returns
/// nothing.
struct no_position {};

template <class Result>
inline constexpr bool lacks_position = std::is_same_v<Result, no_position>;
template <class First, class Second>
inline constexpr bool lacks_position<pair<First, Second>> =
    lacks_position<First> || lacks_position<Second>;

struct store_length {
  bounded_length to;
  device_size n;

  DSTL_FN void operator()(index /*only*/) const {
    const index size = n.settled();
    for (int i = 0; i < to.count; ++i) *to.words[i] = size;
  }
};

/// Sets the size of each vector in a bounded range, in the order of the executor's stream.
template <allocating Device>
void set_length(Device device, const bounded_length& to, extent auto n) {
  if constexpr (can_run_on_device<Device>) {
    detail::for_each_index(device, 1, store_length{to, as_device_size(n)});
  } else {
    constexpr unsigned half_bits = 32;
    for (int i = 0; i < to.count; ++i) {
      auto* halves = reinterpret_cast<std::uint32_t*>(to.words[i]);  // A GPU is little-endian.
      set_words(halves, static_cast<std::uint32_t>(n), 1, device.stream);
      set_words(halves + 1, static_cast<std::uint32_t>(n >> half_bits), 1, device.stream);
    }
  }
}

/// Returns whether an argument is a function that may hold a view of a bounded range, and so push
/// into it. Padding can make the answer true by chance.
template <call_argument Argument>
bool may_push([[maybe_unused]] const Argument& argument,
              [[maybe_unused]] const bounded_length& to) {
  if constexpr (Argument::role::is_callable && instance_of<Argument, plain_argument>) {
    if constexpr (std::is_class_v<std::remove_cvref_t<decltype(argument.value)>>) {
      const void* const function = __builtin_addressof(argument.value);
      for (std::size_t at = sizeof(index*); at <= sizeof argument.value; at += sizeof(index*)) {
        const char* const word = static_cast<const char*>(function) + at - sizeof(index*);
        if (std::memcmp(word, static_cast<const void*>(to.words), sizeof(index*)) == 0) return true;
      }
    }
  }
  return false;
}

/// Returns whether a call's function may push into one of the call's own bounded ranges.
template <call_argument... Arguments>
bool may_grow_a_range(const Arguments&... arguments) {
  const auto may_grow = [&]<class Argument>([[maybe_unused]] const Argument& range) {
    if constexpr (is_bounded<Argument>) {
      return (detail::may_push(arguments, range.length) || ...);
    } else {
      return false;
    }
  };
  return (may_grow(arguments) || ...);
}

/// Returns a bounded range's length, without waiting. If the call itself `may_grow` the range, the
/// length is copied first, so that every thread sees the same.
template <allocating Device>
device_size size_on_device(Device device, const bounded_length& length, bool may_grow) {
  device_size least{length.words[0], length.most};
  if (may_grow && length.count == 1)
    return detail::derived_size(device, length.most, minimum<index>{}, least, least);
  for (int i = 1; i < length.count; ++i) {
    least = detail::derived_size(device, length.most, minimum<index>{}, least,
                                 device_size{length.words[i], length.most});
  }
  return least;
}

/// Extends the operand `Base`. `Size` is the type of its length, and `Resizes` says that it is a
/// bounded range whose size the body sets.
template <class Base, class Role, extent Size, bool Resizes, allocating Device>
class bounded_operand : public Base {
 public:
  bounded_operand(Base base, Device device, Size size, const bounded_length& length)
      : Base(std::move(base)), device_(device), size_(size), length_(length) {}

  [[nodiscard]] Size size() const { return size_; }

  /// A body passes a `device_size` only after it has limited it with `within`.
  auto open(extent auto n) { return Base::open(most_of(n)); }

  auto close(extent auto n) {
    if constexpr (known_to_host<decltype(n)>) {
      return ends_at(Base::close(n), n);
    } else {
      if constexpr (Base::is_staged && !Role::is_read)
        copy_apart(device_, n, open(n), detail::unwrap(Base::at(0)));
      return ends_at(no_position{}, n);
    }
  }
  auto at(extent auto n) {
    if constexpr (known_to_host<decltype(n)>) {
      return Base::at(n);
    } else {
      return no_position{};
    }
  }

  /// Does the work of `close` for `n` elements that were written up to the user's iterator `end`.
  template <class I>
  auto ends_at([[maybe_unused]] const I& end, [[maybe_unused]] extent auto n) {
    if constexpr (Resizes) detail::set_length(device_, length_, n);
    if constexpr (Resizes || !known_to_host<decltype(n)>) {
      return no_position{};
    } else {
      return end;
    }
  }

 private:
  Device device_;
  Size size_;
  bounded_length length_;
};

/// Whether a call's sizes stay on the device. Ranges of rows and ranges in host memory need the
/// host to know them.
template <class Definition, class... Arguments>
inline constexpr bool keeps_sizes_on_device =
    can_run_on_device<Definition> &&
    (Definition::device_sizes == takes_device_sizes::always ||
     (Definition::device_sizes == takes_device_sizes::with_bounded_output &&
      ((is_bounded<Arguments> && Arguments::role::sets_size) || ...))) &&
    !((in_host_memory<typename Arguments::iterator> ||
       regular_segments<typename Arguments::iterator>) ||
      ...);

/// Returns the operand for any argument of a call with a bounded range. `OnDevice` says that the
/// sizes stay on the device. `size_on_device` and `operand_in` explain the other parameters.
template <bool OnDevice, class Call, bool MayBuffer, allocating Executor, class Device,
          call_argument Argument>
auto bounded_operand_in(Executor executor, Device device, const Argument& argument,
                        [[maybe_unused]] bool may_grow) {
  using role = typename Argument::role;
  const auto extended = [&]<class Base, class Size>(Base base, Size size,
                                                    const bounded_length& length) {
    return bounded_operand < Base, role, Size, is_bounded<Argument> && role::sets_size,
           Device > (std::move(base), device, size, length);
  };
  const auto plain = [&](const auto& given) {
    return operand_in<Call, MayBuffer>(executor, device, given);
  };

  if constexpr (!role::is_sequence || (!OnDevice && !is_bounded<Argument>)) {
    return plain(argument);
  } else if constexpr (!is_bounded<Argument>) {
    auto base = plain(argument);
    const index n = base.size();
    if constexpr (role::is_whole) {
      return extended(std::move(base), as_device_size(n), {});
    } else {
      return extended(std::move(base), n, {});
    }
  } else if constexpr (OnDevice && !role::uses_capacity) {
    return extended(plain(argument.first_of(argument.length.most)),
                    detail::size_on_device(device, argument.length, may_grow), argument.length);
  } else {
    const index n =
        role::uses_capacity ? argument.length.most : argument.length.read(device.stream);
    return extended(plain(argument.first_of(n)), n, argument.length);
  }
}

}  // namespace dstl::detail
