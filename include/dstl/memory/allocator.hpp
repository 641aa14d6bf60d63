// The allocators, which decide what kind of memory holds a container's elements.
#pragma once

#include <vector>

#include <dstl/iterator/layout.hpp>
#include <dstl/iterator/traits.hpp>
#include <dstl/memory/graph_memory.hpp>
#include <dstl/runtime/error.hpp>
#include <dstl/runtime/stream.hpp>

namespace dstl {
namespace detail {

/// Returns the size in bytes of `count` elements. Throws `out_of_memory`, naming the kind of
/// `memory`, if that size does not fit in an `index`.
template <class T>
std::size_t bytes_for(std::size_t count, const char* memory) {
  if (count > static_cast<std::size_t>(largest_index) / sizeof(T)) {
    throw out_of_memory(memory, count, sizeof(T));
  }
  return count * sizeof(T);
}

}  // namespace detail

/// Allocates device memory with `cudaMalloc`. The memory has no row padding, and is safe to use
/// with MPI, IPC and peer access.
template <class T>
struct device_allocator {
  using value_type = T;
  using is_device_allocator = std::true_type;

  device_allocator() = default;
  template <class U>
  device_allocator(const device_allocator<U>& /*other*/) noexcept {}

  [[nodiscard]] T* allocate(std::size_t count) const {
    return static_cast<T*>(detail::allocate_device(detail::bytes_for<T>(count, "device")));
  }
  void deallocate(T* memory, std::size_t /*count*/) const noexcept { detail::free_device(memory); }

  friend bool operator==(device_allocator /*a*/, device_allocator /*b*/) noexcept { return true; }
};

/// Allocates device memory in which each row of a tensor starts at a multiple of `row_alignment`
/// bytes.
template <class T>
struct pitch_allocator : device_allocator<T> {
  /// The alignment of each row, in bytes.
  static constexpr std::size_t row_alignment = 512;

  using device_allocator<T>::device_allocator;
};

/// Allocates and frees device memory from the library's pool, in stream order. The allocator keeps
/// a `dstl::stream` alive. A stream from `cudaStreamCreate` is only borrowed, so the caller must
/// keep it alive.
///
/// @snippet doc/types.cu streams
template <class T>
class pool_allocator {
 public:
  using value_type = T;
  using is_device_allocator = std::true_type;

  pool_allocator() = default;
  explicit pool_allocator(stream_handle stream) noexcept : stream_(stream) {}
  template <class U>
  pool_allocator(const pool_allocator<U>& other) noexcept : stream_(other.stream()) {}

  /// Returns the stream on which memory is allocated and freed.
  [[nodiscard]] stream_handle stream() const noexcept { return stream_.get(); }
  [[nodiscard]] T* allocate(std::size_t count) const {
    return static_cast<T*>(
        detail::allocate_in_stream(detail::bytes_for<T>(count, "device"), stream()));
  }
  void deallocate(T* memory, std::size_t /*count*/) const noexcept {
    detail::free_in_stream(memory, stream());
  }

  friend bool operator==(const pool_allocator& a, const pool_allocator& b) noexcept {
    return a.stream() == b.stream();
  }

 private:
  detail::shared_stream stream_{detail::default_stream()};
};

/// Allocates pinned (page-locked) host memory, which is the fastest to copy to and from the GPU.
/// The allocator also works with `std::vector`. `Flags` are the flags of `cudaHostAlloc`.
template <class T, unsigned Flags = 0>
struct pinned_allocator {
  using value_type = T;
  template <class U>
  struct rebind {
    using other = pinned_allocator<U, Flags>;
  };

  pinned_allocator() = default;
  template <class U>
  pinned_allocator(const pinned_allocator<U, Flags>& /*other*/) noexcept {}

  [[nodiscard]] T* allocate(std::size_t count) const {
    return static_cast<T*>(detail::allocate_pinned(detail::bytes_for<T>(count, "pinned"), Flags));
  }
  void deallocate(T* memory, std::size_t count) const noexcept {
    detail::memory_watch::note_free(detail::bytes_at(memory, count));
    detail::free_pinned(memory);
  }

  friend bool operator==(pinned_allocator /*a*/, pinned_allocator /*b*/) noexcept { return true; }
};

/// True for an allocator that declares `using is_device_allocator = std::true_type`, or whose
/// `pointer` is a `device_ptr`. Any other allocator is taken to allocate host memory.
template <class Allocator>
inline constexpr bool is_device_allocator_v = requires {
  requires Allocator::is_device_allocator::value;
} || is_device_iterator_v<typename std::allocator_traits<Allocator>::pointer>;

namespace detail {

/// What prevents an allocator's memory from being freed while queued work still uses it.
enum class kept_by : unsigned char {
  nothing,  ///< Nothing is needed, because no work on another stream can use the memory.
  runtime,  ///< The runtime's free function waits for the device.
  pool,     ///< The memory is freed on a stream that waits for the queued work.
  waiting   ///< The allocator's stream waits for the queued work. With no stream, the host waits.
};

template <class Allocator>
inline constexpr kept_by keeper_of = kept_by::waiting;
template <class T>
inline constexpr kept_by keeper_of<std::allocator<T>> = kept_by::nothing;

template <class T>
inline constexpr kept_by keeper_of<device_allocator<T>> = kept_by::runtime;
template <class T>
inline constexpr kept_by keeper_of<pitch_allocator<T>> = kept_by::runtime;
template <class T, unsigned Flags>
inline constexpr kept_by keeper_of<pinned_allocator<T, Flags>> = kept_by::runtime;
template <class T>
inline constexpr kept_by keeper_of<pool_allocator<T>> = kept_by::pool;

template <class Allocator, class T>
concept allocator_of = std::is_same_v<typename Allocator::value_type, T>;

template <class Allocator>
inline constexpr space space_from = is_device_allocator_v<Allocator> ? space::device : space::raw;

/// `space_from` as a class, for use in a list of base classes. In that position nvcc loses the
/// namespace of a variable template.
template <class Allocator>
struct memory_of {
  static constexpr space value = space_from<Allocator>;
};

template <class Allocator>
concept pads_rows = requires { Allocator::row_alignment; };

}  // namespace detail
}  // namespace dstl
