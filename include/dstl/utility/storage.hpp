// Which types can live in device memory, and how to hold and overwrite them on either side.
#pragma once

#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include <dstl/utility/integer.hpp>
#include <dstl/utility/number.hpp>

namespace dstl {

/// A type whose bytes can be moved between memories. `std::pair<int, float>` is one.
template <class T>
concept storable = std::is_object_v<T> && std::is_trivially_copy_constructible_v<T> &&
                   std::is_trivially_destructible_v<T>;

namespace detail {

/// Whether `to = from` gives the same whatever the element held, so that it need not be read.
template <class T, class From>
concept replaced_by = storable<T> && (number<T> || std::is_convertible_v<From, T>);

/// An object, so that no function of the user's can take its place.
struct assign_element {
  /// `to = from`. Storable classes are copy-constructed in place, because their assignment may be
  /// host-only (as `std::pair`'s is) or missing.
  template <class To, class From>
  DSTL_FN void operator()(To&& to, From&& from) const {
    using target = std::remove_reference_t<To>;
    if constexpr (!std::is_lvalue_reference_v<To> || std::is_const_v<target> ||
                  !replaced_by<target, From>) {
      std::forward<To>(to) = std::forward<From>(from);
    } else if constexpr (number<target>) {
      to = detail::convert<target>(std::forward<From>(from));
    } else {
      const target value = std::forward<From>(from);  // `from` may be `to`.
      ::new (static_cast<void*>(__builtin_addressof(to))) target(value);
    }
  }
};
DSTL_CONSTANT assign_element assign{};

/// An element's bytes, for code that only moves it.
template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) plain_bytes {
  using unit = std::conditional_t<Alignment % 4 == 0, std::uint32_t,
                                  std::conditional_t<Alignment == 2, std::uint16_t, std::uint8_t>>;
  unit units[Size / sizeof(unit)];
};
template <class T>
using bytes_of = plain_bytes<sizeof(T), alignof(T)>;

/// Room for a storable `T`. It starts unset and can be assigned, even if `T` allows neither.
template <class T>
struct slot {
  union {
    T value;
  };

  DSTL_FN slot() {}  // NOLINT(modernize-use-equals-default): a default one may be deleted.
  /// All bytes zero, for a slot that is copied about before it is set.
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

/// `std::bit_cast`, for kernels too. It takes a value, since nvcc's `memcpy` would read an operand
/// in memory a byte at a time.
template <class To, class From>
DSTL_FN To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  slot<To> to;
  memcpy(static_cast<void*>(__builtin_addressof(to.value)),
         static_cast<const void*>(__builtin_addressof(from)), sizeof(To));
  return to.value;
}

/// A `T` or nothing: the state of a reduction whose operator has no known identity.
template <class T>
struct maybe {
  slot<T> held = slot<T>::blank();
  bool present = false;
};

}  // namespace detail
}  // namespace dstl
