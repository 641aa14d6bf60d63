// The simulator's version of CUDA's half-precision types. `__half` is `dstl::half`, as it is on a
// GPU.
#pragma once

#include <cuda_runtime.h>

// Many programs define these macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#include <dstl/half.hpp>
#pragma pop_macro("max")
#pragma pop_macro("min")

using half = dstl::half;
// dstl declares a struct of this name for CUDA's own type, so the alias must be a macro.
#define __half dstl_half
using dstl_half = dstl::half;

struct alignas(4) __half2 {
  half x;
  half y;
};
using half2 = __half2;

inline half __float2half(float x) { return x; }
inline half __float2half_rn(float x) { return x; }
inline half __double2half(double x) { return x; }
inline half __int2half_rn(int x) { return x; }
inline float __half2float(half x) { return x; }
inline int __half2int_rn(half x) { return __float2int_rn(x); }
inline unsigned short __half_as_ushort(half x) { return std::bit_cast<unsigned short>(x); }
inline half __ushort_as_half(unsigned short bits) { return std::bit_cast<half>(bits); }

inline half2 make_half2(half x, half y) { return {x, y}; }
inline half2 __halves2half2(half x, half y) { return {x, y}; }
inline half2 __half2half2(half x) { return {x, x}; }
inline half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline half2 __float2half2_rn(float x) { return {x, x}; }
inline half2 __float22half2_rn(float2 both) { return {both.x, both.y}; }
inline float2 __half22float2(half2 both) { return {both.x, both.y}; }
inline half __low2half(half2 both) { return both.x; }
inline half __high2half(half2 both) { return both.y; }
inline float __low2float(half2 both) { return both.x; }
inline float __high2float(half2 both) { return both.y; }

#define DSTL_HALF_ARITHMETIC(name, name2, op)                               \
  inline half name(half a, half b) { return a op b; }                       \
  inline half2 name2(half2 a, half2 b) { return {a.x op b.x, a.y op b.y}; } \
  inline half2 operator op(half2 a, half2 b) { return name2(a, b); }        \
  inline half2& operator op## = (half2 & a, half2 b) { return a = name2(a, b); }
DSTL_HALF_ARITHMETIC(__hadd, __hadd2, +)
DSTL_HALF_ARITHMETIC(__hsub, __hsub2, -)
DSTL_HALF_ARITHMETIC(__hmul, __hmul2, *)
DSTL_HALF_ARITHMETIC(__hdiv, __h2div, /)
#undef DSTL_HALF_ARITHMETIC

inline half __hfma(half a, half b, half c) { return std::fma(double{a}, double{b}, double{c}); }
inline half2 __hfma2(half2 a, half2 b, half2 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
inline half __hneg(half x) { return -x; }
inline half __habs(half x) { return std::fabs(float{x}); }
inline half __hmin(half a, half b) { return std::fmin(float{a}, float{b}); }
inline half __hmax(half a, half b) { return std::fmax(float{a}, float{b}); }
inline bool __hisnan(half x) { return std::isnan(float{x}); }
inline bool __heq(half a, half b) { return a == b; }
inline bool __hlt(half a, half b) { return a < b; }
inline bool __hle(half a, half b) { return a <= b; }
inline bool __hgt(half a, half b) { return a > b; }
inline bool __hge(half a, half b) { return a >= b; }
inline bool __hne(half a, half b) { return a < b || a > b; }

inline half hsqrt(half x) { return std::sqrt(float{x}); }
inline half hexp(half x) { return std::exp(float{x}); }
inline half hlog(half x) { return std::log(float{x}); }
inline half hsin(half x) { return std::sin(float{x}); }
inline half hcos(half x) { return std::cos(float{x}); }
inline half hrcp(half x) { return 1 / float{x}; }

template <class Half>
  requires std::same_as<Half, half> || std::same_as<Half, half2>
Half atomicAdd(Half* address, std::type_identity_t<Half> x) {
  return dstl::detail::simulator::update(address, [=](Half old) { return old + x; });
}

#define DSTL_HALF_SHUFFLE(name)                                                  \
  template <class Half>                                                          \
    requires std::same_as<Half, half> || std::same_as<Half, half2>               \
  Half name(unsigned mask, Half value, int lane, int width = warpSize) {         \
    using word = dstl::detail::word_of<Half>;                                    \
    return std::bit_cast<Half>(                                                  \
        static_cast<word>(name(mask, std::bit_cast<word>(value), lane, width))); \
  }
DSTL_HALF_SHUFFLE(__shfl_sync)
DSTL_HALF_SHUFFLE(__shfl_up_sync)
DSTL_HALF_SHUFFLE(__shfl_down_sync)
DSTL_HALF_SHUFFLE(__shfl_xor_sync)
#undef DSTL_HALF_SHUFFLE
