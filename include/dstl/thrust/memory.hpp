// Thrust's pointers to device memory, their casts, and its functions that allocate that memory.
#pragma once

#include <dstl/algorithm/fill.hpp>
#include <dstl/iterator/device_ptr.hpp>
#include <dstl/memory/allocator.hpp>

namespace dstl::thrust {

using dstl::device_ptr;
using dstl::device_reference;

template <class T>
DSTL_FN device_ptr<T> device_pointer_cast(T* address) {
  return device_ptr<T>(address);
}
template <class T>
DSTL_FN device_ptr<T> device_pointer_cast(device_ptr<T> pointer) {
  return pointer;
}

template <class T>
DSTL_FN T* raw_pointer_cast(T* address) {
  return address;
}
template <class T>
DSTL_FN T* raw_pointer_cast(device_ptr<T> pointer) {
  return pointer.get();
}

/// Returns the element behind a `device_reference`. Any other reference is returned unchanged.
template <class Reference>
DSTL_FN auto& raw_reference_cast(Reference&& reference) {
  if constexpr (detail::element_proxy<Reference>) {
    return *(&reference).get();
  } else {
    return reference;
  }
}

/// dstl's `device_allocator`, except that its pointers are `device_ptr`s.
template <class T>
struct device_allocator : dstl::device_allocator<T> {
  using pointer = device_ptr<T>;
  using const_pointer = device_ptr<const T>;
  using void_pointer = void*;
  using const_void_pointer = const void*;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;

  device_allocator() = default;
  template <class U>
  device_allocator(const dstl::device_allocator<U>& /*other*/) noexcept {}

  [[nodiscard]] pointer allocate(size_type count) const {
    return pointer(dstl::device_allocator<T>().allocate(count));
  }
  void deallocate(pointer memory, size_type count) const noexcept {
    dstl::device_allocator<T>().deallocate(memory.get(), count);
  }
};

template <class T>
using device_malloc_allocator = device_allocator<T>;

/// Allocates device memory for `count` elements, and does not initialise them.
template <storable T>
device_ptr<T> device_malloc(std::size_t count) {
  return device_allocator<T>().allocate(count);
}

template <class T>
void device_free(device_ptr<T> memory) {
  device_allocator<T>().deallocate(memory, 0);
}

inline namespace DSTL_PER_COMPILER {

/// Allocates device memory for `count` elements, and value-initialises them.
template <storable T>
device_ptr<T> device_new(std::size_t count = 1) {
  const device_ptr<T> memory = thrust::device_malloc<T>(count);
  dstl::fill_n(memory, count, T());
  return memory;
}

}  // namespace DSTL_PER_COMPILER

template <storable T>
void device_delete(device_ptr<T> memory, std::size_t /*count*/ = 1) {
  thrust::device_free(memory);
}

}  // namespace dstl::thrust
