// `buffer`: the class that owns the memory of containers and of temporary storage.
#pragma once

#include <utility>

#include <dstl/iterator/device_ptr.hpp>
#include <dstl/memory/allocator.hpp>
#include <dstl/memory/scratch_allocator.hpp>

namespace dstl::detail {

/// Owns an array of uninitialised elements. A move or swap transfers the allocator along with the
/// memory, so neither ever allocates. The memory is not freed until all queued work that may use it
/// has finished.
template <class T, class Allocator>
class buffer {
  using traits = std::allocator_traits<Allocator>;
  static constexpr kept_by keeper = keeper_of<Allocator>;
  static constexpr bool is_on_device = is_device_allocator_v<Allocator>;

 public:
  using iterator = pointer_in<T, space_from<Allocator>>;

  explicit buffer(const Allocator& allocator = Allocator()) noexcept : allocator_(allocator) {}
  explicit buffer(std::size_t size, const Allocator& allocator = Allocator())
      : allocator_(allocator), size_(size) {
    bytes_for<T>(size, is_on_device ? "device" : "host");
    if (size == 0) return;
    if constexpr (needs_hold) hold_ = queued_work::hold::begun(is_on_device);
    data_ = detail::unwrap(traits::allocate(allocator_, size));
    note_owner();
    // A user who did not name a stream may use this memory on any stream, so wait until the
    // allocation is complete.
    if (keeper == kept_by::pool && stream() == default_stream()) queued_work::wait_for_default();
  }
  buffer(buffer&& other) noexcept
      // NOLINTNEXTLINE(performance-move-constructor-init): `other` may allocate again.
      : allocator_(other.allocator_),
        size_(std::exchange(other.size_, 0)),
        data_(std::exchange(other.data_, nullptr)),
        hold_(std::move(other.hold_)) {
    note_owner();
    if constexpr (keeper != kept_by::nothing) recording::note_owner(&other, data_);
  }
  buffer& operator=(buffer&& other) noexcept {
    if (this == &other) return *this;
    free();
    // Destroy and reconstruct, because some allocators cannot be assigned.
    allocator_.~Allocator();
    return *::new (static_cast<void*>(this)) buffer(std::move(other));
  }
  /// Also reports the buffer's own address as freed, because a proxy may be watching the container
  /// that holds this buffer.
  ~buffer() {
    free();
    memory_watch::note_free(bytes_at(this));
  }

  /// Returns the address without sending the writes that an inserter or a host copy may still hold.
  [[nodiscard]] T* data() const noexcept { return data_; }
  /// Returns an iterator to the elements, after sending any writes that are still held on the host.
  [[nodiscard]] iterator begin() const {
    if constexpr (is_on_device) unsent_writes::send_before(use::writing, bytes_at(data_, size_));
    return iterator(data_);
  }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] const Allocator& allocator() const noexcept { return allocator_; }

  /// Returns the stream on which this memory is safe to use.
  [[nodiscard]] stream_handle stream() const noexcept {
    if constexpr (has_stream) {
      return allocator_.stream();
    } else {
      return default_stream();
    }
  }

  /// Waits for queued work that may use this memory. Call it before moving the elements elsewhere,
  /// because any stream may still be writing them.
  void wait_for_queued_work() const {
    if (data_ == nullptr) return;
    if constexpr (needs_hold) {
      hold_.wait();
    } else if constexpr (keeper == kept_by::runtime) {
      queued_work::wait_for_all();
    }
  }

 private:
  static constexpr bool needs_hold = keeper == kept_by::pool || keeper == kept_by::waiting;
  static constexpr bool has_stream = requires(const Allocator& allocator) { allocator.stream(); };
  struct no_hold {};

  void note_owner() const noexcept {
    if constexpr (keeper != kept_by::nothing) recording::note_owner(this, data_);
  }

  void free() noexcept {
    if (data_ == nullptr) return;
    note_owner();
    memory_watch::note_free(bytes_at(data_, size_));
    if constexpr (keeper == kept_by::pool) {
      hold_.free(data_, stream());
    } else {
      if constexpr (needs_hold && has_stream && is_on_device) {
        hold_.hold_back(stream());
      } else if constexpr (needs_hold) {
        hold_.wait_quietly();
      }
      traits::deallocate(allocator_, typename traits::pointer(data_), size_);
    }
    hold_ = {};
  }

  [[no_unique_address]] Allocator allocator_;
  std::size_t size_ = 0;
  T* data_ = nullptr;
  std::conditional_t<needs_hold, queued_work::hold, no_hold> hold_;
};

template <class T>
using device_scratch = buffer<T, scratch_allocator<T>>;
template <class T>
using host_scratch = buffer<T, std::allocator<T>>;

/// Returns a temporary buffer of `n` elements in `Space`. Device memory is freed in the order of
/// `stream`, so the buffer may go out of scope while work on that stream still uses it.
template <class T, space Space>
auto scratch_in(index n, [[maybe_unused]] stream_handle stream) {
  if constexpr (Space == space::device) {
    return device_scratch<T>(static_cast<std::size_t>(n), scratch_allocator<T>(stream));
  } else {
    return host_scratch<T>(static_cast<std::size_t>(n));
  }
}

}  // namespace dstl::detail
