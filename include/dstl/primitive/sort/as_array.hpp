// Presents any range to the GPU's sort as an aligned array.
#pragma once

#include <dstl/primitive/map.hpp>

namespace dstl::detail {

/// Presents a range as an aligned array of `Stored`. If the range is not already such an array,
/// this class makes a copy, which `write_back` copies back to the range.
template <class Stored, class I>
class as_array {
 public:
  as_array(gpu_executor gpu, extent auto n, I data)
      : gpu_(gpu),
        data_(data),
        copy_(scratch<value_of<I>>(gpu, address_if_usable() == nullptr ? most_of(n) : 0)) {
    if (copy_.size() > 0) copy_apart(gpu, n, data, copy_.data());
  }

  [[nodiscard]] Stored* get() const {
    return copy_.size() > 0 ? reinterpret_cast<Stored*>(copy_.data()) : address_if_usable();
  }
  void write_back(extent auto n) const {
    if (copy_.size() > 0) copy_apart(gpu_, n, copy_.data(), data_);
  }

 private:
  [[nodiscard]] Stored* address_if_usable() const {
    void* first = nullptr;
    if constexpr (std::is_pointer_v<I>) {
      first = data_;
    } else if constexpr (is_strided_line<I>) {
      if (detail::has_unit_stride(data_)) first = data_.address();
    }
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(first) % alignof(Stored) == 0;
    return is_aligned ? static_cast<Stored*>(first) : nullptr;
  }

  gpu_executor gpu_;
  I data_;
  device_scratch<value_of<I>> copy_;
};

}  // namespace dstl::detail
