#pragma once

#include <dstl/iterator/device_ptr.hpp>
#include <dstl/iterator/layout.hpp>

namespace dstl::detail {

/// Whether a range in space `From` may be handed on as one in space `To`.
template <space From, space To>
inline constexpr bool space_converts = From == To || (From != space::raw && To != space::raw);

/// Walks a pitched or strided range in row-major order, skipping the gaps.
template <class T, std::size_t Rank, layout Layout, space Space>
class layout_iterator : public iterator_facade<layout_iterator<T, Rank, Layout, Space>, T,
                                               reference_in<T, Space>, Space> {
 public:
  static constexpr std::size_t rank = Rank;

  layout_iterator() = default;
  DSTL_FN layout_iterator(T* origin, const mapping<Rank>& map, index position)
      : origin_(origin), map_(map), position_(position) {}
  template <same_or_less_const<T> U, space From>
    requires(From == Space || (From == space::view && Space == space::device))
  DSTL_FN layout_iterator(const layout_iterator<U, Rank, Layout, From>& other)
      : layout_iterator(other.origin(), other.map(), other.position()) {}

  [[nodiscard]] DSTL_FN T* origin() const { return origin_; }
  [[nodiscard]] DSTL_FN const mapping<Rank>& map() const { return map_; }
  [[nodiscard]] DSTL_FN index position() const { return position_; }
  [[nodiscard]] DSTL_FN T* address() const { return add_bytes(origin_, map_.offset(position_)); }

  DSTL_FN reference_in<T, Space> operator*() const { return *operator->(); }
  DSTL_FN pointer_in<T, Space> operator->() const { return pointer_in<T, Space>(address()); }

  DSTL_FN void advance(index n) { position_ += n; }
  [[nodiscard]] DSTL_FN index distance_from(const layout_iterator& other) const {
    return position_ - other.position_;
  }
  [[nodiscard]] DSTL_FN layout_iterator<T, Rank, Layout, space::raw> unwrapped() const {
    return {origin_, map_, position_};
  }
  /// The whole range's footprint, whichever part is asked for.
  [[nodiscard]] footprint covers(index n) const {
    if (n == 0) return {};
    index lowest = 0;
    index highest = 0;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      const index reach = (map_.extents[axis].value() - 1) * map_.strides[axis];
      (reach < 0 ? lowest : highest) += reach;
    }
    return {add_bytes(origin_, lowest), add_bytes(origin_, highest) + 1};
  }

 private:
  T* origin_ = nullptr;
  mapping<Rank> map_;
  index position_ = 0;
};

template <class I, class Layout>
inline constexpr bool has_layout = false;
template <class T, std::size_t Rank, class Layout, space Space>
inline constexpr bool has_layout<layout_iterator<T, Rank, Layout, Space>, Layout> = true;

}  // namespace dstl::detail
