// Selects the back end, and detects whether this compiler can launch kernels for it.
#pragma once

#include <dstl/runtime/one_back_end.hpp>
#include <dstl/utility/integer.hpp>

#if defined(DSTL_BACKEND_SIMULATOR) && (defined(DSTL_BACKEND_HOST) || defined(__CUDACC__))
#error "dstl: the simulator is a back end of its own, for an ordinary C++ compiler"
#endif
#if !defined(DSTL_BACKEND_HOST) && !defined(DSTL_BACKEND_SIMULATOR) && !defined(DSTL_BACKEND_CUDA)
#define DSTL_BACKEND_CUDA
#endif

// Code that depends on whether the compiler can launch kernels lives in an inline namespace named
// DSTL_PER_COMPILER, so that the linker never confuses g++'s copy of a function with nvcc's.
#if (defined(DSTL_BACKEND_CUDA) && defined(__CUDACC__)) || defined(DSTL_BACKEND_SIMULATOR)
#define DSTL_HAS_KERNELS
#define DSTL_PER_COMPILER with_kernels
#else
#define DSTL_PER_COMPILER without_kernels
#endif

// In a DSTL_FN function, DSTL_IF_IN_KERNEL holds the statements that run in a kernel, and the
// DSTL_ELSE_ON_HOST after it holds those that run on the host. The simulator chooses at run time.
#ifdef __CUDA_ARCH__
#define DSTL_IF_IN_KERNEL(...) __VA_ARGS__
#define DSTL_ELSE_ON_HOST(...)
#elif defined(DSTL_BACKEND_SIMULATOR)
#define DSTL_IF_IN_KERNEL(...)                   \
  if (::dstl::detail::simulator::is_in_kernel) { \
    __VA_ARGS__                                  \
  }
// NOLINTBEGIN(readability-else-after-return)
#define DSTL_ELSE_ON_HOST(...) \
  else {                       \
    __VA_ARGS__                \
  }
// NOLINTEND(readability-else-after-return)
#else
#define DSTL_IF_IN_KERNEL(...)
#define DSTL_ELSE_ON_HOST(...) __VA_ARGS__
#endif

namespace dstl {

/// True on the host back end, which has no kernels: "device" memory is ordinary RAM, and algorithms
/// are plain loops.
#ifdef DSTL_BACKEND_HOST
inline constexpr bool is_host_backend = true;
#else
inline constexpr bool is_host_backend = false;
#endif

/// True on the simulator back end, which runs kernels on the CPU.
#ifdef DSTL_BACKEND_SIMULATOR
inline constexpr bool is_simulator = true;

namespace detail::simulator {
/// True while the calling host thread is running a simulated kernel's code.
inline thread_local bool is_in_kernel = false;
}  // namespace detail::simulator
#else
inline constexpr bool is_simulator = false;
#endif

}  // namespace dstl
