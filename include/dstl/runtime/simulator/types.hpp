// The simulator's definitions of the CUDA types and constants that kernels and dstl's interface
// use.
#pragma once

// NOLINTBEGIN(performance-enum-size): the sizes are CUDA's.
enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorLaunchFailure = 719,
  cudaErrorStreamCaptureUnsupported = 900
};
// NOLINTEND(performance-enum-size)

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
