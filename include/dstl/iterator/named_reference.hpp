// A proxy that stays writable when named, for places where the name can only mean the element.
#pragma once

#include <dstl/iterator/device_reference.hpp>
#include <dstl/iterator/facade.hpp>

namespace dstl::detail {

/// A `device_reference` that can be written even when it has a name. This is safe because `auto`
/// never deduces this type from a container or an iterator. Writing through a copy of the proxy
/// throws, unless `CopiesWrite` is true.
template <class T, bool CopiesWrite>
class named_reference : public device_reference<T> {
  using element = device_reference<T>;

 public:
  DSTL_FN named_reference(const element& original) : element(original) {}
  DSTL_FN named_reference(const named_reference& other) : element(other), can_write_(CopiesWrite) {}

#define DSTL_WRITE_THROUGH_NAME(op)                               \
  template <class U>                                              \
    requires(!std::is_const_v<T>)                                 \
  DSTL_FN const named_reference& operator op(U&& operand) const { \
    unnamed() op static_cast<U&&>(operand);                       \
    return *this;                                                 \
  }
  DSTL_WRITE_THROUGH_NAME(+=)
  DSTL_WRITE_THROUGH_NAME(-=)
  DSTL_WRITE_THROUGH_NAME(*=)
  DSTL_WRITE_THROUGH_NAME(/=)
  DSTL_WRITE_THROUGH_NAME(%=)
  DSTL_WRITE_THROUGH_NAME(&=)
  DSTL_WRITE_THROUGH_NAME(|=)
  DSTL_WRITE_THROUGH_NAME(^=)
  DSTL_WRITE_THROUGH_NAME(<<=)
  DSTL_WRITE_THROUGH_NAME(>>=)
#undef DSTL_WRITE_THROUGH_NAME

  template <class U = std::remove_const_t<T>>
    requires std::is_assignable_v<element, U>
  DSTL_FN const named_reference& operator=(U&& value) const {
    unnamed() = static_cast<U&&>(value);
    return *this;
  }
  DSTL_FN const named_reference& operator=(const named_reference& other) const {
    return *this = other.get();
  }
  DSTL_FN const named_reference& operator++() const { return *this += 1; }
  DSTL_FN const named_reference& operator--() const { return *this -= 1; }
  DSTL_FN auto operator++(int) const { return unnamed()++; }
  DSTL_FN auto operator--(int) const { return unnamed()--; }

  DSTL_FN friend void swap(named_reference& a, named_reference& b) {
    dstl::swap(a.unnamed(), b.unnamed());
  }

 private:
  [[nodiscard]] DSTL_FN const element&& unnamed() const {
    if (!can_write_) {
      fail<std::logic_error>(
          "dstl: a copy of a structured binding to a device element cannot be written; name the "
          "type, as in int x = binding");
    }
    return static_cast<const element&&>(*this);
  }

  bool can_write_ = true;
};

/// A structured binding to a member of a zip's tuple, or to an element of an array, refers to the
/// element and so must be writable.
template <class T>
struct binding_to<device_reference<T>> : std::type_identity<named_reference<T, false>> {};

#if defined(DSTL_CUDA_COMPILER) && !defined(_LIBCPP_VERSION)
/// Thrust's zip iterator stores an iterator's `reference` in a tuple and assigns to it there, so
/// that type must be writable when named. This is left out for libc++, which requires `reference`
/// to be the type of `*it`.
template <class T>
struct declared_reference<device_reference<T>> : std::type_identity<named_reference<T, true>> {};
#endif

}  // namespace dstl::detail
