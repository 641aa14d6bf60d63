// The ends of any range, on the host and in kernels.
#pragma once

#include <algorithm>
#include <array>
#include <dstl/iterator/facade.hpp>

namespace dstl {
namespace detail {

template <class R>
concept any_range = std::ranges::range<R&>;

template <class R>
inline constexpr bool is_std_array = false;
template <class T, std::size_t N>
inline constexpr bool is_std_array<std::array<T, N>> = true;

template <class R>
using iterator_of = std::ranges::iterator_t<R&>;

DSTL_EITHER_SIDE
template <any_range R>
DSTL_FN iterator_of<R> begin_of(R& range) {
  if constexpr (std::is_array_v<R>) {
    return range;
  } else if constexpr (is_std_array<std::remove_const_t<R>>) {
    return reinterpret_cast<iterator_of<R>>(&range);  // Its members are host-only.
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
  } else if constexpr (std::ranges::common_range<R&> && requires { range.end(); }) {
    return range.end();
  } else {
    static_assert(multi_pass<iterator_of<R>>, "dstl: this range can be read only once; copy it first");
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

/// Two iterators as a range. It owns nothing.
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
    return first_[static_cast<detail::index>(i)];
  }

 private:
  I first_{};
  I last_{};
};

}  // namespace dstl

template <class I>
inline constexpr bool std::ranges::enable_borrowed_range<dstl::subrange<I>> = true;
