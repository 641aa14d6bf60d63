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
    if constexpr (std::is_pointer_v<I>) {
      if (reinterpret_cast<std::uintptr_t>(data_) % alignof(Stored) == 0)
        return reinterpret_cast<Stored*>(data_);
    }
    return nullptr;
  }

  gpu_executor gpu_;
  I data_;
  device_scratch<value_of<I>> copy_;
};

}  // namespace dstl::detail
