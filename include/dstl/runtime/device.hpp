#pragma once

#include <string>

#include <dstl/runtime/error.hpp>

#ifdef DSTL_BACKEND_CUDA
#include <dstl/runtime/cuda/device_scope.hpp>
#endif

namespace dstl {

/// Makes a GPU the calling thread's current one, until the end of the scope, and touches no other.
/// The host back end has one device, named "host".
class device {
 public:
  device() : device(current()) {}
  /// Throws `std::out_of_range` if there is no such device.
  explicit device(int id) : id_(checked(id)) {}
  device(const device&) = delete;
  device& operator=(const device&) = delete;
  ~device() {}  // NOLINT(modernize-use-equals-default): else compilers call a `device` unused.

  /// The GPU's number.
  [[nodiscard]] int id() const noexcept { return id_; }
  /// The number of the calling thread's current GPU.
  static int current() { return detail::current_device(); }

  /// The number of usable GPUs: 0 where there is no driver.
  static int count() noexcept { return detail::device_count(); }
  /// The card's model.
  [[nodiscard]] std::string name() const { return detail::device_name(id_); }
#ifdef DSTL_BACKEND_CUDA
  /// What `cudaGetDeviceProperties` gives. Only the CUDA back end has it.
  [[nodiscard]] cudaDeviceProp properties() const { return detail::device_properties(id_); }
#endif

 private:
  static int checked(int id) {
    current();  // With no usable GPU, this throws the error that says why.
    detail::require_index(id, count());
    return id;
  }

  int id_;
#ifdef DSTL_BACKEND_CUDA
  detail::device_scope scope_{id_};
#endif
};

}  // namespace dstl
