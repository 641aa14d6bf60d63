// What the library keeps for each CUDA context: its scratch pool and its reduction workspaces.
#pragma once

#include <cstdint>

#include <dstl/runtime/per_context.hpp>
#include <dstl/runtime/threads.hpp>

#ifndef DSTL_BACKEND_HOST

namespace dstl::detail {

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

/// Memory for one reduction in flight. The kernel leaves `device` ready for the next.
struct workspace {
  void* device = nullptr;
  void* pinned = nullptr;
  workspace* next = nullptr;
};

class cuda_context {
 public:
  static cuda_context& current() { return per_context<cuda_context>(); }

  [[gnu::cold]] cuda_context() {
    const int device = current_device();
    multiprocessors_ = attribute(cudaDevAttrMultiProcessorCount, device);
    cache_bytes_ = attribute(cudaDevAttrL2CacheSize, device);
    largest_pitch_ = attribute(cudaDevAttrMaxPitch, device);
    if (attribute(cudaDevAttrMemoryPoolsSupported, device) != 0) pool_ = create_pool(device);
  }

  [[nodiscard]] int multiprocessors() const { return multiprocessors_; }
  [[nodiscard]] index cache_bytes() const { return cache_bytes_; }
  [[nodiscard]] index largest_pitch() const { return largest_pitch_; }
  /// Null on a device without stream-ordered allocation.
  [[nodiscard]] cudaMemPool_t pool() const { return pool_; }

  /// An idle workspace, or null.
  workspace* take_workspace() {
    const lock held(mutex_);
    workspace* taken = idle_;
    if (taken != nullptr) idle_ = taken->next;
    return taken;
  }

  void give_back(workspace* finished) {
    const lock held(mutex_);
    finished->next = idle_;
    idle_ = finished;
  }

 private:
  static int attribute(cudaDeviceAttr which, int device) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, device), "cudaDeviceGetAttribute");
    return value;
  }

  static cudaMemPool_t create_pool(int device) {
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

  int multiprocessors_ = 0;
  index cache_bytes_ = 0;
  index largest_pitch_ = 0;
  cudaMemPool_t pool_ = nullptr;
  mutex mutex_;
  workspace* idle_ = nullptr;
};

}  // namespace dstl::detail

#endif
