// Copies between any two layouts with only the runtime's 1D and 2D copies, and no kernel.
#pragma once

#include <dstl/iterator/layout_iterator.hpp>
#include <dstl/runtime/backend.hpp>

namespace dstl::detail {

/// An unwrapped iterator whose memory layout is known: a pointer, or a pitched or strided iterator.
template <class I>
concept addressable = std::is_pointer_v<I> || has_layout<I, pitched> || has_layout<I, strided>;

/// A 2D block of memory: `rows` runs of `width` adjacent elements, which start `pitch` bytes apart.
template <class T>
struct rectangle {
  T* corner;
  index width;
  index rows = 1;
  index pitch = 0;

  /// Returns the leading part of this rectangle that can be read as rows of `narrower` elements.
  [[nodiscard]] rectangle cut_to(index narrower) const {
    if (narrower == width) return *this;
    return {corner, narrower, width / narrower, narrower * size_of<T>};
  }
};

/// Returns the largest rectangle at the start of `[first, first + n)`.
template <class T>
rectangle<T> leading_rectangle(T* first, index n) {
  return {first, n};
}

template <class T, std::size_t Rank, class Layout>
rectangle<T> leading_rectangle(const layout_iterator<T, Rank, Layout, space::raw>& first, index n) {
  const mapping<Rank>& map = first.map();
  const index position = first.position();

  // The innermost axes that are contiguous in memory form one row. The next axes out form the rows,
  // for as long as they are evenly spaced.
  std::size_t axis = Rank;
  index width = 1;
  while (axis > 0 && map.strides[axis - 1] == width * size_of<T>)
    width *= map.extents[--axis].value();
  if (axis == 0 || position % width != 0 || n < width) {
    return {first.address(), smaller(n, width - position % width)};
  }
  const index pitch = map.strides[axis - 1];
  if (pitch < width * size_of<T>) return {first.address(), width};
  index rows = 1;
  while (axis > 0 && map.strides[axis - 1] == rows * pitch) rows *= map.extents[--axis].value();
  return {first.address(), width, smaller(n / width, rows - position / width % rows), pitch};
}

/// Queues a copy of `n` elements, within or between host and device memory. The source and the
/// destination must not overlap.
template <addressable From, addressable To>
void copy_rectangles(From from, index n, To to, stream_handle stream) {
  while (n > 0) {
    const auto whole_source = leading_rectangle(from, n);
    const auto whole_target = leading_rectangle(to, n);
    const index width = smaller(whole_source.width, whole_target.width);
    const auto source = whole_source.cut_to(width);
    const auto target = whole_target.cut_to(width);
    const index rows = smaller(source.rows, target.rows);
    const index bytes = width * size_of<value_of<To>>;
    if (!copy_rows(target.corner, target.pitch, source.corner, source.pitch, bytes, rows, stream)) {
      for (index row = 0; row < rows; ++row)
        copy_bytes(add_bytes(target.corner, row * target.pitch),
                   add_bytes(source.corner, row * source.pitch), bytes, stream);
    }
    from += width * rows;
    to += width * rows;
    n -= width * rows;
  }
}

}  // namespace dstl::detail
