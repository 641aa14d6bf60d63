// What the compiler and the chosen back end can do.
#pragma once

#include <cstddef>

#ifdef __CUDACC__
/// Marks a function or lambda as callable from both host and device code.
#define DSTL_FN __host__ __device__
#else
#define DSTL_FN
#endif

// Precedes a DSTL_FN function whose template arguments decide the side that it runs on. It turns
// nvcc's check off for that function alone, so such a function must not call a user's functor.
#ifdef __NVCC__
#define DSTL_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define DSTL_EITHER_SIDE
#endif

// Code that differs with the power to launch kernels lives in an inline namespace of this name, so
// that the linker never takes g++'s copy of a function for nvcc's.
#if defined(__CUDACC__) && !defined(DSTL_BACKEND_HOST)
#define DSTL_HAS_KERNELS
#define DSTL_PER_COMPILER with_kernels
#else
#define DSTL_PER_COMPILER without_kernels
#endif

// Declares an empty object that both host and device code can name.
#ifdef __CUDA_ARCH__
#define DSTL_CONSTANT [[maybe_unused]] __device__ constexpr
#else
#define DSTL_CONSTANT inline constexpr
#endif

namespace dstl {

/// True where "device" memory is ordinary RAM and algorithms run on the CPU.
#ifdef DSTL_BACKEND_HOST
inline constexpr bool is_host_backend = true;
#else
inline constexpr bool is_host_backend = false;
#endif

namespace detail {

/// A position, count or byte offset.
using index = std::ptrdiff_t;

inline constexpr index largest_index = __PTRDIFF_MAX__;

DSTL_FN constexpr index smaller(index a, index b) { return b < a ? b : a; }
DSTL_FN constexpr index larger(index a, index b) { return a < b ? b : a; }
DSTL_FN constexpr index divide_up(index a, index b) { return a / b + (a % b > 0 ? 1 : 0); }

/// As `std::declval`, which clang does not let device code name.
template <class T>
DSTL_FN T&& declval() noexcept;

template <class T>
inline constexpr index size_of = static_cast<index>(sizeof(T));

}  // namespace detail
}  // namespace dstl
