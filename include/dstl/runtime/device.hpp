// `dstl::device`, which selects a GPU and describes it.
#pragma once

#include <string>

#include <dstl/runtime/error.hpp>

#ifdef DSTL_BACKEND_CUDA
#include <dstl/runtime/cuda/device_scope.hpp>
#endif

namespace dstl {

/// Makes a GPU the calling thread's current device until the end of the scope. No other GPU is
/// initialised. The host back end has one device, named "host".
class device {
 public:
  device() : device(current()) {}
  /// Throws `std::out_of_range` if there is no such device.
  explicit device(int id) : id_(checked(id)) {}
  device(const device&) = delete;
  device& operator=(const device&) = delete;
  ~device() {}  // NOLINT(modernize-use-equals-default): else compilers call a `device` unused.

  /// Returns the GPU's device number.
  [[nodiscard]] int id() const noexcept { return id_; }
  /// Returns the device number of the calling thread's current GPU.
  static int current() { return detail::current_device(); }

  /// Returns the number of usable GPUs, which is 0 if there is no driver.
  static int count() noexcept { return detail::device_count(); }
  /// Returns the GPU's model name.
  [[nodiscard]] std::string name() const { return detail::device_name(id_); }
#ifdef DSTL_BACKEND_CUDA
  /// Returns the result of `cudaGetDeviceProperties`. Only the CUDA back end has this function.
  [[nodiscard]] cudaDeviceProp properties() const { return detail::device_properties(id_); }
#endif

 private:
  static int checked(int id) {
    current();  // If no GPU is usable, this call throws an error that says why.
    detail::require_index(id, count());
    return id;
  }

  int id_;
#ifdef DSTL_BACKEND_CUDA
  detail::device_scope scope_{id_};
#endif
};

}  // namespace dstl
