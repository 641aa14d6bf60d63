// The iterator of pitched and strided ranges.
#pragma once

#include <dstl/iterator/device_ptr.hpp>
#include <dstl/iterator/layout.hpp>

namespace dstl::detail {

/// Whether a range in space `From` converts to a range in space `To`.
template <space From, space To>
inline constexpr bool space_converts = From == To || (From != space::raw && To != space::raw);

/// Iterates over a pitched or strided range in row-major order, skipping the gaps.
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
  [[nodiscard]] DSTL_FN T* address() const {
    if constexpr (std::is_same_v<Layout, pitched>) {  // The last stride is known at compile time.
      const division place = map_.extents[Rank - 1].divide(position_);
      return add_bytes(origin_, map_.offset(place.quotient, Rank - 1)) + place.remainder;
    } else {
      return add_bytes(origin_, map_.offset(position_));
    }
  }

  DSTL_FN reference_in<T, Space> operator*() const { return *operator->(); }
  DSTL_FN pointer_in<T, Space> operator->() const { return pointer_in<T, Space>(address()); }

  DSTL_FN static auto& cursor(auto& it) { return it.position_; }
  [[nodiscard]] DSTL_FN layout_iterator<T, Rank, Layout, space::raw> unwrapped() const {
    return {origin_, map_, position_};
  }
  template <class Visit>
  void for_each_footprint(index n, const Visit& visit) const {
    if (product(map_.sizes()) == 0) return;
    footprint all = array_footprint(origin_, 1).reordered(position_);
    // The footprint's period is the longest stride. `reach` is the distance in bytes from the first
    // position on that axis to the last.
    index reach = 0;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      const index extent = map_.extents[axis].value();
      const index stride = map_.strides[axis];
      all = all.reordered(extent).reordered(stride);
      (stride < 0 ? all.begin : all.end) += static_cast<std::uintptr_t>((extent - 1) * stride);
      const auto length = static_cast<std::uintptr_t>(larger(stride, -stride));
      if (extent > 1 && length > all.period) {
        all.period = length;
        reach = (extent - 1) * larger(stride, -stride);
      }
    }
    all.width = all.end - all.begin - static_cast<std::uintptr_t>(reach);
    // If addresses increase with position, narrow the footprint to the `n` elements asked for.
    if (n > 0 && position_ >= 0 && product(map_.sizes()) >= position_ + n && rises()) {
      const auto first = reinterpret_cast<std::uintptr_t>(address());
      if (all.period > 0) all.begin += (first - all.begin) / all.period * all.period;
      all.end = reinterpret_cast<std::uintptr_t>((*this + (n - 1)).address() + 1);
    }
    visit(all);
  }

 private:
  /// Returns whether addresses increase with position.
  [[nodiscard]] bool rises() const {
    index inner = size_of<T>;
    for (std::size_t axis = Rank; axis-- > 0;) {
      if (map_.extents[axis].value() > 1 && inner > map_.strides[axis]) return false;
      inner += (map_.extents[axis].value() - 1) * map_.strides[axis];
    }
    return true;
  }

  T* origin_ = nullptr;
  mapping<Rank> map_;
  index position_ = 0;
};

/// Whether `I` is a `layout_iterator` with this `Layout`.
template <class I, class Layout>
inline constexpr bool has_layout = false;
template <class T, std::size_t Rank, class Layout, space Space>
inline constexpr bool has_layout<layout_iterator<T, Rank, Layout, Space>, Layout> = true;

/// A strided iterator along one axis. Its elements often turn out to be adjacent, as in a tensor
/// from another framework or a row of a strided matrix.
template <class I>
inline constexpr bool is_strided_line =
    has_layout<I, strided> && requires { requires I::rank == 1; };

template <class I>
  requires is_strided_line<I>
DSTL_FN bool has_unit_stride(const I& it) {
  return it.map().strides[0] == size_of<value_of<I>>;
}

}  // namespace dstl::detail
