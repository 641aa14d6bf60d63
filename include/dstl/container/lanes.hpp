#pragma once

#include <dstl/container/slice_types.hpp>

namespace dstl::detail {

/// Gives, as slices, the lines along one axis of a tensor: one for each position on the other axes.
template <class T, std::size_t OtherAxes, class Layout, space Space>
class lane_iterator : public iterator_facade<lane_iterator<T, OtherAxes, Layout, Space>, basic_slice<T, 1, Layout, Space>,
                                             basic_slice<T, 1, Layout, Space>, Space> {
 public:
  using start_iterator = layout_iterator<T, OtherAxes, strided, space::raw>;

  lane_iterator() = default;
  DSTL_FN lane_iterator(const start_iterator& starts, index length, index stride)
      : starts_(starts), length_(length), stride_(stride) {}

  /// Walks the first elements of the lanes.
  [[nodiscard]] DSTL_FN const start_iterator& starts() const { return starts_; }
  [[nodiscard]] DSTL_FN index length() const { return length_; }
  /// The bytes between a lane's elements.
  [[nodiscard]] DSTL_FN index stride() const { return stride_; }

  DSTL_FN basic_slice<T, 1, Layout, Space> operator*() const {
    return {trusted_strides{}, length_ == 0 ? starts_.origin() : starts_.address(), length_, stride_};
  }
  DSTL_FN void advance(index n) { starts_ += n; }
  [[nodiscard]] DSTL_FN index distance_from(const lane_iterator& other) const { return starts_ - other.starts_; }
  [[nodiscard]] DSTL_FN lane_iterator<T, OtherAxes, Layout, view_space<Space>> unwrapped() const {
    return {starts_, length_, stride_};
  }

 private:
  start_iterator starts_;
  index length_ = 0;
  index stride_ = 0;
};

}  // namespace dstl::detail
