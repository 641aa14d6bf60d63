// Switches the calling thread to another GPU until the end of a scope.
#pragma once

#include <dstl/runtime/cuda/backend.hpp>

namespace dstl::detail {

/// Returns the calling thread's context, or null if the thread has not used a GPU yet. The query
/// does not create a context.
inline void* current_context() {
  static const auto get = driver_function<void**>("cuCtxGetCurrent");
  void* context = nullptr;
  return get(&context) == 0 ? context : nullptr;
}

/// Temporarily gives a device's primary context to a thread that has no context. `cudaSetDevice` is
/// unsuitable because the only way to undo it is to select the previous device, which would create
/// a context on that device.
class borrowed_context : non_copyable {
 public:
  ~borrowed_context() { give_back(); }

  void borrow(int id) {
    const auto set = driver_function<void*>("cuCtxSetCurrent");
    int card = 0;
    void* context = nullptr;
    check(cudaInitDevice(id, 0, 0), "selecting a device");
    require(driver_function<int*, int>("cuDeviceGet")(&card, id));
    // The context is never released. Like the runtime's own reference, this one lasts until the
    // device is reset.
    require(driver_function<void**, int>("cuDevicePrimaryCtxRetain")(&context, card));
    require(set(context));
    set_ = set;
  }

  /// Removes the borrowed context from the thread. Returns true if a context was removed.
  bool give_back() noexcept {
    return set_ != nullptr && std::exchange(set_, nullptr)(nullptr) == 0;
  }

 private:
  static void require(int code) { check(static_cast<cudaError_t>(code), "selecting a device"); }

  int (*set_)(void*) = nullptr;
};

/// Makes a device current until the end of the scope, without creating a context on any other
/// device.
class device_scope : non_copyable {
 public:
  explicit device_scope(int id) {
    if (id != previous_ && current_context() == nullptr) {
      context_.borrow(id);
    } else {
      select_device(id);
    }
  }
  ~device_scope() {
    // If `cudaSetDevice` was called within the scope, the runtime may still report that device as
    // current.
    int now = -1;
    if (context_.give_back()) ignore(cudaGetDevice(&now));
    if (now != previous_) ignore(cudaSetDevice(previous_));
  }

 private:
  int previous_ = current_device();
  borrowed_context context_;
};

}  // namespace dstl::detail
