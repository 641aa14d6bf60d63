// `strided_iterator`: visits every nth element of a range.
#pragma once

#include <dstl/iterator/facade.hpp>

namespace dstl {

/// An iterator over `base[0]`, `base[stride]`, `base[2 * stride]`, and so on. To get the end
/// iterator, add the number of elements. That end may lie past the end of the underlying range.
///
/// @snippet doc/types.cu iterators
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
  template <class Visit>
  void for_each_footprint(detail::index n, const Visit& visit) const {
    if (n == detail::unknown_length) return detail::for_each_footprint(base_, n, visit);
    const detail::index first = position_ * stride_;
    const detail::index last = (position_ + n - 1) * stride_;
    const detail::index lowest = detail::smaller(first, last);
    detail::for_each_footprint(
        base_ + lowest, detail::larger(first, last) - lowest + 1, [&](detail::footprint each) {
          if constexpr (std::is_pointer_v<I>) {
            each.width = sizeof(*base_);
            each.period =
                each.width * static_cast<std::uintptr_t>(detail::larger(stride_, -stride_));
          }
          visit(stride_ == 0 ? each.unordered()
                             : each.reordered(stride_).reordered(first - lowest));
        });
  }

 private:
  I base_{};
  detail::index stride_ = 1;
  detail::index position_ = 0;
};

/// Returns `strided_iterator(base, stride)`. The name matches Thrust's.
DSTL_EITHER_SIDE
template <detail::random_access I>
DSTL_FN strided_iterator<I> make_strided_iterator(I base, std::ptrdiff_t stride) {
  return {base, stride};
}

}  // namespace dstl
