// Atomic operations on a reference, for every back end.
#pragma once

#include <dstl/simt/atomic.hpp>

namespace dstl {
namespace detail {

template <class T>
concept atomic_number = number<T> && !std::is_const_v<T> && fits_a_word<T>;

template <class Op>
struct atomic_function {
  template <atomic_number T>
  DSTL_FN T operator()(T& cell, std::type_identity_t<T> operand) const {
    return detail::update_atomically(cell, operand, Op{});
  }
};

template <class Op>
struct atomic_bits_function {
  template <atomic_number T>
    requires std::is_integral_v<T>
  DSTL_FN T operator()(T& cell, std::type_identity_t<T> operand) const {
    return detail::update_atomically(cell, operand, Op{});
  }
};

struct compare_exchange_function {
  template <atomic_number T>
  DSTL_FN T operator()(T& cell, std::type_identity_t<T> expected,
                       std::type_identity_t<T> desired) const {
    return same_bits<T>(detail::swap_word_if(cell, same_bits<word_of<T>>(expected),
                                             same_bits<word_of<T>>(desired)));
  }
};

}  // namespace detail

/// `atomic_add(cell, x) -> T`
///
/// Adds `x` to a number of 1 to 8 bytes in one step, and gives the old value. Integers wrap round.
/// It orders no other access. In a kernel, the cell must be in device or shared memory.
///
/// @snippet doc/containers.cu atomic
DSTL_CONSTANT detail::atomic_function<detail::wrapping_sum> atomic_add{};
/// `atomic_min(cell, x) -> T` stores `x` if `x < cell`, so a NaN neither comes nor goes.
DSTL_CONSTANT detail::atomic_function<minimum<>> atomic_min{};
/// `atomic_max(cell, x) -> T` stores `x` if `cell < x`, so a NaN neither comes nor goes.
DSTL_CONSTANT detail::atomic_function<maximum<>> atomic_max{};
/// `atomic_and(cell, x) -> T` clears the bits of an integer that `x` lacks.
DSTL_CONSTANT detail::atomic_bits_function<bit_and<>> atomic_and{};
/// `atomic_or(cell, x) -> T` sets the bits of an integer that `x` has.
DSTL_CONSTANT detail::atomic_bits_function<bit_or<>> atomic_or{};
/// `atomic_xor(cell, x) -> T` flips the bits of an integer that `x` has.
DSTL_CONSTANT detail::atomic_bits_function<bit_xor<>> atomic_xor{};
/// `atomic_exchange(cell, x) -> T` stores `x`, and gives what it replaced.
DSTL_CONSTANT detail::atomic_function<detail::replacement> atomic_exchange{};
/// `atomic_compare_exchange(cell, expected, desired) -> T` stores `desired` if the cell has the
/// bits of `expected`, and gives the old value either way.
DSTL_CONSTANT detail::compare_exchange_function atomic_compare_exchange{};

}  // namespace dstl
