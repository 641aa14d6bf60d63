#pragma once

#include <dstl/runtime/backend.hpp>
#include <string>

namespace dstl {

/// Makes a GPU the calling thread's current one, until the end of the scope.
/// The host back end has one device, named "host".
class device {
 public:
  device() : device(current()) {}
  /// Throws `std::out_of_range` if there is no such device.
  explicit device(int id) : id_(id), previous_(current()) {
    detail::require_index(id, count());
    select(id);
  }
  device(const device&) = delete;
  device& operator=(const device&) = delete;

  [[nodiscard]] int id() const noexcept { return id_; }

#ifdef DSTL_BACKEND_HOST
  ~device() { select(previous_); }

  static int count() noexcept { return 1; }
  static int current() { return 0; }
  [[nodiscard]] std::string name() const { return "host"; }

 private:
  static void select(int /*id*/) {}
#else
  ~device() { detail::ignore(cudaSetDevice(previous_)); }

  /// The number of usable GPUs: 0 where there is no driver.
  static int count() noexcept {
    int devices = 0;
    const cudaError_t code = cudaGetDeviceCount(&devices);
    detail::ignore(code);
    return code == cudaSuccess ? devices : 0;
  }
  static int current() {
    int id = 0;
    check(cudaGetDevice(&id), "finding the current device");
    return id;
  }
  [[nodiscard]] cudaDeviceProp properties() const {
    cudaDeviceProp result{};
    check(cudaGetDeviceProperties(&result, id_), "reading device properties");
    return result;
  }
  [[nodiscard]] std::string name() const { return properties().name; }

 private:
  static void select(int id) { check(cudaSetDevice(id), "selecting a device"); }
#endif

  int id_;
  int previous_;
};

}  // namespace dstl
