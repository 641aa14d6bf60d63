#pragma once

#include <concepts>
#include <iosfwd>

#include <dstl/runtime/error.hpp>
#include <dstl/runtime/single_transfers.hpp>
#include <dstl/utility/tuple.hpp>

namespace dstl {

template <class T>
class device_ptr;

namespace detail {
inline void copy_and_wait(void* to, const void* from, index bytes) {
  copy_bytes(to, from, bytes, default_stream());
  wait(default_stream());
}
}  // namespace detail

/// Stands for one element in device memory. On the host, each read or write is a blocking copy of
/// about 10 us: use it for a few elements, and an algorithm for many.
template <class T>
class device_reference {
 public:
  using value_type = std::remove_const_t<T>;
  using pointer = device_ptr<T>;
  using wrapped_reference_hint = void;  ///< Lets Thrust and CUB see through it.

  DSTL_FN explicit device_reference(T* address) : address_(address) {}
  device_reference(const device_reference&) = default;
  template <class U>
    requires std::same_as<const U, T>
  DSTL_FN device_reference(device_reference<U> other) : address_((&other).get()) {}
  ~device_reference() = default;

  [[nodiscard]] DSTL_FN value_type get() const {
    DSTL_IF_IN_KERNEL(return *address_;)
    DSTL_ELSE_ON_HOST({
      detail::slot<value_type> copy;
      detail::note_single_transfer(address_);
      detail::copy_and_wait(&copy, address_, sizeof(T));
      return copy.value;
    })
  }
  DSTL_FN operator value_type() const { return get(); }
  DSTL_FN device_ptr<T> operator&() const { return device_ptr<T>(address_); }

  // Assignment writes the element, and so is const, as the iterator concepts ask of a proxy.
  DSTL_FN const device_reference& operator=(const value_type& value) const
    requires(!std::is_const_v<T>)
  {
    DSTL_IF_IN_KERNEL(detail::assign(*address_, value);)
    DSTL_ELSE_ON_HOST(detail::note_single_transfer(address_);
                      detail::copy_and_wait(address_, __builtin_addressof(value), sizeof(T));)
    return *this;
  }
  DSTL_FN const device_reference& operator=(const device_reference& other) const {
    static_assert(!std::is_const_v<T>, "dstl: this element is const");
    return *this = other.get();
  }

#define DSTL_READ_MODIFY_WRITE(op)                                      \
  DSTL_EITHER_SIDE                                                      \
  template <class U>                                                    \
  DSTL_FN const device_reference& operator op(const U& operand) const { \
    value_type value = get();                                           \
    value op operand;                                                   \
    return *this = value;                                               \
  }
  DSTL_READ_MODIFY_WRITE(+=)
  DSTL_READ_MODIFY_WRITE(-=)
  DSTL_READ_MODIFY_WRITE(*=)
  DSTL_READ_MODIFY_WRITE(/=)
  DSTL_READ_MODIFY_WRITE(%=)
  DSTL_READ_MODIFY_WRITE(&=)
  DSTL_READ_MODIFY_WRITE(|=)
  DSTL_READ_MODIFY_WRITE(^=)
  DSTL_READ_MODIFY_WRITE(<<=)
  DSTL_READ_MODIFY_WRITE(>>=)
#undef DSTL_READ_MODIFY_WRITE

  DSTL_FN const device_reference& operator++() const { return *this += 1; }
  DSTL_FN const device_reference& operator--() const { return *this -= 1; }
  DSTL_FN value_type operator++(int) const { return exchange_for_next(1); }
  DSTL_FN value_type operator--(int) const { return exchange_for_next(-1); }

  template <class Char, class Traits>
    requires requires(std::basic_ostream<Char, Traits>& out, value_type value) { out << value; }
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const device_reference& element) {
    return out << element.get();
  }

 private:
  [[nodiscard]] DSTL_FN value_type exchange_for_next(int step) const {
    const value_type old = get();
    *this = static_cast<value_type>(old + step);
    return old;
  }

  T* address_;
};

/// Exchanges the two elements.
template <class T>
DSTL_FN void swap(device_reference<T> a, device_reference<T> b) {
  const T first = a;
  a = b;
  b = first;
}

template <class T>
DSTL_FN void swap(device_reference<T> a, std::type_identity_t<T>& b) {
  const T first = a;
  a = b;
  detail::assign(b, first);
}
template <class T>
DSTL_FN void swap(std::type_identity_t<T>& a, device_reference<T> b) {
  dstl::swap(b, a);
}

namespace detail {

/// The element that a proxy stands for; anything else as it is.
template <class T>
DSTL_FN decltype(auto) without_proxy(const T& value) {
  if constexpr (is_device_reference<T>) {
    return value.get();
  } else {
    return (value);
  }
}

/// A `device_reference` to a class. The class's operators may be members or templates, which a
/// conversion does not reach.
template <class T>
concept proxy_of_class = is_device_reference<T> && std::is_class_v<typename T::value_type>;

}  // namespace detail

#define DSTL_COMPARE_THROUGH_PROXY(op)                              \
  DSTL_EITHER_SIDE                                                  \
  template <class A, class B>                                       \
    requires detail::proxy_of_class<A> || detail::proxy_of_class<B> \
  DSTL_FN bool operator op(const A& a, const B& b) {                \
    return detail::without_proxy(a) op detail::without_proxy(b);    \
  }
DSTL_COMPARE_THROUGH_PROXY(==)
DSTL_COMPARE_THROUGH_PROXY(<)
DSTL_COMPARE_THROUGH_PROXY(>)
DSTL_COMPARE_THROUGH_PROXY(<=)
DSTL_COMPARE_THROUGH_PROXY(>=)
#undef DSTL_COMPARE_THROUGH_PROXY

}  // namespace dstl

/// \cond
// The standard's own would keep a proxy in place of the old value.
namespace std {
using dstl::swap;
template <class T, class U = T>
T exchange(dstl::device_reference<T>& element, U&& value) {
  const T old = element;
  element = static_cast<T>(std::forward<U>(value));
  return old;
}
}  // namespace std
/// \endcond
