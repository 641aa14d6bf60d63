// Defines which types can be stored in device memory, and helpers to hold and overwrite them in
// both host and device code.
#pragma once

#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include <dstl/utility/integer.hpp>
#include <dstl/utility/number.hpp>

namespace dstl {

/// A type that can be copied between host and device memory as plain bytes. For example,
/// `std::pair<int, float>` is storable.
template <class T>
concept storable = std::is_object_v<T> && std::is_trivially_copy_constructible_v<T> &&
                   std::is_trivially_destructible_v<T>;

namespace detail {

/// Whether `T` is a specialisation of `Template`.
template <class T, template <class...> class Template>
inline constexpr bool instance_of = false;
template <class... Parameters, template <class...> class Template>
inline constexpr bool instance_of<Template<Parameters...>, Template> = true;

/// Whether the result of assigning a `From` to a `T` is independent of the old value, so that the
/// old value need not be read.
template <class T, class From>
concept replaced_by = storable<T> && (number<T> || std::is_convertible_v<From, T>);

/// The type of `assign`. `assign` is an object so that argument-dependent lookup cannot choose a
/// user's function instead.
struct assign_element {
  /// Performs `to = from`. A storable class is copy-constructed in place, because its assignment
  /// operator may be missing, or host-only like that of `std::pair`.
  template <class To, class From>
  DSTL_FN void operator()(To&& to, From&& from) const {
    using target = std::remove_reference_t<To>;
    if constexpr (!std::is_lvalue_reference_v<To> || std::is_const_v<target> ||
                  !replaced_by<target, From>) {
      std::forward<To>(to) = std::forward<From>(from);
    } else if constexpr (number<target>) {
      to = detail::convert<target>(std::forward<From>(from));
    } else {
      const target value = std::forward<From>(from);  // Copy first, because `from` may alias `to`.
      ::new (static_cast<void*>(__builtin_addressof(to))) target(value);
    }
  }
};
DSTL_CONSTANT assign_element assign{};

/// Stands in for any element of this size and alignment, in code that only moves elements.
template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) plain_bytes {
  using unit = std::conditional_t<Alignment % 4 == 0, std::uint32_t,
                                  std::conditional_t<Alignment == 2, std::uint16_t, std::uint8_t>>;
  unit units[Size / sizeof(unit)];
};
template <class T>
using bytes_of = plain_bytes<sizeof(T), alignof(T)>;

/// Storage for a storable `T`. A slot can be left uninitialised and can be assigned, even if `T`
/// allows neither.
template <class T>
struct slot {
  union {
    T value;
  };

  DSTL_FN slot() {}  // NOLINT(modernize-use-equals-default): `= default` may be deleted.
  /// Returns a slot of zero bytes. Use it for a slot that may be copied before it is set.
  DSTL_FN static slot blank() {
    slot zeroed;
    memset(static_cast<void*>(&zeroed), 0, sizeof(T));
    return zeroed;
  }
  DSTL_FN slot(const T& initial) : value(initial) {}
  slot(const slot&) = default;
  DSTL_FN slot& operator=(const slot& other) {
    assign(value, other.value);
    return *this;
  }
  ~slot() = default;
};

/// A version of `std::bit_cast` that also works in kernels. It takes its argument by value, because
/// nvcc's `memcpy` would read an operand in memory one byte at a time.
template <class To, class From>
DSTL_FN To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  slot<To> to;
  memcpy(static_cast<void*>(__builtin_addressof(to.value)),
         static_cast<const void*>(__builtin_addressof(from)), sizeof(To));
  return to.value;
}

/// An optional `T`. It holds the running total of a reduction whose operator has no known identity
/// element.
template <class T>
struct maybe {
  slot<T> held = slot<T>::blank();
  bool present = false;
};

}  // namespace detail
}  // namespace dstl
