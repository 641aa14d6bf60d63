#pragma once

#include <dstl/iterator/facade.hpp>

namespace dstl {

/// Gives `base[0]`, `base[stride]`, `base[2 * stride]`, and so on. Add a count to get its end,
/// which may lie past the end of `base`.
template <detail::random_access I>
class strided_iterator
    : public detail::iterator_facade<strided_iterator<I>, detail::value_of<I>,
                                     std::iter_reference_t<I>, detail::space_of<I>> {
 public:
  strided_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN strided_iterator(I base, std::ptrdiff_t stride) : base_(base), stride_(stride) {}

  DSTL_EITHER_SIDE
  DSTL_FN std::iter_reference_t<I> operator*() const { return base_[position_ * stride_]; }
  DSTL_FN void advance(detail::index n) { position_ += n; }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN detail::index distance_from(const strided_iterator& other) const {
    const detail::index apart = base_ - other.base_;
    return position_ - other.position_ + (apart == 0 ? 0 : apart / stride_);
  }
  [[nodiscard]] DSTL_FN auto unwrapped() const {
    return strided_iterator<detail::unwrapped_t<I>>(detail::unwrap(base_), stride_) + position_;
  }
  [[nodiscard]] detail::footprint covers(detail::index n) const {
    if (n == 0) return {};
    const detail::index first = position_ * stride_;
    const detail::index last = (position_ + n - 1) * stride_;
    const detail::index lowest = detail::smaller(first, last);
    return detail::footprint_of(base_ + lowest, detail::larger(first, last) - lowest + 1);
  }

 private:
  I base_{};
  detail::index stride_ = 1;
  detail::index position_ = 0;
};

DSTL_EITHER_SIDE
template <detail::random_access I>
DSTL_FN strided_iterator<I> make_strided_iterator(I base, std::ptrdiff_t stride) {
  return {base, stride};
}

}  // namespace dstl
