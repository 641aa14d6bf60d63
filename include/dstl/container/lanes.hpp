// The iterator behind a tensor's `rows()`, `columns()` and `lanes()`.
#pragma once

#include <dstl/container/slice_types.hpp>

namespace dstl::detail {

/// Iterates over the lanes of a tensor, and returns each as a slice. A lane is a line of elements
/// along one axis, such as a row or a column, and is unrelated to a warp lane. There is one lane
/// for each position on the other axes.
template <class T, std::size_t OtherAxes, class Layout, space Space>
class lane_iterator : public iterator_facade<lane_iterator<T, OtherAxes, Layout, Space>,
                                             basic_slice<T, 1, Layout, Space>,
                                             basic_slice<T, 1, Layout, Space>, Space> {
 public:
  using start_iterator = layout_iterator<T, OtherAxes, strided, space::raw>;

  lane_iterator() = default;
  DSTL_FN lane_iterator(const start_iterator& starts, std::size_t axis, index length, index stride)
      : starts_(starts), axis_(axis), length_(length), stride_(stride) {}

  /// Returns an iterator over the first element of each lane.
  [[nodiscard]] DSTL_FN const start_iterator& starts() const { return starts_; }
  [[nodiscard]] DSTL_FN index length() const { return length_; }
  /// Returns the distance in bytes between consecutive elements of a lane.
  [[nodiscard]] DSTL_FN index stride() const { return stride_; }

  /// Returns the distance in elements that would separate consecutive elements of a lane if the
  /// tensor were dense.
  [[nodiscard]] DSTL_FN index dense_step() const {
    index step = 1;
    for (std::size_t axis = axis_; axis < OtherAxes; ++axis)
      step *= starts_.map().extents[axis].value();
    return step;
  }
  /// Returns whether each lane is contiguous and begins where the previous lane ends. Empty
  /// lanes count as contiguous only if their stride is one element.
  [[nodiscard]] bool is_one_array() const {
    return is_dense_with_lanes_on(OtherAxes) && (length_ > 0 || stride_ == size_of<T>);
  }

  /// Returns whether the lanes belong to a dense tensor that starts at `first`.
  [[nodiscard]] bool is_dense_at(const void* first) const {
    return is_dense_with_lanes_on(axis_) && starts_.origin() == first;
  }

  DSTL_FN basic_slice<T, 1, Layout, Space> operator*() const {
    return {trusted_strides{}, length_ == 0 ? starts_.origin() : starts_.address(), length_,
            stride_};
  }
  DSTL_FN static auto& cursor(auto& it) { return it.starts_; }
  [[nodiscard]] DSTL_FN lane_iterator<T, OtherAxes, Layout, view_space<Space>> unwrapped() const {
    return {starts_, axis_, length_, stride_};
  }

  template <class Visit>
  void for_each_footprint(index n, const Visit& visit) const {
    if (length_ == 0) return;
    const index reach = (length_ - 1) * stride_;
    starts_.for_each_footprint(n, [&](footprint all) {
      (reach < 0 ? all.begin : all.end) += static_cast<std::uintptr_t>(reach);
      all.width += static_cast<std::uintptr_t>(larger(reach, -reach));
      visit(all.reordered(length_).reordered(stride_));
    });
  }

  /// Returns an iterator over the same lanes in a copy of the tensor's memory, at an offset of
  /// `bytes` from the original.
  [[nodiscard]] lane_iterator moved_by(index bytes) const {
    const auto origin =
        reinterpret_cast<std::uintptr_t>(starts_.origin()) + static_cast<std::uintptr_t>(bytes);
    auto* moved = reinterpret_cast<T*>(origin);  // NOLINT(performance-no-int-to-ptr)
    return {{moved, starts_.map(), starts_.position()}, axis_, length_, stride_};
  }

 private:
  /// Returns whether the strides are those of a dense tensor whose lanes run along `lane_axis`.
  [[nodiscard]] bool is_dense_with_lanes_on(std::size_t lane_axis) const {
    index expected = size_of<T>;
    for (std::size_t axis = OtherAxes + 1; axis-- > 0;) {
      const std::size_t other = axis > lane_axis ? axis - 1 : axis;
      const index extent = axis == lane_axis ? length_ : starts_.map().extents[other].value();
      if (extent > 1 && (axis == lane_axis ? stride_ : starts_.map().strides[other]) != expected)
        return false;
      expected *= extent;
    }
    return true;
  }

  start_iterator starts_;
  std::size_t axis_ = 0;
  index length_ = 0;
  index stride_ = 0;
};

}  // namespace dstl::detail
