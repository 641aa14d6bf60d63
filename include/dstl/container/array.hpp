// `array`: a fixed-size array in device memory.
#pragma once

#include <array>
#include <initializer_list>

#include <dstl/container/container.hpp>

namespace dstl {

/// A `std::array` in device memory. It differs from `std::array` in two ways. Its elements are
/// always initialised, unless `dstl::no_init` is passed. Moving an array transfers its memory, so a
/// moved-from array has no elements until it is assigned to.
///
/// @snippet doc/types.cu array
template <class T, std::size_t N>
class array : public detail::container<array<T, N>, T, 1, dense, device_allocator<T>> {
  using base = detail::container<array, T, 1, dense, device_allocator<T>>;
  using base::memory_;

 public:
  explicit array(no_init_t /*tag*/) : base(N, {}) {}
  array() : array(no_init) { this->fill(T()); }
  /// Copies the list, and value-initialises any remaining elements. Throws `std::length_error` if
  /// the list is too long.
  array(std::initializer_list<T> values) : array(no_init) {
    const auto given = std::ssize(values);
    detail::require_length(N, given);
    this->write_same(values.begin(), given, this->begin());
    if constexpr (std::is_default_constructible_v<T>) {
      this->write_copies(this->begin() + given, static_cast<detail::index>(N) - given, T());
    } else {
      detail::require_length(given, N);
    }
  }
  array(const std::array<T, N>& values) : array(no_init) {
    this->write_same(values.begin(), N, this->begin());
  }

  array(const array& other) : array(no_init) { *this = other; }
  array(array&&) noexcept = default;
  array& operator=(const array& other) {
    if (this == &other) return *this;
    if (memory_.size() != N) *this = array(no_init);
    this->write_same(other.begin(), other.end() - other.begin(), this->begin());
    return *this;
  }
  array& operator=(array&&) noexcept = default;

  /// Returns a slice of all the elements.
  [[nodiscard]] slice<T> as_slice() noexcept {
    return {detail::trusted_strides{}, memory_.data(), memory_.size(), sizeof(T)};
  }
  [[nodiscard]] slice<const T> as_slice() const noexcept {
    return {detail::trusted_strides{}, memory_.data(), memory_.size(), sizeof(T)};
  }

  [[nodiscard]] static constexpr std::size_t size() noexcept { return N; }
  [[nodiscard]] static constexpr std::size_t max_size() noexcept { return N; }
  [[nodiscard]] static constexpr bool empty() noexcept { return N == 0; }

  void fill(const T& value) {
    if (memory_.size() != N) *this = array(no_init);
    base::fill(value);
  }
  void swap(array& other) noexcept { std::swap(memory_, other.memory_); }
};

template <class T, std::same_as<T>... Others>
array(T, Others...) -> array<T, 1 + sizeof...(Others)>;

/// Returns the element at `Position`. This function also lets structured bindings unpack the array.
template <std::size_t Position, class T, std::size_t N>
  requires(Position < N)
device_reference<T> get(array<T, N>& values) {
  return values[Position];
}
template <std::size_t Position, class T, std::size_t N>
  requires(Position < N)
device_reference<const T> get(const array<T, N>& values) {
  return values[Position];
}

}  // namespace dstl

/// \cond
template <class T, std::size_t N>
struct std::tuple_size<dstl::array<T, N>> : std::integral_constant<std::size_t, N> {};
template <std::size_t Position, class T, std::size_t N>
struct std::tuple_element<Position, dstl::array<T, N>>
    : dstl::detail::binding_to<dstl::device_reference<T>> {};
template <std::size_t Position, class T, std::size_t N>
struct std::tuple_element<Position, const dstl::array<T, N>>
    : std::type_identity<dstl::device_reference<const T>> {};
/// \endcond
