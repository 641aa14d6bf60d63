// `transform_iterator`: applies a function to each element as it is read.
#pragma once

#include <dstl/iterator/device_ptr.hpp>
#include <dstl/iterator/facade.hpp>
#include <dstl/iterator/generated.hpp>
#include <dstl/utility/callable.hpp>
#include <dstl/utility/kernel_checked.hpp>

namespace dstl {
namespace detail {

template <class F, class I>
using transform_result = typename result_of<F, std::iter_reference_t<unwrapped_t<I>>>::type;

template <class F, class I>
using transformed_t = std::remove_cvref_t<transform_result<F, I>>;

/// Returns a reference to `copy`, a host copy of the element behind `Proxy`, in the form that a
/// kernel would see. For a zip's proxy, that form is a tuple of references.
template <class Proxy, class T>
decltype(auto) refer_to(T& copy) {
  if constexpr (is_proxy<Proxy> && !is_device_reference<Proxy>) {
    return [&]<class... Members, std::size_t... Each>(std::type_identity<tuple<Members...>>,
                                                      std::index_sequence<Each...>) {
      return tuple<decltype(detail::refer_to<Members>(dstl::get<Each>(copy)))...>(
          detail::refer_to<Members>(dstl::get<Each>(copy))...);
    }(std::type_identity<Proxy>{}, std::make_index_sequence<std::tuple_size_v<T>>{});
  } else {
    return (copy);
  }
}

/// Maps `part`, an address inside the host `copy` of an element, to the matching device address
/// behind `proxy`. Returns `part` unchanged if it is not inside the copy.
template <class Proxy, class T, class Part>
Part* part_of([[maybe_unused]] const Proxy& proxy, [[maybe_unused]] T& copy, Part* part) {
  if constexpr (is_device_reference<Proxy>) {
    const auto offset = reinterpret_cast<std::uintptr_t>(part) -
                        reinterpret_cast<std::uintptr_t>(std::addressof(copy));
    if (sizeof(T) > offset)
      return reinterpret_cast<Part*>(reinterpret_cast<char*>(const_cast<T*>((&proxy).get())) +
                                     offset);
  } else if constexpr (is_proxy<Proxy>) {
    [&]<std::size_t... Each>(std::index_sequence<Each...>) {
      ((part = detail::part_of(dstl::get<Each>(proxy), dstl::get<Each>(copy), part)), ...);
    }(std::make_index_sequence<std::tuple_size_v<T>>{});
  }
  return part;
}

/// A function that returns a non-const reference, so that the transformed iterator can be written.
template <class F, class I>
concept gives_element =
    (is_proxy<std::iter_reference_t<I>> || space_of<I> != space::device) &&
    std::is_same_v<transform_result<F, I>, transformed_t<F, I>&> && storable<transformed_t<F, I>>;

template <class F, class I>
using transformed_reference =
    std::conditional_t<gives_element<F, I>, reference_in<transformed_t<F, I>, space_of<I>>,
                       transformed_t<F, I>>;

}  // namespace detail

/// An iterator that computes `f(*base)` each time it is read. If `base` refers to device memory,
/// `f` must be callable in device code. If `f` returns a non-const reference, the iterator can also
/// be written.
///
/// @snippet doc/types.cu iterators
template <detail::random_access I, std::copy_constructible F>
class transform_iterator
    : public detail::iterator_facade<transform_iterator<I, F>, detail::transformed_t<F, I>,
                                     detail::transformed_reference<F, I>, detail::space_of<I>> {
  using result = detail::transformed_reference<F, I>;

 public:
  transform_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN transform_iterator(I base, const F& f) : base_(base), function_(f) {}

  [[nodiscard]] DSTL_FN const I& base() const { return base_; }
  /// Returns the iterator's copy of `f`.
  [[nodiscard]] DSTL_FN F& function() const { return function_.get(); }

  DSTL_FN result operator*() const {
    if constexpr (detail::space_of<I> == detail::space::host) {
      return call_unchecked();
    } else if constexpr (detail::space_of<I> != detail::space::device) {
      return callable()(*base_);
    } else if constexpr (detail::gives_element<F, I>) {
      DSTL_IF_IN_KERNEL(return result(__builtin_addressof(function()(*detail::unwrap(base_))));)
      DSTL_ELSE_ON_HOST(return result(address_from_host());)
    } else {
      DSTL_IF_IN_KERNEL(return callable()(*detail::unwrap(base_));)
      DSTL_ELSE_ON_HOST(detail::value_of<I> element = *base_; return function()(element);)
    }
  }
  DSTL_FN static auto& cursor(auto& it) { return it.base_; }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN auto unwrapped() const {
    if constexpr (is_device_iterator_v<I> && !is_host_backend) {
      const auto checked = detail::for_kernels(callable());
      return transform_iterator<detail::unwrapped_t<I>, std::remove_const_t<decltype(checked)>>(
          detail::unwrap(base_), checked);
    } else {
      return transform_iterator<detail::unwrapped_t<I>, std::remove_cvref_t<decltype(callable())>>(
          detail::unwrap(base_), callable());
    }
  }
  template <class Visit>
  void for_each_footprint(detail::index n, const Visit& visit) const {
    detail::for_each_footprint(base_, n, visit);
  }

 private:
  /// Returns the function to call. A standard function object is replaced by dstl's equivalent,
  /// which a kernel can call.
  [[nodiscard]] DSTL_FN decltype(auto) callable() const {
    if constexpr (std::is_reference_v<decltype(detail::device_twin<F>::of(function()))> ||
                  detail::gives_element<F, I> || detail::space_of<I> == detail::space::host) {
      return function();
    } else {
      return detail::device_twin<F>::of(function());
    }
  }

  /// Calls the function with nvcc's execution space check off, because it may be host-only.
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN result call_unchecked() const { return function()(*base_); }

  /// Returns the device address that the function's result refers to. The function is called on a
  /// host copy of the element, and its result is mapped to the same part of the original.
  [[nodiscard]] auto* address_from_host() const {
    if constexpr (is_host_backend) return std::addressof(function()(*detail::unwrap(base_)));
    detail::value_of<I> copy = *base_;
    return detail::part_of(
        *base_, copy, std::addressof(function()(detail::refer_to<std::iter_reference_t<I>>(copy))));
  }

  I base_{};
  detail::function_box<F> function_;
};

/// Returns `transform_iterator(base, f)`. The name matches Thrust's.
DSTL_EITHER_SIDE
template <detail::random_access I, std::copy_constructible F>
DSTL_FN transform_iterator<I, F> make_transform_iterator(I base, F f) {
  return {base, f};
}

namespace detail {

/// Whether `*it` is a proxy for an element in memory, rather than a computed value. The test is in
/// a class because clang does not let device code name `std::declval`.
template <class I>
struct gives_proxy : std::bool_constant<is_proxy<std::iter_reference_t<I>>> {};
template <class I>
inline constexpr bool refers_to_elements = gives_proxy<I>::value;

template <class I>
concept is_transform = instance_of<I, transform_iterator>;

/// Returns an iterator that applies `f` to the elements of `base`, which must be unwrapped.
template <class I, class F>
DSTL_FN transform_iterator<I, F> transformed(const I& base, const F& f) {
  return {base, f};
}

template <class T>
struct conversion_to : library_function {
  template <class From>
  DSTL_FN T operator()(const From& from) const {
    return detail::convert<T>(from);
  }
};

/// Returns an iterator over the elements of `base`, converted to `T`.
template <class T, class I>
DSTL_FN auto converted_to(const I& base) {
  if constexpr (std::is_same_v<value_of<I>, T>) {
    return detail::read_only(base);
  } else {
    return detail::transformed(detail::read_only(base), conversion_to<T>{});
  }
}

/// Returns an iterator over 0, 1, 2, and so on.
DSTL_FN inline counting_iterator<index> positions() { return {}; }

/// Returns an iterator over `f(0)`, `f(1)`, and so on.
template <class F>
DSTL_FN auto tabulated(const F& f) {
  return transform_iterator<counting_iterator<index>, F>(positions(), f);
}

}  // namespace detail
}  // namespace dstl
