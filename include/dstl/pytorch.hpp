// Connects dstl to a PyTorch extension: its tensors, its current stream and its caching allocator.
// On the host back end, the tensors are CPU tensors.
#pragma once

#include <ATen/DLConvertor.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <dstl/runtime/config.hpp>
#ifdef DSTL_BACKEND_CUDA
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#endif

#include <dstl/dlpack.hpp>
#include <dstl/execution/executor.hpp>

namespace dstl {
namespace detail {

/// The stream that was PyTorch's current one when this object was made.
class torch_stream {
 public:
#ifdef DSTL_BACKEND_CUDA
  /// PyTorch's default stream is the legacy one, whatever this file's compiler flags are.
  [[nodiscard]] stream_handle get() const noexcept {
    return handle_ == nullptr ? default_stream() : handle_;
  }
  [[nodiscard]] at::DataPtr allocate(std::size_t bytes) const {
    const c10::cuda::CUDAStreamGuard guard(stream_);
    return c10::cuda::CUDACachingAllocator::get()->allocate(bytes);
  }
  /// Makes memory from another stream safe to use on this one.
  void take_over(const at::DataPtr& memory, const torch_stream& from) const {
    if (get() == from.get()) return;
    queued_work::order(get(), from.get());
    c10::cuda::CUDACachingAllocator::recordStream(memory, stream_);
  }
  [[nodiscard]] at::Device device() const { return stream_.device(); }

 private:
  c10::cuda::CUDAStream stream_ = c10::cuda::getCurrentCUDAStream();
  stream_handle handle_ = stream_.stream();
#else
  static_assert(is_host_backend, "dstl: PyTorch's tensors need the CUDA or the host back end");

  static stream_handle get() noexcept { return default_stream(); }
  static at::DataPtr allocate(std::size_t bytes) {
    return c10::GetAllocator(at::kCPU)->allocate(bytes);
  }
  static void take_over(const at::DataPtr& /*memory*/, const torch_stream& /*from*/) {}
  static at::Device device() { return at::kCPU; }
#endif
};

/// Holds the memory that `pytorch::allocator` has handed out, so that a tensor can share it.
class torch_storages {
 public:
  /// The object is never destroyed, because a static container may free its memory later still.
  static torch_storages& all() {
    static auto* const only = new torch_storages;
    return *only;
  }

  void* add(at::DataPtr memory, std::size_t bytes) {
    void* const address = memory.get();
    at::Allocator* const for_growth = c10::GetAllocator(memory.device().type());
    at::Storage storage(at::Storage::use_byte_size_t{}, bytes, std::move(memory), for_growth, true);
    const std::scoped_lock held(mutex_);
    storages_.emplace(address, std::move(storage));
    return address;
  }
  at::Storage find(const void* address) {
    const std::scoped_lock held(mutex_);
    return storages_.at(address);
  }
  void remove(const void* address) noexcept {
    const std::scoped_lock held(mutex_);
    storages_.erase(address);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<const void*, at::Storage> storages_;
};

/// A slice that keeps a temporary tensor alive.
template <class Slice>
struct slice_with_tensor : Slice {
  at::Tensor owner;
};

}  // namespace detail

/// The glue for PyTorch extensions, in `<dstl/pytorch.hpp>`.
namespace pytorch {

/// Allocates from PyTorch's caching allocator, on the stream that was PyTorch's current one when
/// the allocator was constructed. `to_tensor` does not wait for a container that has this
/// allocator.
template <class T>
class allocator {
 public:
  using value_type = T;
  using is_device_allocator = std::true_type;

  allocator() = default;
  template <class U>
  allocator(const allocator<U>& other) noexcept : stream_(other.stream_) {}

  /// Returns the stream on which memory is allocated and freed.
  [[nodiscard]] stream_handle stream() const noexcept { return stream_.get(); }
  [[nodiscard]] T* allocate(std::size_t count) const {
    const std::size_t bytes = detail::bytes_for<T>(count, "device");
    return static_cast<T*>(detail::torch_storages::all().add(stream_.allocate(bytes), bytes));
  }
  void deallocate(T* memory, std::size_t /*count*/) const noexcept {
    detail::torch_storages::all().remove(memory);
  }

  friend bool operator==(const allocator& a, const allocator& b) noexcept {
    return a.stream() == b.stream();
  }

 private:
  template <class U>
  friend class allocator;
  template <detail::exported_container Container>
  friend at::Tensor to_tensor(Container&& container);

  detail::torch_stream stream_;
};

/// Returns an executor that queues work on PyTorch's current stream, and takes temporary memory
/// from PyTorch's caching allocator. Call it for each use, because the current stream can change.
///
/// @snippet example/pytorch/minimal.cu extension
inline on_stream current() {
  const allocator<char> memory;
  return on(memory.stream(), memory);
}

/// Returns a slice of a tensor's elements, with the tensor's strides. It throws
/// `std::invalid_argument` as `from_dlpack` does. The result for a temporary tensor also keeps that
/// tensor alive.
///
/// @snippet example/pytorch/minimal.cu extension
template <detail::dlpack_element T, std::size_t Rank, layout Layout = strided>
dstl::slice<T, Rank, Layout> slice(const at::Tensor& tensor) {
  if (!tensor.defined() || tensor.layout() != at::kStrided || tensor.is_nested())
    throw std::invalid_argument("dstl: the tensor is undefined, sparse or nested");
  if (tensor.is_conj() || tensor.is_neg()) {
    throw std::invalid_argument(
        "dstl: the tensor is a conjugated or negated view; call resolve_conj() and resolve_neg()");
  }
  const DLDeviceType place = tensor.is_cuda() ? kDLCUDA : (tensor.is_cpu() ? kDLCPU : kDLExtDev);
  const DLTensor described{.data = std::is_const_v<T> ? const_cast<void*>(tensor.const_data_ptr())
                                                      : tensor.mutable_data_ptr(),
                           .device = {place, tensor.device().index()},
                           .ndim = static_cast<int>(tensor.dim()),
                           .dtype = at::getDLDataType(tensor),
                           .shape = const_cast<std::int64_t*>(tensor.sizes().data()),
                           .strides = const_cast<std::int64_t*>(tensor.strides().data()),
                           .byte_offset = 0};
  return from_dlpack<T, Rank, Layout>(described);
}
template <detail::dlpack_element T, std::size_t Rank, layout Layout = strided>
auto slice(const at::Tensor&& tensor) {
  return detail::slice_with_tensor<dstl::slice<T, Rank, Layout>>{
      pytorch::slice<T, Rank, Layout>(tensor), tensor};
}

/// Moves a container into a tensor, without copying its elements. With `pytorch::allocator`, the
/// tensor is ready on PyTorch's current stream and the host does not wait. With any other
/// allocator, the call waits as `to_dlpack` does.
template <detail::exported_container Container>
at::Tensor to_tensor(Container&& container) {
  using element = typename Container::value_type;
  if constexpr (!std::is_same_v<typename Container::allocator_type, allocator<element>>) {
    return at::fromDLPack(to_dlpack(std::forward<Container>(container)));
  } else {
    const detail::torch_stream home = container.get_allocator().stream_;
    const auto options =
        at::dtype(at::toScalarType(detail::dlpack_type<element>())).device(home.device());
    const per_axis<Container::rank> each = container.extents();
    const std::vector<std::int64_t> extents(each.values, each.values + Container::rank);
    if (container.empty()) return at::empty(extents, options);
    const at::Storage storage = detail::torch_storages::all().find(container.data());
    at::Tensor tensor = at::empty({0}, options).set_(storage, 0, extents);
    // Destroying the container makes its stream wait for the work that dstl has queued on others.
    {
      const Container released(std::forward<Container>(container));
    }
    detail::torch_stream().take_over(storage.data_ptr(), home);
    return tensor;
  }
}

}  // namespace pytorch
}  // namespace dstl
