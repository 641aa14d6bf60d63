// Changing the calling thread's GPU for a while.
#pragma once

#include <dstl/runtime/cuda/backend.hpp>

namespace dstl::detail {

/// Null in a thread that has yet to use a GPU. Asking makes no context.
inline void* current_context() {
  static const auto get = driver_function<void**>("cuCtxGetCurrent");
  void* context = nullptr;
  return get(&context) == 0 ? context : nullptr;
}

/// Gives a thread with no context the one that the runtime uses for a device, then takes it away.
/// `cudaSetDevice` cannot be undone so: only selecting the earlier device does, which makes a
/// context there.
class borrowed_context {
 public:
  borrowed_context() = default;
  borrowed_context(const borrowed_context&) = delete;
  borrowed_context& operator=(const borrowed_context&) = delete;
  ~borrowed_context() { give_back(); }

  void borrow(int id) {
    const auto set = driver_function<void*>("cuCtxSetCurrent");
    int card = 0;
    void* context = nullptr;
    check(cudaInitDevice(id, 0, 0), "selecting a device");
    require(driver_function<int*, int>("cuDeviceGet")(&card, id));
    // It is never released: like the runtime's, it lasts until the device is reset.
    require(driver_function<void**, int>("cuDevicePrimaryCtxRetain")(&context, card));
    require(set(context));
    set_ = set;
  }

  /// Whether there was one to give back.
  bool give_back() noexcept {
    return set_ != nullptr && std::exchange(set_, nullptr)(nullptr) == 0;
  }

 private:
  static void require(int code) { check(static_cast<cudaError_t>(code), "selecting a device"); }

  int (*set_)(void*) = nullptr;
};

/// Makes a device current until the end of the scope, and makes a context on no other.
class device_scope {
 public:
  explicit device_scope(int id) {
    if (id != previous_ && current_context() == nullptr) {
      context_.borrow(id);
    } else {
      select_device(id);
    }
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    // After a `cudaSetDevice` within the scope, the runtime may name that device still.
    int now = -1;
    if (context_.give_back()) ignore(cudaGetDevice(&now));
    if (now != previous_) select_device_quietly(previous_);
  }

 private:
  int previous_ = current_device();
  borrowed_context context_;
};

}  // namespace dstl::detail
