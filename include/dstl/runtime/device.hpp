#pragma once

#include <string>

#include <dstl/runtime/backend.hpp>
#include <dstl/runtime/per_context.hpp>

namespace dstl {

/// Makes a GPU the calling thread's current one, until the end of the scope.
/// The host back end has one device, named "host".
class device {
 public:
  device() : device(current()) {}
  /// Throws `std::out_of_range` if there is no such device.
  explicit device(int id) : id_(id), previous_(current()) {
    detail::require_index(id, count());
    detail::select_device(id);
  }
  device(const device&) = delete;
  device& operator=(const device&) = delete;

  [[nodiscard]] int id() const noexcept { return id_; }
  static int current() { return detail::current_device(); }

#ifdef DSTL_BACKEND_HOST
  ~device() { detail::select_device(previous_); }

  static int count() noexcept { return 1; }
  [[nodiscard]] std::string name() const { return "host"; }
#else
  ~device() { detail::ignore(cudaSetDevice(previous_)); }

  /// The number of usable GPUs: 0 where there is no driver.
  static int count() noexcept {
    int devices = 0;
    const cudaError_t code = cudaGetDeviceCount(&devices);
    detail::ignore(code);
    return code == cudaSuccess ? devices : 0;
  }
  [[nodiscard]] cudaDeviceProp properties() const {
    cudaDeviceProp result{};
    check(cudaGetDeviceProperties(&result, id_), "reading device properties");
    return result;
  }
  [[nodiscard]] std::string name() const { return properties().name; }
#endif

 private:
  int id_;
  int previous_;
};

}  // namespace dstl
