// Atomic operations on a number passed by reference. They work on every back end.
#pragma once

#include <dstl/simt/atomic.hpp>

namespace dstl {
namespace detail {

/// A writable number that is small enough for an atomic operation.
template <class T>
concept atomic_number = number<T> && !std::is_const_v<T> && fits_a_word<T>;

/// Atomically replaces `cell` with `Op{}(cell, operand)`, and returns the old value.
template <class Op, bool OnlyIntegers = false>
struct atomic_function {
  template <atomic_number T>
    requires(!OnlyIntegers || std::is_integral_v<T>)
  DSTL_FN T operator()(T& cell, std::type_identity_t<T> operand) const {
    return detail::update_atomically(cell, operand, Op{});
  }
};

/// Replaces the cell if `Beats{}(operand, cell)`. For integers that is `Extreme`, which has an
/// instruction of its own.
template <class Extreme, class Beats>
struct atomic_extreme_function {
  template <atomic_number T>
  DSTL_FN T operator()(T& cell, std::type_identity_t<T> operand) const {
    if constexpr (floating<T>) {
      return detail::update_atomically(cell, operand,
                                       [](T old, T x) { return Beats{}(x, old) ? x : old; });
    } else {
      return detail::update_atomically(cell, operand, Extreme{});
    }
  }
};

/// Like `atomic_function`, but accepts only integers.
template <class Op>
using atomic_bits_function = atomic_function<Op, true>;

struct compare_exchange_function {
  template <atomic_number T>
  DSTL_FN T operator()(T& cell, std::type_identity_t<T> expected,
                       std::type_identity_t<T> desired) const {
    return same_bits<T>(detail::swap_word_if(cell, same_bits<word_of<T>>(expected),
                                             same_bits<word_of<T>>(desired)));
  }
};

struct load_function {
  template <class T>
    requires atomic_number<std::remove_const_t<T>>
  DSTL_FN std::remove_const_t<T> operator()(T& cell) const {
    return same_bits<std::remove_const_t<T>>(detail::load_word(cell));
  }
};

struct store_function {
  template <atomic_number T>
  DSTL_FN void operator()(T& cell, std::type_identity_t<T> value) const {
#ifdef __CUDA_ARCH__
    *reinterpret_cast<volatile word_of<T>*>(&cell) = same_bits<word_of<T>>(value);
#else
    detail::update_atomically(cell, value, replacement{});
#endif
  }
};

}  // namespace detail

/// `atomic_add(cell, x) -> T`
///
/// Atomically adds `x` to `cell`, which is a number of 1 to 8 bytes, and returns the old value.
/// Integers wrap around on overflow. The operation is relaxed: it does not order other memory
/// accesses. In a kernel, `cell` must be in device memory or shared memory.
///
/// @snippet doc/containers.cu atomic
DSTL_CONSTANT detail::atomic_function<detail::wrapping_sum> atomic_add{};
/// `atomic_min(cell, x) -> T` stores `x` if `x < cell`, and returns the old value. A NaN is
/// therefore never stored and never replaced.
DSTL_CONSTANT detail::atomic_extreme_function<minimum<>, less<>> atomic_min{};
/// `atomic_max(cell, x) -> T` stores `x` if `cell < x`, and returns the old value. A NaN is
/// therefore never stored and never replaced.
DSTL_CONSTANT detail::atomic_extreme_function<maximum<>, greater<>> atomic_max{};
/// `atomic_and(cell, x) -> T` applies `cell &= x` to an integer, and returns the old value.
DSTL_CONSTANT detail::atomic_bits_function<bit_and<>> atomic_and{};
/// `atomic_or(cell, x) -> T` applies `cell |= x` to an integer, and returns the old value.
DSTL_CONSTANT detail::atomic_bits_function<bit_or<>> atomic_or{};
/// `atomic_xor(cell, x) -> T` applies `cell ^= x` to an integer, and returns the old value.
DSTL_CONSTANT detail::atomic_bits_function<bit_xor<>> atomic_xor{};
/// `atomic_exchange(cell, x) -> T` stores `x`, and returns the old value.
DSTL_CONSTANT detail::atomic_function<detail::replacement> atomic_exchange{};
/// `atomic_compare_exchange(cell, expected, desired) -> T` stores `desired` if `cell` is bitwise
/// equal to `expected`. The call returns the old value whether or not it stored.
DSTL_CONSTANT detail::compare_exchange_function atomic_compare_exchange{};
/// `atomic_load(cell) -> T` reads a number that other threads may be changing atomically.
DSTL_CONSTANT detail::load_function atomic_load{};
/// `atomic_store(cell, x)` writes a number that other threads may be using atomically.
DSTL_CONSTANT detail::store_function atomic_store{};

}  // namespace dstl
