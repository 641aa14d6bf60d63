// Error checking for CUDA calls, and access to the current device, its context and its memory pool.
#pragma once

#include <dstl/runtime/exception.hpp>
#include <dstl/runtime/per_context.hpp>

namespace dstl {

/// Throws `cuda_error` unless `code` is `cudaSuccess`.
inline void check(cudaError_t code, const char* operation = "a CUDA call",
                  const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (code == cudaSuccess) return;
  cudaGetLastError();  // Clear the error, so that a later call does not report it again.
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

/// Looks up a driver API function through the runtime, so that programs need not link libcuda.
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
  select_device(current_device());  // This gives the thread a context.
  if (get_id(nullptr, &id) != 0) check(cudaErrorDeviceUninitialized, "cuCtxGetId");
  return id;
}

/// Within its scope, lets this thread create and free resources while a stream is being captured.
class relaxed_capture : non_copyable {
 public:
  relaxed_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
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
  // By default a pool releases its memory at every wait, so each call would allocate it again.
  std::uint64_t keep_all = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all),
        "cudaMemPoolSetAttribute");
  return pool;
}

/// Returns the memory pool for a new context. A pool belongs to its device and survives
/// `cudaDeviceReset`, so a new context reuses the previous context's pool, after releasing the
/// memory cached there.
inline cudaMemPool_t pool_for_new_context(int device) {
  static lasting_map<int, cudaMemPool_t> pools;
  if (const cudaMemPool_t* known = pools.find(device)) {
    check(cudaMemPoolTrimTo(*known, 0), "trimming the pool");
    return *known;
  }
  return pools.find_or_make(device, [device] { return create_pool(device); });
}

inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current_device()), "cudaDeviceGetAttribute");
  return value;
}

/// The properties of the current GPU and its memory pool, which are looked up once for each
/// context.
struct card {
  index multiprocessors = attribute(cudaDevAttrMultiProcessorCount);
  index cache_bytes = attribute(cudaDevAttrL2CacheSize);
  index largest_pitch = attribute(cudaDevAttrMaxPitch);
  /// The pool for scratch memory. It is null if the device lacks stream-ordered allocation.
  cudaMemPool_t pool = attribute(cudaDevAttrMemoryPoolsSupported) != 0
                           ? pool_for_new_context(current_device())
                           : nullptr;
};

inline const card& current_card() { return per_context<card>(); }
/// Returns the most shared memory that a block can opt in to on the current GPU.
inline index most_shared_bytes() { return attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

}  // namespace detail
}  // namespace dstl
