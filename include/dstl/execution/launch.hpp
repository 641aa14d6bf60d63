// `dstl::launch`, which launches a user's kernel without the `<<<>>>` syntax.
#pragma once

#include <concepts>
#include <string>

#include <dstl/execution/executor.hpp>
#include <dstl/memory/queued_work.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/simt/intrinsics.hpp>
#include <dstl/simt/launch.hpp>
#endif

namespace dstl {

/// Requests this many bytes of dynamic shared memory for each block. Pass it to `launch` after the
/// block shape.
struct shared_bytes {
  template <std::integral Count>
  explicit constexpr shared_bytes(Count n) : count(static_cast<std::size_t>(n)) {}
  std::size_t count;
};

#ifdef DSTL_HAS_KERNELS

/// `dynamic_shared<T>() -> T*`
///
/// In a kernel, returns the shared memory that `shared_bytes` requested. The memory is aligned to
/// 16 bytes, and is not initialised.
template <storable T>
__device__ T* dynamic_shared() {
  return static_cast<T*>(detail::dynamic_shared_storage());
}

#endif

namespace detail {
inline namespace DSTL_PER_COMPILER {

#ifdef DSTL_HAS_KERNELS

/// The shape of a grid or block. The integers are wider than those of `dim3`, so that an invalid
/// shape can be reported instead of being truncated.
struct launch_extents {
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  launch_extents(X width, Y height = 1, Z depth = 1) : sizes(width, height, depth) {}
  launch_extents(dim3 shape) : sizes(shape.x, shape.y, shape.z) {}

  /// Returns the shape as a `dim3`. Throws if an extent is below 1 or above its limit in `most`, or
  /// if the product of the extents exceeds `in_all`.
  [[nodiscard]] dim3 checked(const char* what, per_axis<3> most, index in_all,
                             const char* rule) const {
    bool fits = true;
    for (std::size_t axis = 0; axis < 3; ++axis)
      fits = fits && sizes[axis] > 0 && sizes[axis] <= most[axis];
    if (!fits || product(sizes) > in_all) {
      throw cuda_error(cudaErrorInvalidConfiguration,
                       std::string("dstl: a kernel cannot be launched with ") + what + " of " +
                           std::to_string(sizes[0]) + 'x' + std::to_string(sizes[1]) + 'x' +
                           std::to_string(sizes[2]) + ": " + rule);
    }
    return {static_cast<unsigned>(sizes[0]), static_cast<unsigned>(sizes[1]),
            static_cast<unsigned>(sizes[2])};
  }

  per_axis<3> sizes;
};

/// The type of `launch`. Each argument converts to the kernel's parameter type as in an ordinary
/// call, so a container converts to its view.
struct launch_function {
  template <class... Parameters>
  void operator()(const on_stream& where, void (*kernel)(Parameters...), launch_extents grid,
                  launch_extents block, shared_bytes shared,
                  std::type_identity_t<Parameters>... arguments) const {
    launch_shape shape(0);
    shape.grid =
        grid.checked("a grid", {largest_grid, 65535, 65535}, largest_index,
                     "it takes 1 to 2^31 - 1 blocks along x, and 1 to 65535 along y and z");
    shape.block = block.checked("a block", {1024, 1024, 64}, 1024,
                                "it takes 1 to 1024 threads, and at most 64 along z");
    shape.shared_bytes = shared.count;
    if (shared.count > 0 && shared.count > static_cast<std::size_t>(most_shared_bytes())) {
      throw cuda_error(cudaErrorInvalidValue, "dstl: a kernel cannot be launched with " +
                                                  std::to_string(shared.count) +
                                                  " bytes of shared memory: this device has " +
                                                  std::to_string(most_shared_bytes()));
    }
    recording::require_stream(where.stream);
    launch_kernel(kernel, shape, where.stream, arguments...);
    queued_work::note(where.stream);
  }

  template <class... Parameters>
  void operator()(const on_stream& where, void (*kernel)(Parameters...), launch_extents grid,
                  launch_extents block, std::type_identity_t<Parameters>... arguments) const {
    (*this)(where, kernel, grid, block, shared_bytes{0}, arguments...);
  }

  template <class... Parameters>
  void operator()(void (*kernel)(Parameters...), launch_extents grid, launch_extents block,
                  shared_bytes shared, std::type_identity_t<Parameters>... arguments) const {
    (*this)(on(default_stream()), kernel, grid, block, shared, arguments...);
    wait(default_stream());
  }

  template <class... Parameters>
  void operator()(void (*kernel)(Parameters...), launch_extents grid, launch_extents block,
                  std::type_identity_t<Parameters>... arguments) const {
    (*this)(kernel, grid, block, shared_bytes{0}, arguments...);
  }
};

#else
struct launch_function {
  template <class... Args>
  void operator()(Args&&... /*args*/) const {
    static_assert(sizeof...(Args) < 0,
                  "dstl: launch needs kernels; call it from a .cu file, or build with "
                  "-DDSTL_BACKEND_SIMULATOR");
  }
};
#endif

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `launch([on(stream),] kernel, blocks, threads[, shared_bytes{n}], arguments...)`
///
/// Runs a `__global__` function, on CUDA or in the simulator. `blocks` and `threads` can each be a
/// number or a `dim3`. A container argument converts to the view that the kernel takes. The call
/// waits for the kernel to finish, unless you pass a stream. An invalid shape or a fault in the
/// kernel throws `cuda_error`.
///
/// @snippet 03_kernel.cu launch
inline constexpr detail::launch_function launch{};

}  // namespace dstl
