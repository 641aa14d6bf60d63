// Macros that mark code for the host, the device or both, and that hide compiler differences.
#pragma once

#ifndef __cpp_concepts
#error "dstl needs C++20: pass -std=c++20 to the C++ compiler and to nvcc"
#endif

// The simulator defines `__CUDACC__` too, after this point. So dstl's headers test this macro.
#ifdef __CUDACC__
#define DSTL_CUDA_COMPILER

/// Marks a function or lambda as callable from both host and device code.
#define DSTL_FN __host__ __device__
#else
#define DSTL_FN
#endif

// nvcc only warns when a DSTL_FN function calls host code, and the kernel then computes wrong
// results. This pragma turns those warnings into errors for the rest of the translation unit,
// unless DSTL_ALLOW_HOST_CALLS is defined.
#if defined(__NVCC__) && defined(__CUDACC__) && !defined(DSTL_ALLOW_HOST_CALLS)
#pragma nv_diag_error 20011, 20013, 20014, 20015
#endif

// Goes before a DSTL_FN function whose template arguments decide whether it runs on the host or the
// device. It turns off nvcc's execution-space check for that function alone. Such a function must
// therefore not call a user's function directly, because the call would go unchecked.
#ifdef __NVCC__
#define DSTL_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define DSTL_EITHER_SIDE
#endif

// Declares an empty constant object that both host and device code can use.
#ifdef __CUDA_ARCH__
#define DSTL_CONSTANT [[maybe_unused]] __device__ constexpr
#else
#define DSTL_CONSTANT inline constexpr
#endif

// Put one of these macros before a loop to force or prevent unrolling. An array can stay in
// registers only if the loops that index it are unrolled.
#ifdef __CUDA_ARCH__
#define DSTL_UNROLL _Pragma("unroll")
#define DSTL_NO_UNROLL _Pragma("unroll 1")
#else
#define DSTL_UNROLL
#define DSTL_NO_UNROLL
#endif

namespace dstl::detail {

/// A replacement for `std::declval`, which clang does not allow in device code.
template <class T>
DSTL_FN T&& declval() noexcept;

}  // namespace dstl::detail
