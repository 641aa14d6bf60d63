// `device_ptr` and `view_ptr`: pointers whose type says that their elements are in device memory.
#pragma once

#include <cstddef>

#include <dstl/iterator/named_reference.hpp>

namespace dstl {
namespace detail {

/// The first type is the same as the second, or is the second without its const.
template <class From, class To>
concept same_or_less_const = std::is_same_v<From, To> || std::is_same_v<const From, To>;

/// The iterator of a dense view. It works only in device code, so its type tells an algorithm that
/// the call comes from a kernel.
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

  DSTL_FN static auto& cursor(auto& it) { return it.address_; }
  [[nodiscard]] DSTL_FN T* unwrapped() const { return address_; }

 private:
  T* address_ = nullptr;
};

/// An entry in this thread's list of the host copies that `operator->` has made. A copy lasts until
/// the end of the expression, and every `->` to the same element shares it.
struct open_element {
  const void* address;
  std::size_t bytes;
  void* copy;
  open_element* older;

  static inline thread_local open_element* newest = nullptr;

  /// Returns the existing copy of this element. If there is none, adds this entry to the list and
  /// returns null.
  void* open() {
    for (const open_element* each = newest; each != nullptr; each = each->older) {
      if (each->address == address && each->bytes == bytes) return each->copy;
    }
    older = std::exchange(newest, this);
    return nullptr;
  }

  void close() const {
    open_element** link = &newest;
    while (*link != this) link = &(*link)->older;
    *link = older;
  }
};

/// The result of `device_ptr::operator->`. It leads to the element itself in a kernel, and to a
/// temporary copy of the element on the host.
template <class T>
class arrow : non_copyable {
 public:
  DSTL_FN arrow(T* address) : address_(address) {}
  DSTL_FN ~arrow() noexcept(false) {
    DSTL_IF_IN_KERNEL()
    DSTL_ELSE_ON_HOST(if (is_copied_) write_back();)
  }

  DSTL_FN operator T*() const { return address_; }
  DSTL_FN T* operator->() {
    DSTL_IF_IN_KERNEL(return address_;)
    DSTL_ELSE_ON_HOST({ return open(); })
  }

 private:
  T* open() {
    if (is_copied_) return __builtin_addressof(copy_.value);
    detail::read_element(__builtin_addressof(copy_.value), address_, use_through<T>);
    std::memcpy(before_, static_cast<void*>(&copy_), sizeof(T));
    listed_ = {address_, sizeof(T), &copy_, nullptr};
    if (void* const earlier = listed_.open()) return static_cast<T*>(earlier);
    is_copied_ = true;
    return __builtin_addressof(copy_.value);
  }

  /// Writes back only the bytes that changed, so that other writes to the element are not undone.
  void write_back() const {
    listed_.close();
    const auto* now = reinterpret_cast<const char*>(&copy_);
    auto* element = reinterpret_cast<char*>(const_cast<std::remove_const_t<T>*>(address_));
    for (index first = 0, end = 0; first < size_of<T>; first = ++end) {
      while (end < size_of<T> && now[end] != before_[end]) ++end;
      if (end > first) copy_and_wait(element + first, now + first, end - first);
    }
    unsent_writes::note_written();
  }

  T* address_;
  slot<std::remove_const_t<T>> copy_;
  char before_[sizeof(T)];
  open_element listed_{};
  bool is_copied_ = false;
};

}  // namespace detail

/// A non-owning pointer to device memory, and the iterator of dense containers.
///
/// @snippet doc/types.cu slice
template <class T>
class device_ptr
    : public detail::iterator_facade<device_ptr<T>, T, device_reference<T>, detail::space::device> {
 public:
  using element_type = T;
  using pointer = device_ptr;
  /// Lets Thrust and CUB unwrap this type to a raw pointer.
  using raw_pointer = T*;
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
  /// On the host, `it->x` works on a copy of the element, and writes any change back at the end of
  /// the statement.
  DSTL_FN std::conditional_t<is_host_backend, T*, detail::arrow<T>> operator->() const {
    if constexpr (is_host_backend)
      detail::unsent_writes::send_before(detail::use_through<T>, detail::bytes_at(address_));
    return address_;
  }
  DSTL_FN static auto& cursor(auto& it) { return it.address_; }
  [[nodiscard]] DSTL_FN T* unwrapped() const { return address_; }

 private:
  T* address_ = nullptr;
};

template <class T>
device_ptr(T*) -> device_ptr<T>;

namespace detail {

/// The pointer type for elements in `Space`.
template <class T, space Space>
using pointer_in = std::conditional_t<Space == space::device, device_ptr<T>,
                                      std::conditional_t<Space == space::view, view_ptr<T>, T*>>;

/// The reference type for elements in `Space`: a proxy for `space::device`, and otherwise `T&`.
template <class T, space Space>
using reference_in = std::conditional_t<Space == space::device, device_reference<T>, T&>;

}  // namespace detail
}  // namespace dstl

/// \cond
template <class T>
struct std::pointer_traits<dstl::device_ptr<T>> {
  using pointer = dstl::device_ptr<T>;
  using element_type = T;
  using difference_type = std::ptrdiff_t;
  template <class U>
  using rebind = dstl::device_ptr<U>;
  DSTL_FN static T* to_address(pointer it) { return it.get(); }
};
/// \endcond
