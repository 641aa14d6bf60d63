#pragma once

#include <utility>

#include <dstl/iterator/device_ptr.hpp>
#include <dstl/memory/allocator.hpp>

namespace dstl::detail {

/// Owns uninitialised elements. The allocator travels with its memory on a move or swap, so neither
/// ever allocates.
template <class T, class Allocator>
class buffer {
  using traits = std::allocator_traits<Allocator>;

 public:
  using iterator = pointer_in<T, space_from<Allocator>>;

  explicit buffer(const Allocator& allocator = Allocator()) noexcept : allocator_(allocator) {}
  explicit buffer(std::size_t size, const Allocator& allocator = Allocator())
      : allocator_(allocator), size_(size) {
    bytes_for<T>(size, is_device_allocator_v<Allocator> ? "device" : "host");
    if (size > 0) data_ = detail::unwrap(traits::allocate(allocator_, size));
  }
  buffer(buffer&& other) noexcept
      : allocator_(other.allocator_),
        size_(std::exchange(other.size_, 0)),
        data_(std::exchange(other.data_, nullptr)) {}
  buffer& operator=(buffer&& other) noexcept {
    if (this == &other) return *this;
    // Not by assignment, which some allocators lack.
    this->~buffer();
    return *::new (static_cast<void*>(this)) buffer(std::move(other));
  }
  ~buffer() {
    if (data_ != nullptr) traits::deallocate(allocator_, typename traits::pointer(data_), size_);
  }

  [[nodiscard]] T* data() const noexcept { return data_; }
  [[nodiscard]] iterator begin() const noexcept { return iterator(data_); }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] const Allocator& allocator() const noexcept { return allocator_; }

  /// The stream on which this memory is safe to use.
  [[nodiscard]] stream_handle stream() const noexcept {
    if constexpr (requires { allocator_.stream(); }) {
      return allocator_.stream();
    } else {
      return default_stream();
    }
  }

 private:
  [[no_unique_address]] Allocator allocator_;
  std::size_t size_ = 0;
  T* data_ = nullptr;
};

template <class T>
using device_scratch = buffer<T, pool_allocator<T>>;
template <class T>
using host_scratch = buffer<T, std::allocator<T>>;

/// Room for `n` elements in `Space`. On the device it is freed in the order of `stream`, so it may
/// go out of scope while queued work still uses it.
template <class T, space Space>
auto scratch_in(index n, [[maybe_unused]] stream_handle stream) {
  if constexpr (Space == space::device) {
    return device_scratch<T>(static_cast<std::size_t>(n), pool_allocator<T>(stream));
  } else {
    return host_scratch<T>(static_cast<std::size_t>(n));
  }
}

}  // namespace dstl::detail
