// The simulator's definitions of the CUDA types and constants that kernels and dstl's interface
// use.
#pragma once

// The name, number and description of each error.
// clang-format off
#define DSTL_ERRORS(each) \
  each(cudaSuccess, 0, "no error") \
  each(cudaErrorInvalidValue, 1, "invalid argument") \
  each(cudaErrorMemoryAllocation, 2, "out of memory") \
  each(cudaErrorInvalidConfiguration, 9, "invalid configuration argument") \
  each(cudaErrorInvalidPitchValue, 12, "invalid pitch argument") \
  each(cudaErrorInvalidSymbol, 13, "invalid device symbol") \
  each(cudaErrorInsufficientDriver, 35, "the driver is too old") \
  each(cudaErrorNoDevice, 100, "no CUDA-capable device is detected") \
  each(cudaErrorInvalidDevice, 101, "invalid device ordinal") \
  each(cudaErrorInvalidResourceHandle, 400, "invalid resource handle") \
  each(cudaErrorNotReady, 600, "device not ready") \
  each(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered") \
  each(cudaErrorLaunchFailure, 719, "unspecified launch failure") \
  each(cudaErrorStreamCaptureUnsupported, 900, "not permitted during capture") \
  each(cudaErrorUnknown, 999, "unknown error")
// clang-format on
#define DSTL_ENUMERATOR(name, number, text) name = number,
#define DSTL_NAME(name, number, text) \
  if (error == name) return #name;
#define DSTL_DESCRIPTION(name, number, text) \
  if (error == name) return text;

enum cudaError { DSTL_ERRORS(DSTL_ENUMERATOR) };  // NOLINT(performance-enum-size): as in CUDA.
using cudaError_t = cudaError;

inline const char* cudaGetErrorName(cudaError_t error) {
  DSTL_ERRORS(DSTL_NAME)
  return "unrecognized error code";
}
inline const char* cudaGetErrorString(cudaError_t error) {
  DSTL_ERRORS(DSTL_DESCRIPTION)
  return "unrecognized error code";
}

#undef DSTL_DESCRIPTION
#undef DSTL_NAME
#undef DSTL_ENUMERATOR
#undef DSTL_ERRORS

inline constexpr unsigned cudaEventDisableTiming = 2;
inline constexpr unsigned cudaStreamDefault = 0;
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaHostAllocMapped = 2;

#define DSTL_VECTOR_TYPES(name, T)                                              \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                    \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }            \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

DSTL_VECTOR_TYPES(char, signed char)
DSTL_VECTOR_TYPES(uchar, unsigned char)
DSTL_VECTOR_TYPES(short, short)
DSTL_VECTOR_TYPES(ushort, unsigned short)
DSTL_VECTOR_TYPES(int, int)
DSTL_VECTOR_TYPES(uint, unsigned)
DSTL_VECTOR_TYPES(long, long)
DSTL_VECTOR_TYPES(ulong, unsigned long)
DSTL_VECTOR_TYPES(longlong, long long)
DSTL_VECTOR_TYPES(ulonglong, unsigned long long)
DSTL_VECTOR_TYPES(float, float)
DSTL_VECTOR_TYPES(double, double)

#undef DSTL_VECTOR_TYPES

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 extents) : dim3(extents.x, extents.y, extents.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

// Plain globals suffice because only one kernel runs at a time. The scheduler updates them when it
// switches threads.
inline uint3 threadIdx;
inline uint3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;
inline constexpr int warpSize = 32;
