// Thrust's `device_vector` and `host_vector`, each of which can be assigned from the other.
#pragma once

#include <vector>

#include <dstl/container/relations.hpp>
#include <dstl/container/to_host.hpp>
#include <dstl/container/vector.hpp>
#include <dstl/iterator/views.hpp>
#include <dstl/thrust/memory.hpp>

namespace dstl::detail::ported {

/// The base class of a `host_vector`. Thrust stores one `bool` in each byte, as dstl does.
template <class T, class Allocator>
using host_storage =
    std::conditional_t<std::is_same_v<T, bool>, vector<T, Allocator>, std::vector<T, Allocator>>;

/// The base class of a `device_vector`. With the default allocator it is a plain `dstl::vector<T>`.
template <class T, class Allocator>
using device_storage = std::conditional_t<std::is_same_v<Allocator, thrust::device_allocator<T>>,
                                          vector<T>, vector<T, Allocator>>;

/// A container with an allocator, whose elements convert to the given type.
template <class V, class T>
concept vector_of = range_of<const V&, T> && requires(const V& v) { v.capacity(); };

}  // namespace dstl::detail::ported

namespace dstl::thrust {

/// A `dstl::vector` whose `data()` returns a `device_ptr`.
template <class T, class Allocator = device_allocator<T>>
class device_vector : public detail::ported::device_storage<T, Allocator> {
  using base = detail::ported::device_storage<T, Allocator>;
  static_assert(is_device_allocator_v<Allocator>,
                "dstl: the allocator of a device_vector must have device_ptr as its pointer type");

 public:
  using allocator_type = Allocator;
  using pointer = device_ptr<T>;
  using const_pointer = device_ptr<const T>;

  using base::base;
  device_vector() = default;
  template <std::same_as<base> Plain>
  device_vector(Plain plain) : base(std::move(plain)) {}
  device_vector(std::initializer_list<T> values) : base(values) {}

  /// Like the copy assignment, these keep the vector's memory if it is large enough.
  template <detail::ported::vector_of<T> Other, class Device = detail::device_executor>
  device_vector& operator=(const Other& other) {
    this->assign(other.begin(), other.end());
    return *this;
  }
  device_vector& operator=(std::initializer_list<T> values) {
    this->assign(values);
    return *this;
  }

  [[nodiscard]] pointer data() { return pointer(base::data()); }
  [[nodiscard]] const_pointer data() const { return const_pointer(base::data()); }
};

/// A `std::vector` that can be constructed or assigned from device elements, in one transfer.
template <class T, class Allocator = std::allocator<T>>
class host_vector : public detail::ported::host_storage<T, Allocator> {
  using base = detail::ported::host_storage<T, Allocator>;

 public:
  using base::base;
  host_vector() = default;
  host_vector(std::initializer_list<T> values) : base(values) {}
  template <std::input_iterator I, class Device = detail::device_executor>
  host_vector(I first, I last) {
    assign(first, last);
  }
  template <detail::ported::vector_of<T> Other, class Device = detail::device_executor>
  host_vector(const Other& other) : host_vector(other.begin(), other.end()) {}

  template <detail::ported::vector_of<T> Other, class Device = detail::device_executor>
  host_vector& operator=(const Other& other) {
    assign(other.begin(), other.end());
    return *this;
  }
  host_vector& operator=(std::initializer_list<T> values) {
    base::assign(values);
    return *this;
  }

  void assign(std::initializer_list<T> values) { base::assign(values); }
  void assign(std::size_t count, const T& value) { base::assign(count, value); }
  template <std::input_iterator I, class Device = detail::device_executor>
  void assign(I first, I last) {
    if constexpr (!is_device_iterator_v<I>) {
      base::assign(first, last);
    } else if constexpr (std::is_default_constructible_v<T>) {
      this->resize(static_cast<std::size_t>(last - first));
      detail::copy_between(Device{}, first, last - first, this->data());
    } else {
      const auto copy = dstl::to_host(dstl::subrange(first, last));
      base::assign(copy.begin(), copy.end());
    }
  }
};

template <class T, class A, class U, class B>
bool operator==(const std::vector<T, A>& host, const device_vector<U, B>& device) {
  const host_vector<U> copy = device;
  return std::equal(host.begin(), host.end(), copy.begin(), copy.end());
}

}  // namespace dstl::thrust
