// Marking code for the host, the device or both.
#pragma once

#ifdef __CUDACC__
/// Marks a function or lambda as callable from both host and device code.
#define DSTL_FN __host__ __device__
#else
#define DSTL_FN
#endif

// nvcc only warns when a DSTL_FN function calls host code, and the kernel then computes rubbish.
// These warnings are errors from here to the end of the file, unless DSTL_ALLOW_HOST_CALLS is
// defined.
#if defined(__NVCC__) && defined(__CUDACC__) && !defined(DSTL_ALLOW_HOST_CALLS)
#pragma nv_diag_error 20011, 20013, 20014, 20015
#endif

// Precedes a DSTL_FN function whose template arguments decide the side that it runs on. It turns
// nvcc's check off for that function alone, so such a function must not call a user's functor.
#ifdef __NVCC__
#define DSTL_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define DSTL_EITHER_SIDE
#endif

// Declares an empty object that both host and device code can name.
#ifdef __CUDA_ARCH__
#define DSTL_CONSTANT [[maybe_unused]] __device__ constexpr
#else
#define DSTL_CONSTANT inline constexpr
#endif

// These precede a loop. Only unrolled loops can index an array that is to stay in registers.
#ifdef __CUDA_ARCH__
#define DSTL_UNROLL _Pragma("unroll")
#define DSTL_NO_UNROLL _Pragma("unroll 1")
#else
#define DSTL_UNROLL
#define DSTL_NO_UNROLL
#endif

namespace dstl::detail {

/// As `std::declval`, which clang does not let device code name.
template <class T>
DSTL_FN T&& declval() noexcept;

}  // namespace dstl::detail
