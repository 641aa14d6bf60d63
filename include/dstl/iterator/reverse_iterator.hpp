// `reverse_iterator`: iterates over a range backwards, on the host and in kernels.
#pragma once

#include <dstl/iterator/facade.hpp>

namespace dstl {

/// Works like `std::reverse_iterator` for random-access iterators, and can also be used in kernels.
///
/// @snippet doc/types.cu iterators
template <detail::random_access I>
class reverse_iterator
    : public detail::iterator_facade<reverse_iterator<I>, detail::value_of<I>,
                                     std::iter_reference_t<I>, detail::space_of<I>> {
 public:
  using iterator_type = I;

  reverse_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN explicit reverse_iterator(I base) : base_(base) {}
  DSTL_EITHER_SIDE
  template <std::convertible_to<I> Other>
  DSTL_FN reverse_iterator(const reverse_iterator<Other>& other) : base_(other.base()) {}

  [[nodiscard]] DSTL_FN const I& base() const { return base_; }

  DSTL_EITHER_SIDE
  DSTL_FN std::iter_reference_t<I> operator*() const { return *(base_ - 1); }
  DSTL_EITHER_SIDE
  DSTL_FN I operator->() const { return base_ - 1; }

  DSTL_EITHER_SIDE
  DSTL_FN void advance(detail::index n) { base_ -= n; }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN detail::index distance_from(const reverse_iterator& other) const {
    return other.base_ - base_;
  }
  [[nodiscard]] DSTL_FN auto unwrapped() const {
    return reverse_iterator<detail::unwrapped_t<I>>(detail::unwrap(base_));
  }
  template <class Visit>
  void for_each_footprint(detail::index n, const Visit& visit) const {
    detail::for_each_footprint(
        n == detail::unknown_length ? base_ - 1 : base_ - n, n,
        [&](const detail::footprint& each) { visit(each.reordered(-1).reordered(n)); });
  }

 private:
  I base_{};
};

/// Returns `reverse_iterator(base)`, like `std::make_reverse_iterator`.
template <detail::random_access I>
DSTL_FN reverse_iterator<I> make_reverse_iterator(I base) {
  return reverse_iterator<I>(base);
}

namespace detail {

/// Returns an iterator over `[first, first + n)` in reverse order.
template <class I>
DSTL_FN reverse_iterator<I> backwards(const I& first, index n) {
  return reverse_iterator<I>(first + n);
}

}  // namespace detail
}  // namespace dstl
