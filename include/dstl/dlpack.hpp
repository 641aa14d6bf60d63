// Exchanges arrays with other frameworks through DLPack, without copying them.
#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

// Frameworks bundle copies of DLPack's header, and all of them have this guard.
#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif

#include <dstl/complex.hpp>
#include <dstl/container/slice.hpp>
#include <dstl/half.hpp>
#include <dstl/memory/queued_work.hpp>
#include <dstl/runtime/device.hpp>

namespace dstl {
namespace detail {

template <class T>
concept dlpack_complex = instance_of<T, std::complex> || instance_of<T, dstl::complex>;

/// A `bool`, an integer, or a real or complex floating-point number.
template <class T>
concept dlpack_element =
    (number<std::remove_const_t<T>> && sizeof(T) <= 8) || dlpack_complex<std::remove_const_t<T>>;

/// An rvalue of a `vector`, `array` or `tensor` of numbers.
template <class Container>
concept exported_container =
    std::is_same_v<Container, std::remove_cvref_t<Container>> && shaped<Container> && requires {
      typename Container::allocator_type;
      typename Container::slice_type;
    } && dlpack_element<typename Container::value_type>;

/// `kDLBool`, which DLPack's header has had since version 0.8.
inline constexpr std::uint8_t dlpack_bool = 6;

template <class T>
constexpr DLDataType dlpack_type() {
  std::uint8_t code = std::is_signed_v<T> ? kDLInt : kDLUInt;
  if (floating<T>) code = std::is_same_v<T, bfloat16> ? kDLBfloat : kDLFloat;
  if (dlpack_complex<T>) code = kDLComplex;
  if (std::is_same_v<T, bool>) code = dlpack_bool;
  return {code, sizeof(T) * 8, 1};
}

/// Returns a name such as "float32".
inline std::string name_of(DLDataType type) {
  constexpr const char* kinds[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const std::string kind =
      type.code > dlpack_bool ? "code" + std::to_string(type.code) + '_' : kinds[type.code];
  return kind + std::to_string(type.bits) +
         (type.lanes == 1 ? "" : 'x' + std::to_string(type.lanes));
}

/// What DLPack calls this back end's device memory.
#ifdef DSTL_BACKEND_CUDA
inline constexpr DLDeviceType dlpack_device = kDLCUDA;
#else
inline constexpr DLDeviceType dlpack_device = kDLCPU;
#endif

inline void require_reachable(DLDevice given) {
  if (dlpack_device == kDLCUDA && given.device_type == kDLCUDAManaged) return;
  if (given.device_type != dlpack_device) {
    throw std::invalid_argument(
        dlpack_device == kDLCUDA
            ? "dstl: the tensor is not in CUDA device memory; move it to the GPU first"
            : "dstl: the tensor is not in CPU memory, and this back end has no GPU");
  }
  if (dlpack_device == kDLCUDA && given.device_id != current_device()) {
    fail<std::invalid_argument>(
        "dstl: the tensor is on GPU %lld, but GPU %lld is current; select it with dstl::device",
        given.device_id, current_device());
  }
}

/// Owns an exported container, and the `Managed` tensor that describes it.
template <class Managed, class Container>
class exported : non_copyable {
 public:
  explicit exported(Container&& given) : container_(std::move(given)) {
    using element = typename Container::value_type;
    for (std::size_t axis = 0; axis < Container::rank; ++axis) {
      extents_[axis] = container_.extents()[axis];
      strides_[axis] = container_.strides()[axis] / size_of<element>;
    }
    DLTensor& tensor = managed.dl_tensor;
    tensor.data = container_.empty() ? nullptr : container_.data();
    tensor.device = is_on_device ? DLDevice{dlpack_device, current_device()} : DLDevice{kDLCPU, 0};
    tensor.ndim = Container::rank;
    tensor.dtype = dlpack_type<element>();
    tensor.shape = extents_;
    tensor.strides = strides_;
    managed.manager_ctx = this;
    managed.deleter = release;
#ifdef DLPACK_MAJOR_VERSION
    if constexpr (requires { managed.version; })
      managed.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
#endif
  }

  Managed managed{};

 private:
  using allocator = typename Container::allocator_type;
  static constexpr bool is_on_device = is_device_allocator_v<allocator>;

  /// A framework releases a tensor while its own kernels may still use it. dstl does not know their
  /// streams, so it waits for the whole device, unless freeing the memory does that anyway.
  static void release(Managed* self) noexcept {
    std::unique_ptr<exported> own(static_cast<exported*>(self->manager_ctx));
    if constexpr (is_on_device) {
      try {
        const device owner(self->dl_tensor.device.device_id);
        if (keeper_of<allocator> != kept_by::runtime) synchronize_quietly();
        own.reset();
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the program is ending.
      }
    }
  }

  Container container_;
  std::int64_t extents_[Container::rank]{};
  std::int64_t strides_[Container::rank]{};
};

}  // namespace detail

/// Returns a slice of a DLPack tensor's elements, with the tensor's strides. The tensor must
/// outlive the slice. Throws `std::invalid_argument` if the tensor has another element type or
/// rank, is not on the current device, or has strides that `Layout` does not allow.
///
/// @snippet interop/numpy_library.cu from_dlpack
template <detail::dlpack_element T, std::size_t Rank, layout Layout = strided>
slice<T, Rank, Layout> from_dlpack(const DLTensor& tensor) {
  using namespace detail;
  constexpr DLDataType type = dlpack_type<std::remove_const_t<T>>();
  if (tensor.dtype.code != type.code || tensor.dtype.bits != type.bits || tensor.dtype.lanes != 1) {
    throw std::invalid_argument("dstl: the tensor holds " + name_of(tensor.dtype) + ", and not " +
                                name_of(type));
  }
  if (tensor.ndim != static_cast<int>(Rank))
    fail<std::invalid_argument>("dstl: the tensor has %lld axes, and not %lld", tensor.ndim, Rank);
  require_reachable(tensor.device);

  per_axis<Rank> extents;
  for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] = tensor.shape[axis];
  auto strides = row_major_strides(extents, size_of<T>, extents[Rank - 1] * size_of<T>);
  if (product(extents) == 0) return {device_ptr<T>(), extents, strides};
  if (tensor.data == nullptr) throw std::invalid_argument("dstl: the tensor has no memory");
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    // An axis of one element may have any stride.
    if (tensor.strides != nullptr && extents[axis] > 1)
      strides[axis] = tensor.strides[axis] * size_of<T>;
  }
  void* const first = static_cast<char*>(tensor.data) + tensor.byte_offset;
  if (reinterpret_cast<std::uintptr_t>(first) % alignof(T) != 0)
    fail<std::invalid_argument>("dstl: the tensor is not aligned to %lld bytes", alignof(T));
  return {device_ptr<T>(static_cast<T*>(first)), extents, strides};
}

/// Moves a container into a DLPack tensor, whose `deleter` destroys it. `Managed` can also be
/// `DLManagedTensorVersioned`. The call first waits for the device, so the tensor is ready on any
/// stream. The container must be on the current device, or on the host.
///
/// @snippet interop/numpy_library.cu to_dlpack
template <class Managed = DLManagedTensor, detail::exported_container Container>
[[nodiscard]] Managed* to_dlpack(Container&& container) {
  if (container.data() != nullptr) {
    is_device_allocator_v<typename Container::allocator_type> ? synchronize()
                                                              : detail::queued_work::wait_for_all();
  }
  return &(new detail::exported<Managed, Container>(std::forward<Container>(container)))->managed;
}

}  // namespace dstl
