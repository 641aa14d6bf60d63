#pragma once

#include <dstl/container/slice_types.hpp>

namespace dstl::detail {

/// Gives, as slices, the lines along one axis of a tensor: one for each position on the other axes.
template <class T, std::size_t OtherAxes, class Layout, space Space>
class lane_iterator : public iterator_facade<lane_iterator<T, OtherAxes, Layout, Space>,
                                             basic_slice<T, 1, Layout, Space>,
                                             basic_slice<T, 1, Layout, Space>, Space> {
 public:
  using start_iterator = layout_iterator<T, OtherAxes, strided, space::raw>;

  lane_iterator() = default;
  DSTL_FN lane_iterator(const start_iterator& starts, std::size_t axis, index length, index stride)
      : starts_(starts), axis_(axis), length_(length), stride_(stride) {}

  /// Walks the first elements of the lanes.
  [[nodiscard]] DSTL_FN const start_iterator& starts() const { return starts_; }
  [[nodiscard]] DSTL_FN index length() const { return length_; }
  /// The bytes between a lane's elements.
  [[nodiscard]] DSTL_FN index stride() const { return stride_; }

  /// The elements between a lane's neighbours, were the tensor dense.
  [[nodiscard]] DSTL_FN index dense_step() const {
    index step = 1;
    for (std::size_t axis = axis_; axis < OtherAxes; ++axis)
      step *= starts_.map().extents[axis].value();
    return step;
  }
  /// Whether each lane is contiguous, and begins where the one before it ends.
  [[nodiscard]] bool is_one_array() const {
    index expected = length_ * size_of<T>;
    for (std::size_t axis = OtherAxes; axis-- > 0;
         expected *= starts_.map().extents[axis].value()) {
      if (starts_.map().extents[axis].value() > 1 && starts_.map().strides[axis] != expected)
        return false;
    }
    return length_ == 1 || stride_ == size_of<T>;
  }

  DSTL_FN basic_slice<T, 1, Layout, Space> operator*() const {
    return {trusted_strides{}, length_ == 0 ? starts_.origin() : starts_.address(), length_,
            stride_};
  }
  DSTL_FN void advance(index n) { starts_ += n; }
  [[nodiscard]] DSTL_FN index distance_from(const lane_iterator& other) const {
    return starts_ - other.starts_;
  }
  [[nodiscard]] DSTL_FN lane_iterator<T, OtherAxes, Layout, view_space<Space>> unwrapped() const {
    return {starts_, axis_, length_, stride_};
  }

 private:
  start_iterator starts_;
  std::size_t axis_ = 0;
  index length_ = 0;
  index stride_ = 0;
};

}  // namespace dstl::detail
