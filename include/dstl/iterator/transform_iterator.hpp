#pragma once

#include <dstl/iterator/callable.hpp>
#include <dstl/iterator/facade.hpp>
#include <dstl/iterator/generated.hpp>

namespace dstl {
namespace detail {

template <class F, class I>
using transformed_t =
    std::remove_cvref_t<typename result_of<F, std::iter_reference_t<unwrapped_t<I>>>::type>;

}  // namespace detail

/// Gives `f(*base)`, computed each time it is read. Over device memory, `f` must be device code.
template <detail::random_access I, std::copy_constructible F>
class transform_iterator
    : public detail::iterator_facade<transform_iterator<I, F>, detail::transformed_t<F, I>,
                                     detail::transformed_t<F, I>, detail::space_of<I>> {
  using result = detail::transformed_t<F, I>;

 public:
  transform_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN transform_iterator(I base, const F& f) : base_(base), function_(f) {}

  [[nodiscard]] DSTL_FN const I& base() const { return base_; }
  [[nodiscard]] DSTL_FN F& function() const { return function_.get(); }

  DSTL_FN result operator*() const {
    if constexpr (detail::space_of<I> == detail::space::host) {
      return call_unchecked();
    } else if constexpr (detail::space_of<I> == detail::space::device) {
      detail::value_of<I> element = *base_;
      return function()(element);
    } else {
      return function()(*base_);
    }
  }

  DSTL_EITHER_SIDE
  DSTL_FN void advance(detail::index n) { base_ += n; }
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN detail::index distance_from(const transform_iterator& other) const {
    return base_ - other.base_;
  }
  [[nodiscard]] DSTL_FN auto unwrapped() const {
    return transform_iterator<detail::unwrapped_t<I>, F>(detail::unwrap(base_), function());
  }
  [[nodiscard]] detail::footprint covers(detail::index n) const {
    return detail::footprint_of(base_, n);
  }

 private:
  DSTL_EITHER_SIDE
  [[nodiscard]] DSTL_FN result call_unchecked() const { return function()(*base_); }

  I base_{};
  detail::function_box<F> function_;
};

DSTL_EITHER_SIDE
template <detail::random_access I, std::copy_constructible F>
DSTL_FN transform_iterator<I, F> make_transform_iterator(I base, F f) {
  return {base, f};
}

namespace detail {

template <class I>
inline constexpr bool is_transform = false;
template <class I, class F>
inline constexpr bool is_transform<transform_iterator<I, F>> = true;

/// `f` over an unwrapped iterator.
template <class I, class F>
DSTL_FN transform_iterator<I, F> transformed(const I& base, const F& f) {
  return {base, f};
}

/// The sequence 0, 1, 2, ...
DSTL_FN inline counting_iterator<index> positions() { return {}; }

/// The sequence `f(0)`, `f(1)`, ...
template <class F>
DSTL_FN auto tabulated(const F& f) {
  return transform_iterator<counting_iterator<index>, F>(positions(), f);
}

}  // namespace detail
}  // namespace dstl
