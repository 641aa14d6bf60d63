// The element types that properties are tried on, their random values, and functions of them.
#pragma once

#include <cmath>
#include <cstring>
#include <limits>
#include <ostream>
#include <tuple>

#include <dstl/half.hpp>

#include "support/common.hpp"

namespace test {

/// Twelve bytes with no default constructor, and arithmetic that wraps.
struct triple {
  std::uint32_t x, y, z;

  DSTL_FN triple(int seed) : x(seed), y(x * 7), z(~x) {}
  DSTL_FN triple(std::uint32_t a, std::uint32_t b, std::uint32_t c) : x(a), y(b), z(c) {}
  DSTL_FN friend bool operator==(triple a, triple b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
  DSTL_FN friend bool operator<(triple a, triple b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
  }
  DSTL_FN friend bool operator>(triple a, triple b) { return b < a; }
  DSTL_FN friend triple operator+(triple a, triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  DSTL_FN friend triple operator-(triple a, triple b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  DSTL_FN friend triple operator*(triple a, triple b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend std::uint32_t operator+(triple a) { return a.x; }  // For printing.
};

/// Types in and out, and whether functions take their operands by reference.
template <class In, class Out, bool ByReference>
struct element_types {
  using in = In;
  using out = Out;
  using operand = std::conditional_t<ByReference, const In&, In>;
};

template <bool ByReference>
using all_element_types =
    std::tuple<element_types<std::int32_t, std::int32_t, ByReference>,
               element_types<std::int8_t, std::int8_t, ByReference>,
               element_types<std::uint32_t, std::uint32_t, ByReference>,
               element_types<float, float, ByReference>, element_types<triple, triple, ByReference>,
               element_types<std::int64_t, std::int64_t, ByReference>,
               element_types<std::uint8_t, std::int32_t, ByReference>,
               element_types<std::uint64_t, std::uint64_t, ByReference>,
               element_types<float, double, ByReference>,
               element_types<dstl::half, dstl::half, ByReference>,
               element_types<std::int32_t, std::int8_t, ByReference>,
               element_types<dstl::bfloat16, dstl::bfloat16, ByReference>,
               element_types<double, float, ByReference>>;

using dstl::detail::floating;
using dstl::detail::half_precision;
using dstl::detail::widened;

template <std::size_t Sample>
using sampled_types = std::tuple_element_t<Sample % 13, all_element_types<Sample % 2 == 1>>;

enum class values : unsigned char {
  any,
  ordered,   ///< No NaN, and the two zeros count as one value.
  sortable,  ///< The same, with NaNs of both signs.
  exact      ///< Sums of products neither overflow nor round.
};

/// Fills the memory around the ranges. It is never drawn, so no function may see it.
inline constexpr int poison = 113;

template <class T>
T random_value(std::mt19937_64& engine, values kind) {
  const std::uint64_t bits = engine();
  const bool is_extreme = engine() % 8 == 0;
  if constexpr (half_precision<T>) {
    // A bfloat16 holds the integers up to 256.
    if (kind == values::exact) return static_cast<float>(bits % 3) - 1;
    const float value =
        is_extreme ? random_value<float>(engine, kind) : static_cast<float>(bits % 4096) / 32 - 64;
    if (std::isnan(value) && std::signbit(value)) return dstl::detail::with_bits<T>(0xffff);
    return widened(T(value)) == poison ? 1 : value;
  } else if constexpr (std::is_class_v<T>) {
    return {static_cast<std::uint32_t>(bits % 5), static_cast<std::uint32_t>(bits >> 32U),
            static_cast<std::uint32_t>(bits)};
  } else if constexpr (std::is_floating_point_v<T>) {
    const T extremes[] = {INFINITY, -INFINITY, T(-0.0), 0, kind == values::ordered ? 1 : NAN};
    if (kind == values::sortable && engine() % 8 == 0) return bits % 2 == 0 ? NAN : -NAN;
    if (is_extreme && (kind != values::exact || engine() % 16 == 0)) return extremes[bits % 5];
    if (kind == values::exact) return static_cast<T>(bits % 16) - 8;
    return std::ldexp(static_cast<T>(static_cast<std::int32_t>(bits)),
                      static_cast<int>(bits >> 56U) - 170);
  } else {
    using limits = std::numeric_limits<T>;
    if (kind == values::exact && limits::is_signed && sizeof(T) > 1)
      return static_cast<T>(bits % 200) - 100;
    const T extremes[] = {limits::min(), limits::max(), 0, static_cast<T>(-1)};
    const T value = is_extreme ? extremes[bits % 4] : static_cast<T>(bits);
    return value == poison ? 1 : value;
  }
}

/// The order that `less` is to give: a NaN lies beyond the infinity of its sign.
struct nans_at_ends {
  template <class T>
  static int side_of(const T& x) {
    if constexpr (floating<T>) {
      unsigned char last = 0;  // A 16-bit NaN may lose its sign as it converts.
      std::memcpy(&last, reinterpret_cast<const char*>(&x) + sizeof x - 1, 1);
      if (std::isnan(widened(x))) return last >= 0x80 ? -1 : 1;
    }
    return 0;
  }
  template <class A, class B>
  bool operator()(const A& a, const B& b) const {
    return side_of(a) < side_of(b) || widened(a) < widened(b);
  }
};

template <class T>
bool are_same(const T& a, const T& b, values kind) {
  if constexpr (half_precision<T>) {
    return are_same(widened(a), widened(b), kind == values::sortable ? values::ordered : kind) &&
           (kind != values::sortable || nans_at_ends::side_of(a) == nans_at_ends::side_of(b));
  } else if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(a))
      return std::isnan(b) && (kind != values::sortable || std::signbit(a) == std::signbit(b));
    if (kind == values::any && std::signbit(a) != std::signbit(b)) return false;
  }
  return a == b;
}

/// A number below 100 that depends on an element's bits.
template <class T>
DSTL_FN int key(const T& element) {
  std::uint64_t bits = 0;
  memcpy(&bits, static_cast<const void*>(&element), sizeof(T) < 8 ? sizeof(T) : 8);
  return static_cast<int>(static_cast<std::uint32_t>(bits * 0x9E3779B97F4A7C15U >> 40U) % 100);
}

/// Orders any elements, NaNs too.
inline constexpr auto by_bits = [](const auto& a, const auto& b) {
  return std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof a) < 0;
};

/// Reports a function's operand that is not an element of the ranges.
struct witness {
  int* complaint = nullptr;
  /// Where the elements are, if the call promises to give them at their own addresses.
  std::uintptr_t begin = 0;
  std::uintptr_t end = UINTPTR_MAX;

  template <class Operand>
  DSTL_FN int key_of(const std::remove_cvref_t<Operand>& operand) const {
    const auto address = reinterpret_cast<std::uintptr_t>(&operand);
    if (complaint != nullptr && operand == std::remove_cvref_t<Operand>(poison)) *complaint = 1;
    if (std::is_reference_v<Operand> && (address < begin || address >= end)) *complaint = 2;
    return key(operand);
  }
};

template <class Operand>
struct key_is_odd : witness {
  DSTL_FN bool operator()(Operand x) const { return key_of<Operand>(x) % 2 != 0; }
};
template <class Operand>
struct key_is_large : witness {
  DSTL_FN bool operator()(Operand x) const { return key_of<Operand>(x) >= 97; }
};
template <class Operand, class T = std::remove_cvref_t<Operand>>
struct key_as_element : witness {
  /// Sums of 16-bit floats are exact only while they are small.
  DSTL_FN T operator()(Operand x) const {
    return static_cast<T>(key_of<Operand>(x) % (half_precision<T> ? 2 : 100));
  }
};
/// Has many ties, so that it shows stability.
template <class Operand>
struct tens_are_less : witness {
  DSTL_FN bool operator()(Operand a, Operand b) const {
    return key_of<Operand>(a) / 10 < key_of<Operand>(b) / 10;
  }
};
/// A comparison that is no order. Its answers change from call to call, and from thread to thread.
template <class Operand>
struct wrong_order : witness {
  static constexpr int kinds = 6;
  int kind;
  mutable std::uint64_t calls = 0;

  DSTL_FN bool operator()(Operand a, Operand b) const {
    const int first = key_of<Operand>(a);
    const int second = key_of<Operand>(b);
    index thread = 0;
#ifdef DSTL_HAS_KERNELS
    DSTL_IF_IN_KERNEL(thread = index{blockIdx.x} * 1024 + threadIdx.x;)
#endif
    const std::uint64_t luck =
        dstl::detail::random_bits(++calls * 10'000 + first * 100 + second, thread);
    const bool answers[kinds] = {
        luck % 2 == 0,
        (first < second) != (luck % 512 == 0),
        first != 7 && second != 7 && first < second,  // As if 7 were a NaN.
        true,
        first != second,
        luck % 512 == 0};
    return answers[kind];
  }
};
template <class Operand>
struct tens_are_equal : witness {
  DSTL_FN bool operator()(Operand a, Operand b) const {
    return key_of<Operand>(a) / 10 == key_of<Operand>(b) / 10;
  }
};
/// Associative, but does not commute.
template <class Operand, class T = std::remove_cvref_t<Operand>>
struct last_of_the_marked : witness {
  DSTL_FN T operator()(Operand a, Operand b) const {
    key_of<Operand>(a);
    return key_of<Operand>(b) % 13 == 0 ? b : a;
  }
};
/// Neither associative nor commutative.
template <class T>
struct mixed_keys {
  DSTL_FN T operator()(T a, T b) const { return static_cast<T>((key(a) * 3 + key(b)) % 100); }
};

}  // namespace test
