// `permutation_iterator`: accesses a range through a range of indices.
#pragma once

#include <dstl/iterator/facade.hpp>

namespace dstl {

/// An iterator that reads and writes `elements[*indices]`. The indices are not checked.
///
/// @snippet doc/types.cu iterators
template <detail::random_access Elements, detail::random_access Indices>
  requires std::integral<detail::value_of<Indices>>
class permutation_iterator
    : public detail::iterator_facade<permutation_iterator<Elements, Indices>,
                                     detail::value_of<Elements>, std::iter_reference_t<Elements>,
                                     detail::common_space<Elements, Indices>> {
  static_assert(detail::share_a_memory<Elements, Indices>,
                "dstl: elements and indices must both be on the host or both on the device");

 public:
  permutation_iterator() = default;
  DSTL_EITHER_SIDE
  DSTL_FN permutation_iterator(Elements elements, Indices indices)
      : elements_(elements), indices_(indices) {}

  DSTL_EITHER_SIDE
  DSTL_FN std::iter_reference_t<Elements> operator*() const {
    const detail::value_of<Indices> position = *indices_;
    return elements_[static_cast<detail::index>(position)];
  }
  DSTL_FN static auto& cursor(auto& it) { return it.indices_; }
  [[nodiscard]] DSTL_FN auto unwrapped() const {
    return permutation_iterator<detail::unwrapped_t<Elements>, detail::unwrapped_t<Indices>>(
        detail::unwrap(elements_), detail::unwrap(indices_));
  }
  template <class Visit>
  void for_each_footprint(detail::index n, const Visit& visit) const {
    detail::for_each_footprint(elements_, detail::unknown_length,
                               [&](const detail::footprint& each) { visit(each.unordered()); });
    detail::for_each_footprint(indices_, n, visit);
  }

 private:
  Elements elements_{};
  Indices indices_{};
};

/// Returns `permutation_iterator(elements, indices)`. The name matches Thrust's.
DSTL_EITHER_SIDE
template <detail::random_access Elements, detail::random_access Indices>
DSTL_FN permutation_iterator<Elements, Indices> make_permutation_iterator(Elements elements,
                                                                          Indices indices) {
  return {elements, indices};
}

}  // namespace dstl
