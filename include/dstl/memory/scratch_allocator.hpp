// The allocator of a call's temporary memory. The memory comes from the library's pool, or from the
// allocator that the user passed to `dstl::on`.
#pragma once

#include <dstl/iterator/device_ptr.hpp>
#include <dstl/memory/queued_work.hpp>

namespace dstl::detail {

/// A copy of a user's allocator, with its type erased.
class scratch_source : non_copyable {
 public:
  /// The source of the call that this thread is running, or null.
  static inline thread_local scratch_source* current = nullptr;

  virtual ~scratch_source() = default;
  virtual void* allocate(std::size_t bytes, stream_handle stream) = 0;
  virtual void deallocate(void* memory, std::size_t bytes, stream_handle stream) noexcept = 0;

  std::atomic<index> owners = 1;
};

template <class Allocator>
class scratch_source_for final : public scratch_source {
 public:
  explicit scratch_source_for(const Allocator& allocator) : allocator_(allocator) {}

  /// Kernels need aligned memory, which an allocator need not return. So each allocation is a
  /// little longer, and `starts_` remembers where it began.
  void* allocate(std::size_t bytes, stream_handle stream) override {
    const lock held(mutex_);
    starts_.reserve(starts_.size() + 1);
    char* const start = detail::unwrap(traits::allocate(allocator_, bytes + alignment));
    starts_.push_back(start);
    if constexpr (has_stream) queued_work::order(stream, allocator_.stream());
    return aligned(start);
  }

  /// The allocator may hand the memory out again at once, so its stream or the host waits first.
  void deallocate(void* memory, std::size_t bytes, stream_handle stream) noexcept override {
    if constexpr (has_stream) {
      try {
        queued_work::order(allocator_.stream(), stream);
      } catch (const std::exception&) {
        wait_quietly(stream);
      }
    } else {
      wait_quietly(stream);
    }
    const lock held(mutex_);
    std::erase_if(starts_, [&](char* start) {
      if (aligned(start) != memory) return false;
      traits::deallocate(allocator_, typename traits::pointer(start), bytes + alignment);
      return true;
    });
  }

 private:
  using bytes_allocator = typename std::allocator_traits<Allocator>::template rebind_alloc<char>;
  using traits = std::allocator_traits<bytes_allocator>;
  static constexpr bool has_stream = requires(const bytes_allocator& own) { own.stream(); };
  static constexpr std::size_t alignment = 256;

  static char* aligned(char* start) {
    return start + (0 - reinterpret_cast<std::uintptr_t>(start)) % alignment;
  }

  bytes_allocator allocator_;
  mutex mutex_;
  std::vector<char*> starts_;
};

/// A shared owner of a `scratch_source`, or of none. An executor has one as a member, so nvcc
/// compiles its copies for the device too, though they never run there.
class shared_source {
 public:
  shared_source() = default;
  explicit shared_source(scratch_source* source) : source_(source) {}
  DSTL_FN shared_source(const shared_source& other) : source_(other.source_) {
#ifndef __CUDA_ARCH__
    if (source_ != nullptr) ++source_->owners;
#endif
  }
  shared_source& operator=(shared_source other) noexcept {
    std::swap(source_, other.source_);
    return *this;
  }
  DSTL_FN ~shared_source() {
#ifndef __CUDA_ARCH__
    if (source_ != nullptr && --source_->owners == 0) delete source_;
#endif
  }

  /// Makes temporary memory come from this source for as long as the result exists.
  [[nodiscard]] scoped_value<scratch_source*> use() const {
    return {scratch_source::current, source_ == nullptr ? scratch_source::current : source_};
  }

 private:
  scratch_source* source_ = nullptr;
};

/// Allocates temporary memory for a single call, which must use it on one stream only. A graph
/// needs the memory at every launch, so a captured call always gets the graph's own.
template <class T>
class scratch_allocator {
 public:
  using value_type = T;
  using is_device_allocator = std::true_type;

  explicit scratch_allocator(stream_handle stream = default_stream())
      : stream_(stream),
        source_(scratch_source::current == nullptr || is_capturing(stream)
                    ? nullptr
                    : scratch_source::current) {}
  template <class U>
  scratch_allocator(const scratch_allocator<U>& other) : scratch_allocator(other.stream()) {}

  [[nodiscard]] stream_handle stream() const noexcept { return stream_; }
  [[nodiscard]] T* allocate(std::size_t count) const {
    const std::size_t bytes = bytes_for<T>(count, "device");
    return static_cast<T*>(source_ == nullptr ? allocate_in_stream(bytes, stream_)
                                              : source_->allocate(bytes, stream_));
  }
  void deallocate(T* memory, std::size_t count) const noexcept {
    source_ == nullptr ? free_in_stream(memory, stream_)
                       : source_->deallocate(memory, count * sizeof(T), stream_);
  }

 private:
  stream_handle stream_;
  scratch_source* source_;
};

template <class T>
inline constexpr kept_by keeper_of<scratch_allocator<T>> = kept_by::nothing;

}  // namespace dstl::detail
