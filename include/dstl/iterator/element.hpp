// Which types can live in device memory, and how to hold and overwrite them on either side.
#pragma once

#include <new>
#include <type_traits>
#include <utility>

#include <dstl/runtime/config.hpp>

#ifndef DSTL_BACKEND_HOST
struct __half;
#endif

namespace dstl {

/// A type whose bytes can be moved between memories. `std::pair<int, float>` is one.
template <class T>
concept storable = std::is_object_v<T> && std::is_trivially_copy_constructible_v<T> &&
                   std::is_trivially_destructible_v<T>;

namespace detail {

template <class T>
concept half_precision =
#ifndef DSTL_BACKEND_HOST
    std::is_same_v<T, __half>;
#elif defined(__FLT16_MAX__)
    std::is_same_v<T, _Float16>;
#else
    false;
#endif

/// `to = from`. Storable classes are copy-constructed in place, because their assignment may be
/// host-only (as `std::pair`'s is) or missing.
template <class To, class From>
DSTL_FN void assign(To&& to, From&& from) {
  using target = std::remove_reference_t<To>;
  constexpr bool is_element =
      std::is_lvalue_reference_v<To> && !std::is_const_v<target> && storable<target>;
  if constexpr (is_element && std::is_arithmetic_v<target>) {
    to = static_cast<target>(std::forward<From>(from));
  } else if constexpr (is_element && std::is_convertible_v<From, target>) {
    const target value = std::forward<From>(from);  // `from` may be `to`.
    ::new (static_cast<void*>(__builtin_addressof(to))) target(value);
  } else {
    std::forward<To>(to) = std::forward<From>(from);
  }
}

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
    for (std::size_t i = 0; i < sizeof(T); ++i) reinterpret_cast<unsigned char*>(&zeroed)[i] = 0;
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

/// A `T` or nothing: the state of a reduction whose operator has no known identity.
template <class T>
struct maybe {
  slot<T> held = slot<T>::blank();
  bool present = false;
};

}  // namespace detail
}  // namespace dstl
