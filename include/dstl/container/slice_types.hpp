// The member types that a container shares with its slices and views.
#pragma once

#include <dstl/iterator/layout_iterator.hpp>
#include <dstl/iterator/reverse_iterator.hpp>

namespace dstl::detail {

template <class T, std::size_t Rank, layout Layout, space Space>
class basic_slice;

/// A tag that selects the slice constructor that does not check extents and strides.
struct trusted_strides {};

/// Whether a layout is always contiguous. A pitched range of rank 1 is, because it is a single row.
template <std::size_t Rank, class Layout>
inline constexpr bool has_no_gaps =
    std::is_same_v<Layout, dense> || (Rank == 1 && std::is_same_v<Layout, pitched>);

/// Throws `std::invalid_argument` unless a slice of `T` with this `Layout` can have these extents
/// and strides.
template <class T, class Layout, std::size_t Rank>
DSTL_FN void require_layout(const per_axis<Rank>& extents, const per_axis<Rank>& strides) {
  const auto packed = row_major_strides(extents, size_of<T>, extents[Rank - 1] * size_of<T>);
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    if (extents[axis] < 0)
      fail<std::invalid_argument>("dstl: an extent of %lld is negative", extents[axis]);
    const bool is_fixed =
        std::is_same_v<Layout, dense> || (std::is_same_v<Layout, pitched> && axis == Rank - 1);
    const bool fits = is_fixed ? strides[axis] == packed[axis]
                               : strides[axis] % static_cast<index>(alignof(T)) == 0;
    if (!fits && extents[axis] > 1) {
      fail<std::invalid_argument>(
          "dstl: this layout cannot have a stride of %lld bytes on axis %lld", strides[axis],
          static_cast<index>(axis));
    }
  }
}

/// The layout of a part of a slice, if that part has this `Rank` and keeps the slice's last axis.
template <std::size_t Rank, class Layout>
using part_layout = std::conditional_t<std::is_same_v<Layout, strided>, strided,
                                       std::conditional_t<Rank == 1, dense, pitched>>;

/// The type of the slice that remains when the index on `Axis` is fixed.
template <std::size_t Axis, class T, std::size_t Rank, class Layout, space Space>
using section =
    basic_slice<T, Rank - 1,
                std::conditional_t<Axis == Rank - 1, strided,
                                   std::conditional_t<Axis == 0 && std::is_same_v<Layout, dense>,
                                                      dense, part_layout<Rank - 1, Layout>>>,
                Space>;

/// The member types for the rows, columns and planes of a matrix or a cube.
template <class T, std::size_t Rank, class Layout, space Space>
struct section_types {};

template <class T, class Layout, space Space>
struct section_types<T, 2, Layout, Space> {
  using row_type = section<0, T, 2, Layout, Space>;
  using column_type = section<1, T, 2, Layout, Space>;
  using const_row_type = section<0, const T, 2, Layout, Space>;
  using const_column_type = section<1, const T, 2, Layout, Space>;
};

/// A line through a cube is named after the index that varies along it.
template <class T, class Layout, space Space>
struct section_types<T, 3, Layout, Space> {
  using row_type = basic_slice<T, 1, strided, Space>;
  using column_type = row_type;
  using depth_type = basic_slice<T, 1, part_layout<1, Layout>, Space>;
  using slice_yz_type = section<0, T, 3, Layout, Space>;
  using slice_xz_type = section<1, T, 3, Layout, Space>;
  using slice_xy_type = section<2, T, 3, Layout, Space>;
  using const_row_type = basic_slice<const T, 1, strided, Space>;
  using const_column_type = const_row_type;
  using const_depth_type = basic_slice<const T, 1, part_layout<1, Layout>, Space>;
  using const_slice_yz_type = section<0, const T, 3, Layout, Space>;
  using const_slice_xz_type = section<1, const T, 3, Layout, Space>;
  using const_slice_xy_type = section<2, const T, 3, Layout, Space>;
};

template <class T, std::size_t Rank, class Layout, space Space>
using iterator_in = std::conditional_t<has_no_gaps<Rank, Layout>, pointer_in<T, Space>,
                                       layout_iterator<T, Rank, Layout, Space>>;

/// The space of a slice's view. Host memory needs no proxies, so a host slice is its own view.
template <space Space>
inline constexpr space view_space = Space == space::raw ? space::raw : space::view;

template <class T, std::size_t Rank, class Layout, space Space>
struct slice_types : section_types<T, Rank, Layout, Space> {
  using value_type = std::remove_const_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using layout_type = Layout;
  using reference = reference_in<T, Space>;
  using const_reference = reference_in<const T, Space>;
  using pointer = T*;
  using const_pointer = const T*;
  using iterator = iterator_in<T, Rank, Layout, Space>;
  using const_iterator = iterator_in<const T, Rank, Layout, Space>;
  using reverse_iterator = dstl::reverse_iterator<iterator>;
  using const_reverse_iterator = dstl::reverse_iterator<const_iterator>;
  using kernel_argument = basic_slice<T, Rank, Layout, view_space<Space>>;
  using const_kernel_argument = basic_slice<const T, Rank, Layout, view_space<Space>>;

  /// The number of axes.
  static constexpr std::size_t rank = Rank;
};

}  // namespace dstl::detail
