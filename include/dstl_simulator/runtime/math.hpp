// CUDA's fast-math functions and rounding intrinsics. The simulator computes them at full accuracy,
// so their last bits may differ from a GPU's.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include <dstl/runtime/backend.hpp>

// The C library declares these names for its own use, so they must be macros.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf
#define __powf powf

namespace dstl::detail::simulator {

/// Converts a whole number as a GPU does: it saturates, and a NaN becomes 0.
template <std::integral T>
T saturating_cast(double whole) {
  using limits = std::numeric_limits<T>;
  if (std::isnan(whole)) return 0;
  if (whole <= static_cast<double>(limits::min())) return limits::min();
  return whole >= static_cast<double>(limits::max()) ? limits::max() : static_cast<T>(whole);
}

namespace builtins {

inline float __fdividef(float a, float b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return std::fmin(std::fmax(x, 0.0F), 1.0F); }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return std::fma(a, b, c); }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return std::sqrt(x); }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __ddiv_rn(double a, double b) { return a / b; }
inline double __fma_rn(double a, double b, double c) { return std::fma(a, b, c); }
inline float rcbrtf(float x) { return 1 / std::cbrt(x); }
inline float norm3df(float x, float y, float z) { return std::hypot(x, y, z); }
inline double normcdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }
inline float normcdff(float x) { return static_cast<float>(normcdf(x)); }

#define DSTL_ROUNDINGS(name, To, From)                                       \
  inline To name##_rn(From x) { return saturating_cast<To>(std::rint(x)); }  \
  inline To name##_rz(From x) { return saturating_cast<To>(std::trunc(x)); } \
  inline To name##_rd(From x) { return saturating_cast<To>(std::floor(x)); } \
  inline To name##_ru(From x) { return saturating_cast<To>(std::ceil(x)); }
DSTL_ROUNDINGS(__float2int, int, float)
DSTL_ROUNDINGS(__float2uint, unsigned, float)
DSTL_ROUNDINGS(__float2ll, long long, float)
DSTL_ROUNDINGS(__double2int, int, double)
DSTL_ROUNDINGS(__double2ll, long long, double)
#undef DSTL_ROUNDINGS

inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }
inline float __double2float_rn(double x) { return static_cast<float>(x); }

inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffffU) * (b & 0xffffffU); }
inline int __mul24(int a, int b) {
  return static_cast<int>(std::int64_t{a << 8 >> 8} * (b << 8 >> 8));
}

/// Returns nanoseconds on the host's clock.
inline long long clock64() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace builtins
}  // namespace dstl::detail::simulator

// C23 added these to the C library. CUDA has always had them.
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 41
inline double sinpi(double x) { return std::sin(std::numbers::pi * std::remainder(x, 2)); }
inline double cospi(double x) { return std::cos(std::numbers::pi * std::remainder(x, 2)); }
inline float sinpif(float x) { return static_cast<float>(sinpi(x)); }
inline float cospif(float x) { return static_cast<float>(cospi(x)); }
#endif
