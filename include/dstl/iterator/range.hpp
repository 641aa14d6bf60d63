// Finds the beginning, end and length of any range, on the host and in kernels.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include <dstl/iterator/facade.hpp>
#include <dstl/runtime/error.hpp>

namespace dstl {
namespace detail {

/// A range, on the host or the device.
template <class R>
concept any_range = std::ranges::range<R&>;

/// A sparse matrix. It is not a range, and the functions that work on it are in <dstl/sparse.hpp>.
template <class M>
concept has_entries = requires(const M& m) { m.number_entries(); };

/// The result of `views::filter`, which is not a range.
template <class R>
concept is_filter = requires { typename std::remove_cvref_t<R>::predicate_of_filter; };

template <class R>
inline constexpr bool is_std_array = false;
template <class T, std::size_t N>
inline constexpr bool is_std_array<std::array<T, N>> = true;

/// The length of a range if its type fixes the length, and otherwise 0.
template <class R>
inline constexpr std::size_t fixed_length = std::extent_v<R>;
template <class T, std::size_t N>
inline constexpr std::size_t fixed_length<std::array<T, N>> = N;

/// A `cuda::std::span`. The type is recognised by its members, because its header is slow to
/// compile.
template <class S>
concept device_span = requires(const S& span) {
  span.size_bytes();
  requires !std::is_same_v<S, std::span<typename S::element_type, S::extent>>;
};

template <class R>
struct iterator_for : std::type_identity<std::ranges::iterator_t<R&>> {};
/// A `cuda::std::span` is iterated by pointer, because dstl recognises a pointer as usable in
/// kernels but not the span's own iterator.
template <class R>
  requires device_span<std::remove_cvref_t<R>>
struct iterator_for<R> : std::type_identity<typename std::remove_cvref_t<R>::pointer> {};

template <class R>
using iterator_of = typename iterator_for<R>::type;

/// A range of integers.
template <class R>
concept integer_range = any_range<const R> && std::integral<value_of<iterator_of<const R>>>;

DSTL_EITHER_SIDE
template <any_range R>
DSTL_FN iterator_of<R> begin_of(R& range) {
  if constexpr (std::is_array_v<R>) {
    return range;
  } else if constexpr (is_std_array<std::remove_const_t<R>>) {
    // The member functions of `std::array` cannot be called in device code.
    return reinterpret_cast<iterator_of<R>>(&range);
  } else if constexpr (device_span<std::remove_const_t<R>>) {
    return range.data();
  } else if constexpr (requires { range.begin(); }) {
    return range.begin();
  } else {
    return std::ranges::begin(range);
  }
}

DSTL_EITHER_SIDE
template <any_range R>
DSTL_FN iterator_of<R> end_of(R& range) {
  if constexpr (std::is_array_v<R>) {
    return range + std::extent_v<R>;
  } else if constexpr (is_std_array<std::remove_const_t<R>>) {
    return begin_of(range) + std::tuple_size_v<R>;
  } else if constexpr (device_span<std::remove_const_t<R>>) {
    return range.data() + range.size();
  } else if constexpr (std::ranges::common_range<R&> && requires { range.end(); }) {
    return range.end();
  } else {
    static_assert(multi_pass<iterator_of<R>>,
                  "dstl: this range can be read only once; copy it first");
    return std::ranges::next(std::ranges::begin(range), std::ranges::end(range));
  }
}

DSTL_EITHER_SIDE
template <class I>
DSTL_FN index length(const I& first, const I& last) {
  if constexpr (random_access<I>) {
    return static_cast<index>(last - first);
  } else {
    return static_cast<index>(std::distance(first, last));
  }
}

}  // namespace detail

/// A non-owning range made of two iterators.
///
/// @snippet doc/types.cu zip_iterator
template <detail::random_access I>
class subrange {
 public:
  using iterator = I;
  using value_type = detail::value_of<I>;

  subrange() = default;
  DSTL_EITHER_SIDE
  DSTL_FN subrange(I first, I last) : first_(first), last_(last) {}

  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN I begin() const { return first_; }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN I end() const { return last_; }
  [[nodiscard]] DSTL_FN std::size_t size() const {
    return static_cast<std::size_t>(detail::length(first_, last_));
  }
  [[nodiscard]] DSTL_FN bool empty() const { return size() == 0; }
  DSTL_EITHER_SIDE
  DSTL_FN std::iter_reference_t<I> operator[](std::size_t i) const {
    detail::require_index_on_host(static_cast<detail::index>(i),
                                  static_cast<detail::index>(size()));
    return first_[static_cast<detail::index>(i)];
  }
  /// Supports structured bindings, as in `auto [first, last] = range`.
  DSTL_EITHER_SIDE
  template <std::size_t End>
  [[nodiscard]] DSTL_FN I get() const {
    return End == 0 ? first_ : last_;
  }

 private:
  I first_{};
  I last_{};
};

}  // namespace dstl

/// \cond
template <class I>
inline constexpr bool std::ranges::enable_borrowed_range<dstl::subrange<I>> = true;
template <class I>
struct std::tuple_size<dstl::subrange<I>> : std::integral_constant<std::size_t, 2> {};
template <std::size_t End, class I>
struct std::tuple_element<End, dstl::subrange<I>> : std::type_identity<I> {};
/// \endcond
