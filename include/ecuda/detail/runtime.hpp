// ecuda's macros and its `event` and `device` classes, implemented with dstl's runtime.
#pragma once

#include <string>

#include <dstl/runtime.hpp>

#define __HOST__ DSTL_ECUDA_HOST
#define __DEVICE__ DSTL_ECUDA_DEVICE
#define ECUDA_CPP11_AVAILABLE
#define ECUDA_EXCEPTION_MSG(text) __FILE__ ":" DSTL_ECUDA_QUOTE(__LINE__) " " text
#define DSTL_ECUDA_QUOTE(x) DSTL_ECUDA_QUOTE_EXPANDED(x)
#define DSTL_ECUDA_QUOTE_EXPANDED(x) #x

#ifdef DSTL_CUDA_COMPILER
#define DSTL_ECUDA_HOST __host__
#define DSTL_ECUDA_DEVICE __device__
#else
#define DSTL_ECUDA_HOST
#define DSTL_ECUDA_DEVICE
#endif

#ifndef DSTL_BACKEND_CUDA
#define CUDA_CALL(...) static_cast<void>(__VA_ARGS__)
#define CUDA_CHECK_ERRORS() static_cast<void>(0)
#else
#define CUDA_CALL(...) ::dstl::check((__VA_ARGS__), #__VA_ARGS__)
#define CUDA_CHECK_ERRORS() ::dstl::check(cudaGetLastError())
#endif

#define CUDA_CALL_KERNEL_AND_WAIT(...) \
  do {                                 \
    __VA_ARGS__;                       \
    CUDA_CHECK_ERRORS();               \
    ::dstl::synchronize();             \
  } while (false)

namespace ecuda {

using dstl::cuda_error;  // NOLINT(misc-unused-using-decls)

class event : public dstl::event {
 public:
  /// The result of `query()`, which can be tested as a bool or as a CUDA error code. Once the event
  /// has passed, it converts to true and compares equal to `cudaSuccess`.
  struct status {
    bool has_passed;

    operator bool() const { return has_passed; }
#ifdef DSTL_BACKEND_CUDA
    operator cudaError_t() const { return has_passed ? cudaSuccess : cudaErrorNotReady; }
    bool operator==(cudaError_t code) const { return code == static_cast<cudaError_t>(*this); }
#endif
  };

  using dstl::event::event;

  [[nodiscard]] status query() const { return {dstl::event::query()}; }
};

/// Describes a device without making it the current device.
class device {
 public:
#ifndef DSTL_BACKEND_CUDA
  struct properties {
    char name[256] = "host";
    std::size_t totalGlobalMem = 0;
    int major = 0;
    int minor = 0;
    int multiProcessorCount = 1;
  };

  explicit device(int id = 0) { const dstl::device exists(id); }
  static std::string get_driver_version_string() { return dotted(0); }
  static std::string get_runtime_version_string() { return dotted(0); }
#else
  using properties = cudaDeviceProp;

  explicit device(int id = 0) : properties_(dstl::device(id).properties()) {}
  static std::string get_driver_version_string() { return version_from(cudaDriverGetVersion); }
  static std::string get_runtime_version_string() { return version_from(cudaRuntimeGetVersion); }
#endif

  static int get_device_count() { return dstl::device::count(); }
  [[nodiscard]] const properties& get_properties() const { return properties_; }

 private:
  static std::string dotted(int version) {
    return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
  }
#ifdef DSTL_BACKEND_CUDA
  static std::string version_from(cudaError_t (*ask)(int*)) {
    int version = 0;
    dstl::check(ask(&version), "reading a version");
    return dotted(version);
  }
#endif

  properties properties_{};
};

}  // namespace ecuda
