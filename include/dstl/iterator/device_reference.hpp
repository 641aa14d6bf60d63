// `device_reference`: the proxy through which host code reads and writes one device element.
#pragma once

#include <dstl/iterator/proxy.hpp>
#include <dstl/runtime/single_transfers.hpp>
#include <dstl/runtime/unsent_writes.hpp>

namespace dstl {

template <class T>
class device_ptr;

namespace detail {

inline void copy_and_wait(void* to, const void* from, index bytes) {
  recording::require_none();
  copy_bytes(to, from, bytes, default_stream());
  wait(default_stream());
}

/// Copies one element to the host. `how` says whether the caller may go on to write the element,
/// which any `host_access` copy of it needs to know.
template <class T>
void read_element(std::remove_const_t<T>* to, T* element, use how) {
  note_single_transfer(element);
  unsent_writes::send_before(how, bytes_at(element));
  copy_and_wait(to, element, size_of<T>);
}

}  // namespace detail

/// A proxy for one element in device memory. The proxy reads the element when it is constructed. On
/// the host, each read or write is a blocking copy of about 10 us, so use proxies for a few
/// elements and an algorithm for many.
///
/// Only a temporary proxy can be written, as in `v[0] += 1`. A named proxy, as in `auto x = v[0]`,
/// can be read with `get()` or by conversion. Such a read throws `std::logic_error` if the element
/// has changed since the proxy was made.
template <class T>
class device_reference : public detail::proxy<device_reference<T>, T> {
  using base = detail::proxy<device_reference, T>;

 public:
  using typename base::value_type;
  using pointer = device_ptr<T>;
  /// Lets Thrust and CUB recognise this type as a proxy.
  using wrapped_reference_hint = void;

  DSTL_FN explicit device_reference(T* address) : address_(address) {
    DSTL_IF_IN_KERNEL(load(this->seen());)
    DSTL_ELSE_ON_HOST(if (address != nullptr) {  // `&*v.begin()` is common, even if `v` is empty.
      load(this->seen());
      watch_.start(detail::bytes_at(address));
    })
  }
  device_reference(const device_reference&) = default;
  template <class U>
    requires std::same_as<const U, T>
  DSTL_FN device_reference(const device_reference<U>& other)
      : address_(other.address_), watch_(other.watch_) {
    detail::copy_whole(this->seen(), other.seen());
  }

  DSTL_FN device_ptr<T> operator&() const { return device_ptr<T>(address_); }

  using base::operator=;
  DSTL_FN const device_reference&& operator=(const device_reference& other) const&& {
    return this->write(other.get());
  }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): it writes the element.
  DSTL_FN const device_reference&& operator=(const device_reference&& other) const&& {
    return this->write(*other.seen());
  }

 private:
  friend base;
  friend device_reference<const T>;

  DSTL_FN bool load(value_type* to) const {
    // A proxy made on the host can reach a kernel only by being copied. The copy stands for the
    // value that was already read, so the kernel does not load the element again.
    DSTL_IF_IN_KERNEL(if (watch_.is_freed() || watch_.is_listed()) return false;
                      detail::copy_whole(to, address_);)
    DSTL_ELSE_ON_HOST(if (watch_.is_freed()) return false;
                      detail::read_element(to, address_, detail::use::reading);)
    return true;
  }
  DSTL_FN void store(const value_type& value) const {
    if (watch_.is_freed())
      detail::fail<std::logic_error>("dstl: this proxy's container has freed its element");
    DSTL_IF_IN_KERNEL(detail::assign(*address_, value);)
    DSTL_ELSE_ON_HOST({
      detail::unsent_writes::send_before(detail::use::writing, detail::bytes_at(address_));
      detail::copy_and_wait(address_, __builtin_addressof(value), sizeof(T));
      detail::unsent_writes::note_written();
    })
  }

  T* address_;
  detail::memory_watch watch_;
};

}  // namespace dstl
