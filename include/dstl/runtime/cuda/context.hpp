// Errors, the current device and its context.
#pragma once

#include <dstl/runtime/exception.hpp>
#include <dstl/runtime/per_context.hpp>

namespace dstl {

/// Throws `cuda_error` unless `code` is `cudaSuccess`.
inline void check(cudaError_t code, const char* operation = "a CUDA call",
                  const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (code == cudaSuccess) return;
  cudaGetLastError();  // It is reported here, so the next call must not see it.
  const bool has_no_gpu = code == cudaErrorNoDevice || code == cudaErrorInsufficientDriver ||
                          code == cudaErrorStubLibrary || code == cudaErrorSystemDriverMismatch;
  char message[2048];
  std::snprintf(
      message, sizeof message, "dstl: %s failed at %s:%d: %s (%s)%s", operation, file, line,
      cudaGetErrorString(code), cudaGetErrorName(code),
      has_no_gpu ? ". There is no usable GPU; build with -DDSTL_BACKEND_HOST for the host back end"
                 : "");
  throw cuda_error(code, message);
}

namespace detail {

inline int current_device() {
  int id = 0;
  check(cudaGetDevice(&id), "finding the current device");
  return id;
}
inline void select_device(int id) { check(cudaSetDevice(id), "selecting a device"); }

/// Finds a function of the driver through the runtime, so that programs need not link libcuda.
template <class... Parameters>
auto driver_function(const char* name) {
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault), name);
  return reinterpret_cast<int (*)(Parameters...)>(function);
}

inline unsigned long long context_id() {
  static const auto get_id = driver_function<void*, unsigned long long*>("cuCtxGetId");
  unsigned long long id = 0;
  if (get_id(nullptr, &id) == 0) return id;
  select_device(current_device());  // Gives this thread a context.
  if (get_id(nullptr, &id) != 0) check(cudaErrorDeviceUninitialized, "cuCtxGetId");
  return id;
}

/// Lets this thread create resources while a stream is being captured.
class relaxed_capture {
 public:
  relaxed_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  relaxed_capture(const relaxed_capture&) = delete;
  relaxed_capture& operator=(const relaxed_capture&) = delete;
  ~relaxed_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

inline cudaMemPool_t create_pool(int device) {
  const relaxed_capture relaxed;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "cudaMemPoolCreate");
  // By default a pool returns its memory at every wait, and each call would allocate anew.
  std::uint64_t keep_all = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all),
        "cudaMemPoolSetAttribute");
  return pool;
}

/// A pool belongs to its device, and outlives `cudaDeviceReset`. So a new context takes over the
/// pool of the one before, and gives back what that has kept.
inline cudaMemPool_t pool_for_new_context(int device) {
  struct entry {
    int device;
    cudaMemPool_t pool;
    entry* older;
  };
  static mutex guard;
  static entry* newest = nullptr;
  const lock held(guard);
  for (const entry* known = newest; known != nullptr; known = known->older) {
    if (known->device != device) continue;
    check(cudaMemPoolTrimTo(known->pool, 0), "trimming the pool");
    return known->pool;
  }
  newest = new entry{device, create_pool(device), newest};
  return newest->pool;
}

inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current_device()), "cudaDeviceGetAttribute");
  return value;
}

struct card {
  index multiprocessors = attribute(cudaDevAttrMultiProcessorCount);
  index cache_bytes = attribute(cudaDevAttrL2CacheSize);
  index largest_pitch = attribute(cudaDevAttrMaxPitch);
  /// For scratch. Null on a device without stream-ordered allocation.
  cudaMemPool_t pool = attribute(cudaDevAttrMemoryPoolsSupported) != 0
                           ? pool_for_new_context(current_device())
                           : nullptr;
};

inline const card& current_card() { return per_context<card>(); }
inline index most_shared_bytes() { return attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

}  // namespace detail
}  // namespace dstl
