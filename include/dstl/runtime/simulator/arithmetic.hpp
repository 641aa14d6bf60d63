// The simulator's versions of CUDA's atomics, bit intrinsics, `min` and `max`. Each supports the
// same types as in CUDA.
#pragma once

#include <dstl/runtime/simulator/language.hpp>

namespace dstl::detail::simulator {

/// Atomically replaces the value `old` at `address` with `op(old)`, and returns `old`. An update
/// that changes nothing counts as a poll, because the thread may be spinning.
template <class T, class Op>
T update(T* address, Op op, access_kind kind = access_kind::atomic_update) {
  scheduler& kernel = scheduler::current();
  if (watcher != nullptr) watcher->atomic(address, sizeof(T), kind);
  set_in_user_code(false);
  const T old = *address;
  const T next = op(old);
  *address = next;
  set_in_user_code(true);
  if (bits_of(next) != bits_of(old)) {
    kernel.note_progress();
  } else {
    kernel.poll(address, 16);
  }
  return old;
}

namespace builtins {

#define DSTL_ATOMIC_NAMED(name, T, next)                                            \
  inline T name(T* address, T x) {                                                  \
    constexpr bool is_exchange = std::string_view(#name).starts_with("atomicExch"); \
    return update(                                                                  \
        address, [=]([[maybe_unused]] T old) -> T { return next; },                 \
        is_exchange ? access_kind::atomic_write : access_kind::atomic_update);      \
  }
#define DSTL_ATOMIC(name, T, next)         \
  DSTL_ATOMIC_NAMED(name, T, next)         \
  DSTL_ATOMIC_NAMED(name##_block, T, next) \
  DSTL_ATOMIC_NAMED(name##_system, T, next)
#define DSTL_WORD_ATOMIC(name, next) \
  DSTL_ATOMIC(name, int, next)       \
  DSTL_ATOMIC(name, unsigned, next)  \
  DSTL_ATOMIC(name, unsigned long long, next)
#define DSTL_COMPARE_AND_SWAP(name, T)                                                             \
  inline T name(T* address, T expected, T x) {                                                     \
    return update(                                                                                 \
        address, [=](T old) { return old == expected ? x : old; }, access_kind::compare_and_swap); \
  }
#define DSTL_WORD_COMPARE_AND_SWAP(name) \
  DSTL_COMPARE_AND_SWAP(name, int)       \
  DSTL_COMPARE_AND_SWAP(name, unsigned)  \
  DSTL_COMPARE_AND_SWAP(name, unsigned long long)

DSTL_WORD_ATOMIC(atomicAdd, sum(old, x))
DSTL_ATOMIC(atomicAdd, float, old + x)
DSTL_ATOMIC(atomicAdd, double, old + x)
DSTL_ATOMIC(atomicSub, int, static_cast<int>(static_cast<unsigned>(old) - static_cast<unsigned>(x)))
DSTL_ATOMIC(atomicSub, unsigned, old - x)
DSTL_WORD_ATOMIC(atomicExch, x)
DSTL_ATOMIC(atomicExch, float, x)
DSTL_WORD_ATOMIC(atomicMin, lesser(old, x))
DSTL_ATOMIC(atomicMin, long long, lesser(old, x))
DSTL_WORD_ATOMIC(atomicMax, greater_of(old, x))
DSTL_ATOMIC(atomicMax, long long, greater_of(old, x))
DSTL_ATOMIC(atomicInc, unsigned, old >= x ? 0 : old + 1)
DSTL_ATOMIC(atomicDec, unsigned, old == 0 || old > x ? x : old - 1)
DSTL_WORD_ATOMIC(atomicAnd, (old & x))
DSTL_ATOMIC(atomicAnd, long long, (old & x))
DSTL_WORD_ATOMIC(atomicOr, old | x)
DSTL_ATOMIC(atomicOr, long long, old | x)
DSTL_WORD_ATOMIC(atomicXor, old ^ x)
DSTL_ATOMIC(atomicXor, long long, old ^ x)
DSTL_WORD_COMPARE_AND_SWAP(atomicCAS)
DSTL_WORD_COMPARE_AND_SWAP(atomicCAS_block)
DSTL_WORD_COMPARE_AND_SWAP(atomicCAS_system)
DSTL_COMPARE_AND_SWAP(atomicCAS, unsigned short)

#undef DSTL_WORD_COMPARE_AND_SWAP
#undef DSTL_COMPARE_AND_SWAP
#undef DSTL_WORD_ATOMIC
#undef DSTL_ATOMIC
#undef DSTL_ATOMIC_NAMED

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(static_cast<unsigned>(x)); }
inline int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int i = 0; i < 64; ++i, x >>= 1U) reversed = reversed << 1U | (x & 1U);
  return reversed;
}
inline unsigned __brev(unsigned x) { return static_cast<unsigned>(__brevll(x) >> 32U); }

/// Returns the position of the `offset`th set bit of `mask`, counting from `base`, or all ones if
/// there is none. A negative `offset` counts downwards.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1U) != 0 ? base : ~0U;
  for (int left = offset < 0 ? -offset : offset; base < 32; base += offset < 0 ? ~0U : 1U) {
    if ((mask >> base & 1U) != 0 && --left == 0) return base;
  }
  return ~0U;
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32U | low) >> lesser(shift, 32U));
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, 32 - lesser(shift, 32U));
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i)
    result |= static_cast<unsigned>(
                  (std::uint64_t{high} << 32U | low) >> 8 * (selector >> 4 * i & 7U) & 0xffU)
              << 8 * i;
  return result;
}

inline int __mulhi(int a, int b) { return static_cast<int>(std::int64_t{a} * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(std::uint64_t{a} * b >> 32U);
}
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return multiply_high(a, b);
}
inline long long __mul64hi(long long a, long long b) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  return static_cast<long long>(multiply_high(x, y) - (a < 0 ? y : 0) - (b < 0 ? x : 0));
}

inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return std::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }

inline float rsqrtf(float x) { return 1 / std::sqrt(x); }
inline double rsqrt(double x) { return 1 / std::sqrt(x); }

// `min` and `max` are not templates, so that under `using namespace std` overload resolution
// prefers them to the standard library's, as it does in CUDA.
#define DSTL_MIN_MAX(A, B, least, greatest)                \
  inline auto min(A a, B b) {                              \
    using T = decltype(a + b);                             \
    return least(static_cast<T>(a), static_cast<T>(b));    \
  }                                                        \
  inline auto max(A a, B b) {                              \
    using T = decltype(a + b);                             \
    return greatest(static_cast<T>(a), static_cast<T>(b)); \
  }
#define DSTL_MIN_MAX_MIXED(A, B, ...) \
  DSTL_MIN_MAX(A, A, __VA_ARGS__)     \
  DSTL_MIN_MAX(A, B, __VA_ARGS__)     \
  DSTL_MIN_MAX(B, A, __VA_ARGS__)     \
  DSTL_MIN_MAX(B, B, __VA_ARGS__)
DSTL_MIN_MAX_MIXED(int, unsigned, lesser, greater_of)
DSTL_MIN_MAX_MIXED(long, unsigned long, lesser, greater_of)
DSTL_MIN_MAX_MIXED(long long, unsigned long long, lesser, greater_of)
DSTL_MIN_MAX_MIXED(float, double, std::fmin, std::fmax)
#undef DSTL_MIN_MAX_MIXED
#undef DSTL_MIN_MAX

}  // namespace builtins
}  // namespace dstl::detail::simulator
