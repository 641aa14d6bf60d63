// The base class and operators shared by every proxy for a single element.
//
// In C++, `auto x = v[0]` and `auto&& x = v[0]` declare proxies of the same type, although the
// first is meant as a copy and the second as the element itself. So a proxy allows only what is
// correct under both meanings:
//   - A proxy reads its element when it is constructed.
//   - A named proxy cannot be written.
//   - Reading a named proxy throws if its element has changed since.
#pragma once

#include <concepts>
#include <iosfwd>

#include <dstl/runtime/error.hpp>
#include <dstl/utility/tuple.hpp>

namespace dstl {
namespace detail {

/// Returns the value of the element if given a proxy, and otherwise the argument itself.
template <class T>
DSTL_FN decltype(auto) without_proxy(T&& value) {
  if constexpr (element_proxy<T>) {
    return static_cast<T&&>(value).get();
  } else {
    return static_cast<const std::remove_reference_t<T>&>(value);
  }
}

/// Copies an object including its padding, so that two copies of an unchanged element have the same
/// bytes.
template <class T>
DSTL_FN void copy_whole(void* to, const T* from) {
#ifdef __CUDA_ARCH__
  // In device code, `memcpy` would copy one byte at a time.
  using whole = std::conditional_t<std::is_scalar_v<T>, T, bytes_of<T>>;
  *static_cast<whole*>(to) = *reinterpret_cast<const whole*>(from);
#else
  std::memcpy(to, static_cast<const void*>(from), sizeof(T));
#endif
}

template <class T>
DSTL_FN bool have_same_bytes(const T& a, const T& b) {
  bytes_of<T> of_a;
  bytes_of<T> of_b;
  detail::copy_whole(&of_a, __builtin_addressof(a));
  detail::copy_whole(&of_b, __builtin_addressof(b));
  bool same = true;
  DSTL_UNROLL
  for (std::size_t i = 0; i < std::extent_v<decltype(of_a.units)>; ++i)
    same &= of_a.units[i] == of_b.units[i];
  return same;
}

/// Stores the value that a proxy last read or wrote.
template <class T>
class last_seen {
 public:
  last_seen() = default;
  DSTL_FN last_seen(const last_seen& other) { detail::copy_whole(seen(), other.seen()); }
  last_seen& operator=(const last_seen&) = delete;

 protected:
  [[nodiscard]] DSTL_FN T* seen() const { return __builtin_addressof(value_.value); }

 private:
  mutable slot<T> value_;
};

/// A proxy for a 16-bit float derives from the float's class. The proxy also converts to `float`,
/// which that class's constructors and assignments accept, so they would be ambiguous. The
/// conversion to a base class is the better match, and removes the ambiguity.
template <half_precision T>
class last_seen<T> : public T {
 protected:
  [[nodiscard]] DSTL_FN T* seen() const { return const_cast<last_seen*>(this); }
};

/// The base class of proxies. `Derived` provides `store(value)`, and `load(T*)`, which returns
/// false if the element no longer exists. The constructor of `Derived` must load the element into
/// `seen()`.
template <class Derived, class Element>
class proxy : public last_seen<std::remove_const_t<Element>> {
  using refusal = cure::write_v_at_i_itself_or_loop_over_host_access_or_name_the_type_to_copy;
  static constexpr bool is_writable = !std::is_const_v<Element>;

 public:
  using value_type = std::remove_const_t<Element>;
  using is_element_proxy = void;

  /// Returns the element's value. Throws `std::logic_error` if this proxy has a name and something
  /// else has changed the element since the proxy was made.
  [[nodiscard]] DSTL_FN value_type get() const& {
    slot<value_type> now;
    if (load_into(now) && !detail::have_same_bytes(now.value, *this->seen())) {
      fail<std::logic_error>(
          "dstl: an element changed after a proxy for it was given a name, as in auto x = v[i]; "
          "write int x = v[i] or auto x = v[i].get() for its old value, or v[i] for its new one");
    }
    return *this->seen();
  }
  [[nodiscard]] DSTL_FN value_type get() const&& { return *this->seen(); }

  DSTL_FN operator widened_t<value_type>() const& { return detail::widened(get()); }
  DSTL_FN operator widened_t<value_type>() const&& { return detail::widened(*this->seen()); }

  // Assignment changes the element and not the proxy, so it is const, as the iterator concepts
  // require.
  DSTL_FN const Derived&& operator=(const value_type& value) const&&
    requires is_writable
  {
    return write(value);
  }
  template <class Number>
    requires is_writable && half_precision<value_type> && std::is_arithmetic_v<Number>
  DSTL_FN const Derived&& operator=(Number value) const&& {
    return write(detail::convert<value_type>(value));
  }
  template <class Cure = refusal>
  void operator=(const value_type&) const& = delete;
  template <class Cure = refusal>
  void operator=(const Derived&) const& = delete;
  void operator=(const proxy&) const& = delete;

#define DSTL_READ_MODIFY_WRITE(op)                            \
  DSTL_EITHER_SIDE                                            \
  template <class U>                                          \
    requires is_writable                                      \
  DSTL_FN const Derived&& operator op(U&& operand) const&& {  \
    widened_t<value_type> value = detail::widened(current()); \
    value op operand_for(static_cast<U&&>(operand));          \
    return write(detail::convert<value_type>(value));         \
  }                                                           \
  template <class U, class Cure = refusal>                    \
    requires is_writable                                      \
  void operator op(U&&) const& = delete;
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

  DSTL_FN const Derived&& operator++() const&& { return static_cast<const proxy&&>(*this) += 1; }
  DSTL_FN const Derived&& operator--() const&& { return static_cast<const proxy&&>(*this) -= 1; }
  DSTL_FN value_type operator++(int) const&& { return exchange_for_next(1); }
  DSTL_FN value_type operator--(int) const&& { return exchange_for_next(-1); }
  template <class Cure = refusal>
  void operator++() const& = delete;
  template <class Cure = refusal>
  void operator--() const& = delete;
  template <class Cure = refusal>
  void operator++(int) const& = delete;
  template <class Cure = refusal>
  void operator--(int) const& = delete;

 protected:
  DSTL_EITHER_SIDE
  DSTL_FN const Derived&& write(const value_type& value) const {
    static_assert(is_writable, "dstl: this element is const");
    self().store(value);
    detail::copy_whole(this->seen(), __builtin_addressof(value));
    return static_cast<const Derived&&>(*this);
  }

 private:
  friend Derived;
  proxy() = default;
  proxy(const proxy&) = default;
  ~proxy() = default;

  [[nodiscard]] DSTL_FN const Derived& self() const { return static_cast<const Derived&>(*this); }
  DSTL_EITHER_SIDE
  DSTL_FN bool load_into(slot<value_type>& room) const {
    return self().load(__builtin_addressof(room.value));
  }

  /// Reads the element again. A read-modify-write starts from this value, so that it does not undo
  /// another write.
  [[nodiscard]] DSTL_FN value_type current() const {
    slot<value_type> now;
    return load_into(now) ? now.value : *this->seen();
  }
  /// Adds `step` to the element, and returns the old value.
  [[nodiscard]] DSTL_FN value_type exchange_for_next(int step) const {
    const value_type old = current();
    write(detail::convert<value_type>(detail::widened(old) + step));
    return old;
  }

  template <class U>
  DSTL_FN static decltype(auto) operand_for(U&& operand) {
    if constexpr (half_precision<referred_t<std::remove_cvref_t<U>>>) {
      return detail::widened(detail::without_proxy(static_cast<U&&>(operand)));
    } else {
      return detail::without_proxy(static_cast<U&&>(operand));
    }
  }
};

/// A proxy whose element is of class type. Such a proxy needs operators of its own, because an
/// implicit conversion does not find operators that are members or templates.
template <class T>
concept proxy_of_class =
    element_proxy<T> && std::is_class_v<typename std::remove_cvref_t<T>::value_type>;

/// A proxy for a 16-bit float, paired with a built-in number.
template <class A, class B>
concept half_proxy_and_number =
    element_proxy<A> && half_precision<referred_t<A>> && std::is_arithmetic_v<referred_t<B>>;

/// A proxy that is a temporary or the result of `std::move`.
template <class T>
concept unnamed_proxy = element_proxy<T> && !std::is_reference_v<T>;

/// A proxy whose element can be printed.
template <class T, class Stream>
concept printable_proxy =
    element_proxy<T> &&
    requires(Stream& out, widened_t<typename std::remove_cvref_t<T>::value_type> value) {
      out << value;
    };

}  // namespace detail

/// Swaps two elements, or an element and a variable.
template <detail::unnamed_proxy A, detail::unnamed_proxy B>
  requires std::same_as<typename A::value_type, typename B::value_type>
DSTL_FN void swap(A&& a, B&& b) {
  const auto first = static_cast<A&&>(a).get();
  static_cast<A&&>(a) = static_cast<B&&>(b).get();
  static_cast<B&&>(b) = first;
}
template <detail::unnamed_proxy A>
DSTL_FN void swap(A&& a, typename A::value_type& b) {
  const auto first = static_cast<A&&>(a).get();
  static_cast<A&&>(a) = b;
  detail::assign(b, first);
}
template <detail::unnamed_proxy B>
DSTL_FN void swap(typename B::value_type& a, B&& b) {
  dstl::swap(static_cast<B&&>(b), a);
}
/// \cond
template <detail::element_proxy A,
          class Cure = cure::write_v_at_i_itself_or_loop_over_host_access_or_name_the_type_to_copy>
void swap(A&, A&) = delete;
/// \endcond

/// Prints the element's value.
template <class Char, class Traits, detail::printable_proxy<std::basic_ostream<Char, Traits>> P>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, P&& element) {
  return out << detail::widened(static_cast<P&&>(element).get());
}

#define DSTL_ON_VALUES(Result, op, ...)                                 \
  DSTL_EITHER_SIDE                                                      \
  template <class A, class B>                                           \
    requires __VA_ARGS__                                                \
  DSTL_FN Result operator op(A&& a, B&& b) {                            \
    return detail::widened(detail::without_proxy(static_cast<A&&>(a)))  \
        op detail::widened(detail::without_proxy(static_cast<B&&>(b))); \
  }
#define DSTL_COMPARE(op) \
  DSTL_ON_VALUES(bool, op, detail::proxy_of_class<A> || detail::proxy_of_class<B>)
// Arithmetic on a 16-bit float's proxy and a built-in number is done in `float`. CUDA's own
// operators would be ambiguous.
#define DSTL_COMPUTE_IN_FLOAT(op) \
  DSTL_ON_VALUES(auto, op,        \
                 detail::half_proxy_and_number<A, B> || detail::half_proxy_and_number<B, A>)
DSTL_COMPARE(==)
DSTL_COMPARE(<)
DSTL_COMPARE(>)
DSTL_COMPARE(<=)
DSTL_COMPARE(>=)
DSTL_COMPUTE_IN_FLOAT(+)
DSTL_COMPUTE_IN_FLOAT(-)
DSTL_COMPUTE_IN_FLOAT(*)
DSTL_COMPUTE_IN_FLOAT(/)
#undef DSTL_COMPUTE_IN_FLOAT
#undef DSTL_COMPARE
#undef DSTL_ON_VALUES

}  // namespace dstl
