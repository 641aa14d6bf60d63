// Which back end the program uses, and what this compiler can do with it.
#pragma once

#include <dstl/runtime/one_back_end.hpp>
#include <dstl/utility/integer.hpp>

#if defined(DSTL_BACKEND_SIMULATOR) && (defined(DSTL_BACKEND_HOST) || defined(__CUDACC__))
#error "dstl: the simulator is a back end of its own, for an ordinary C++ compiler"
#endif
#if !defined(DSTL_BACKEND_HOST) && !defined(DSTL_BACKEND_SIMULATOR) && !defined(DSTL_BACKEND_CUDA)
#define DSTL_BACKEND_CUDA
#endif

// Code that differs with the power to launch kernels lives in an inline namespace of this name, so
// that the linker never takes g++'s copy of a function for nvcc's.
#if (defined(DSTL_BACKEND_CUDA) && defined(__CUDACC__)) || defined(DSTL_BACKEND_SIMULATOR)
#define DSTL_HAS_KERNELS
#define DSTL_PER_COMPILER with_kernels
#else
#define DSTL_PER_COMPILER without_kernels
#endif

// In a DSTL_FN function, this pair gives each side its own statements.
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

/// True where there are no kernels: "device" memory is RAM, and algorithms are plain loops.
#ifdef DSTL_BACKEND_HOST
inline constexpr bool is_host_backend = true;
#else
inline constexpr bool is_host_backend = false;
#endif

/// True where kernels run on the CPU, in the simulator.
#ifdef DSTL_BACKEND_SIMULATOR
inline constexpr bool is_simulator = true;

namespace detail::simulator {
inline thread_local bool is_in_kernel = false;
}
#else
inline constexpr bool is_simulator = false;
#endif

}  // namespace dstl
