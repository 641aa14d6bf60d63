// `inline_array`: a fixed-size array that is a plain value, usable on the host and in kernels.
#pragma once

#include <dstl/iterator/range.hpp>
#include <dstl/iterator/reverse_iterator.hpp>
#include <dstl/runtime/error.hpp>
#include <dstl/utility/functional.hpp>

namespace dstl {

/// A `std::array` that also works in kernels. It stores its elements inline, so it can itself be an
/// element or a key of a container. It has the six comparison operators instead of `<=>`.
///
/// @snippet doc/containers.cu inline_array
template <class T, std::size_t N>
struct inline_array {
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using pointer = T*;
  using const_pointer = const T*;
  using iterator = T*;
  using const_iterator = const T*;
  using reverse_iterator = dstl::reverse_iterator<T*>;
  using const_reverse_iterator = dstl::reverse_iterator<const T*>;

  T elements[N > 0 ? N : 1];  ///< Public only to allow aggregate initialisation.

  [[nodiscard]] DSTL_FN constexpr size_type size() const noexcept { return N; }
  [[nodiscard]] DSTL_FN constexpr size_type max_size() const noexcept { return N; }
  [[nodiscard]] DSTL_FN constexpr bool empty() const noexcept { return N == 0; }

  DSTL_FN constexpr T* data() noexcept { return elements; }
  DSTL_FN constexpr const T* data() const noexcept { return elements; }
  DSTL_FN constexpr T* begin() noexcept { return elements; }
  DSTL_FN constexpr const T* begin() const noexcept { return elements; }
  DSTL_FN constexpr T* end() noexcept { return elements + N; }
  DSTL_FN constexpr const T* end() const noexcept { return elements + N; }
  DSTL_FN constexpr const T* cbegin() const noexcept { return begin(); }
  DSTL_FN constexpr const T* cend() const noexcept { return end(); }
  DSTL_FN reverse_iterator rbegin() { return reverse_iterator(end()); }
  DSTL_FN const_reverse_iterator rbegin() const { return crbegin(); }
  DSTL_FN reverse_iterator rend() { return reverse_iterator(begin()); }
  DSTL_FN const_reverse_iterator rend() const { return crend(); }
  DSTL_FN const_reverse_iterator crbegin() const { return const_reverse_iterator(end()); }
  DSTL_FN const_reverse_iterator crend() const { return const_reverse_iterator(begin()); }

  DSTL_FN constexpr T& operator[](size_type i) { return elements[i]; }
  DSTL_FN constexpr const T& operator[](size_type i) const { return elements[i]; }
  DSTL_FN constexpr T& at(size_type i) { return elements[checked(i)]; }
  DSTL_FN constexpr const T& at(size_type i) const { return elements[checked(i)]; }
  DSTL_FN constexpr T& front() { return at(0); }
  DSTL_FN constexpr const T& front() const { return at(0); }
  DSTL_FN constexpr T& back() { return at(N - 1); }
  DSTL_FN constexpr const T& back() const { return at(N - 1); }

  DSTL_FN constexpr void fill(const T& value) {
    for (T& element : *this) element = value;
  }
  DSTL_FN constexpr void swap(inline_array& other) {
    const inline_array own = *this;
    *this = other;
    other = own;
  }

  DSTL_FN friend constexpr bool operator==(const inline_array& a, const inline_array& b) {
    for (size_type i = 0; i != N; ++i) {
      if (!equal_to<>{}(a[i], b[i])) return false;
    }
    return true;
  }
  DSTL_FN friend constexpr bool operator<(const inline_array& a, const inline_array& b) {
    for (size_type i = 0; i != N; ++i) {
      if (less<>{}(a[i], b[i])) return true;
      if (less<>{}(b[i], a[i])) return false;
    }
    return false;
  }
  DSTL_FN friend constexpr bool operator>(const inline_array& a, const inline_array& b) {
    return b < a;
  }
  DSTL_FN friend constexpr bool operator<=(const inline_array& a, const inline_array& b) {
    return !(b < a);
  }
  DSTL_FN friend constexpr bool operator>=(const inline_array& a, const inline_array& b) {
    return !(a < b);
  }

 private:
  DSTL_FN static constexpr size_type checked(size_type i) {
    if (i + 1 > N || i + 1 == 0) detail::require_index(static_cast<detail::index>(i), N);
    return i;
  }
};

template <class T, std::same_as<T>... Others>
inline_array(T, Others...) -> inline_array<T, 1 + sizeof...(Others)>;

/// Returns the element at `Position`. This function also lets structured bindings unpack the array.
template <std::size_t Position, class T, std::size_t N>
  requires(Position < N)
DSTL_FN constexpr T& get(inline_array<T, N>& array) {
  return array[Position];
}
template <std::size_t Position, class T, std::size_t N>
  requires(Position < N)
DSTL_FN constexpr const T& get(const inline_array<T, N>& array) {
  return array[Position];
}
template <std::size_t Position, class T, std::size_t N>
  requires(Position < N)
DSTL_FN constexpr T&& get(inline_array<T, N>&& array) {
  return static_cast<T&&>(array[Position]);
}

/// \cond
template <class T, std::size_t N>
inline constexpr std::size_t detail::fixed_length<inline_array<T, N>> = N;
/// \endcond

}  // namespace dstl

/// \cond
template <class T, std::size_t N>
struct std::tuple_size<dstl::inline_array<T, N>> : std::integral_constant<std::size_t, N> {};
template <std::size_t Position, class T, std::size_t N>
struct std::tuple_element<Position, dstl::inline_array<T, N>> : std::type_identity<T> {};
/// \endcond
