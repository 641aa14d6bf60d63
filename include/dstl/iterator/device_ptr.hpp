// Pointers that say their elements are on the device.
#pragma once

#include <cstddef>

#include <dstl/iterator/device_reference.hpp>
#include <dstl/iterator/facade.hpp>

namespace dstl {
namespace detail {

/// `From` is `To`, or `To` without its const.
template <class From, class To>
concept same_or_less_const = std::is_same_v<From, To> || std::is_same_v<const From, To>;

/// The iterator of a dense view. Its own type lets an algorithm know that it is in a kernel.
template <class T>
class view_ptr : public iterator_facade<view_ptr<T>, T, T&, space::view> {
 public:
  using pointer = T*;
  static constexpr bool contiguous = true;

  view_ptr() = default;
  DSTL_FN explicit view_ptr(T* address) : address_(address) {}
  template <same_or_less_const<T> U>
  DSTL_FN view_ptr(view_ptr<U> other) : address_(other.get()) {}

  [[nodiscard]] DSTL_FN T* get() const { return address_; }
  DSTL_FN T& operator*() const { return *operator->(); }
  DSTL_FN T* operator->() const {
    require_device_code();
    return address_;
  }

  DSTL_FN void advance(index n) { address_ += n; }
  [[nodiscard]] DSTL_FN index distance_from(view_ptr other) const {
    return address_ - other.address_;
  }
  [[nodiscard]] DSTL_FN T* unwrapped() const { return address_; }

 private:
  T* address_ = nullptr;
};

}  // namespace detail

/// A non-owning pointer to device memory, and the iterator of dense containers.
///
///     dstl::fill_n(dstl::device_ptr<float>(from_cuda_malloc), n, 0.0f);
template <class T>
class device_ptr
    : public detail::iterator_facade<device_ptr<T>, T, device_reference<T>, detail::space::device> {
 public:
  using element_type = T;
  using pointer = device_ptr;
  using raw_pointer = T*;  ///< Lets Thrust and CUB see through it.
  static constexpr bool contiguous = true;

  device_ptr() = default;
  DSTL_FN device_ptr(std::nullptr_t) {}
  DSTL_FN explicit device_ptr(T* address) : address_(address) {}
  template <detail::same_or_less_const<T> U>
  DSTL_FN device_ptr(device_ptr<U> other) : address_(other.get()) {}
  template <detail::same_or_less_const<T> U>
  DSTL_FN device_ptr(detail::view_ptr<U> other) : address_(other.get()) {}

  [[nodiscard]] DSTL_FN T* get() const { return address_; }
  DSTL_FN explicit operator bool() const { return address_ != nullptr; }
  DSTL_FN device_reference<T> operator*() const { return device_reference<T>(address_); }
  /// For device code only: the host has no member to point at.
  DSTL_FN T* operator->() const {
#if !defined(__CUDA_ARCH__) && !defined(DSTL_BACKEND_HOST)
    detail::fail<std::logic_error>(
        "dstl: -> on a device iterator works only inside a kernel; on the host, copy the element "
        "first: T element = *it");
#else
    return address_;
#endif
  }

  DSTL_FN void advance(detail::index n) { address_ += n; }
  [[nodiscard]] DSTL_FN detail::index distance_from(device_ptr other) const {
    return address_ - other.address_;
  }
  [[nodiscard]] DSTL_FN T* unwrapped() const { return address_; }

 private:
  T* address_ = nullptr;
};

template <class T>
device_ptr(T*) -> device_ptr<T>;

namespace detail {

template <class T, space Space>
using pointer_in = std::conditional_t<Space == space::device, device_ptr<T>,
                                      std::conditional_t<Space == space::view, view_ptr<T>, T*>>;

template <class T, space Space>
using reference_in = std::conditional_t<Space == space::device, device_reference<T>, T&>;

}  // namespace detail
}  // namespace dstl
