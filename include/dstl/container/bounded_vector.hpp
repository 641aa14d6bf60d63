// `bounded_vector`: a vector with a fixed capacity, whose size is in device memory.
#pragma once

#include <compare>

#include <dstl/container/bounded_view.hpp>
#include <dstl/container/relations.hpp>
#include <dstl/container/vector.hpp>
#include <dstl/dispatch/route/launch.hpp>

namespace dstl {

/// A vector whose size stays on the device, so that one algorithm can pass it to the next while the
/// host does not wait. As an output, its contents are replaced and its size is set. If it is too
/// small, it is left empty, and the host's next wait throws `std::length_error`.
///
/// The members that need the size wait for the device. They are `size`, `empty`, `end`, `[]` and
/// `as_slice`.
///
/// @snippet doc/graphs.cu pipeline
template <class T, class Allocator = device_allocator<T>>
class bounded_vector {
  static_assert(is_device_allocator_v<Allocator>,
                "dstl: a bounded vector needs a device allocator");
  using index = detail::index;
  using size_allocator = typename std::allocator_traits<Allocator>::template rebind_alloc<index>;

 public:
  using value_type = T;
  using allocator_type = Allocator;
  using size_type = std::size_t;
  using iterator = device_ptr<T>;
  using const_iterator = device_ptr<const T>;
  /// \cond
  static constexpr bool is_resizable = true;
  /// \endcond

  bounded_vector() = default;
  /// Makes an empty vector with room for `capacity` elements.
  explicit bounded_vector(size_type capacity, const Allocator& allocator = Allocator())
      : room_(capacity, no_init, allocator), size_(1, 0, size_allocator(allocator)) {}
  /// Makes a vector with room for `capacity` elements that starts with `values`.
  bounded_vector(size_type capacity, std::initializer_list<T> values,
                 const Allocator& allocator = Allocator())
      : bounded_vector(capacity, allocator) {
    start_with(values.begin(), std::ssize(values));
  }

  bounded_vector(const bounded_vector& other)
      : bounded_vector(other.capacity(),
                       std::allocator_traits<Allocator>::select_on_container_copy_construction(
                           other.get_allocator())) {
    start_with(other.begin(), std::ssize(other));
  }
  bounded_vector(bounded_vector&&) noexcept = default;
  /// Keeps this vector's memory and capacity if the elements fit.
  bounded_vector& operator=(const bounded_vector& other) {
    const size_type n = other.size();
    if (size_.empty() || n > capacity()) return *this = bounded_vector(other);
    if (this != &other) start_with(other.begin(), static_cast<index>(n));
    return *this;
  }
  bounded_vector& operator=(bounded_vector&&) noexcept = default;
  ~bounded_vector() = default;
  void swap(bounded_vector& other) noexcept {
    room_.swap(other.room_);
    size_.swap(other.size_);
  }
  friend void swap(bounded_vector& a, bounded_vector& b) noexcept { a.swap(b); }

  [[nodiscard]] Allocator get_allocator() const noexcept { return room_.get_allocator(); }
  [[nodiscard]] size_type capacity() const noexcept { return room_.size(); }
  [[nodiscard]] size_type size() const { return static_cast<size_type>(bounded_size().read()); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// Sets the size to 0. With `dstl::on(stream)`, the host does not wait.
  template <class Device = detail::device_executor>
  void clear(const on_stream& where) {
    detail::recording::require_stream(where.stream);
    const detail::after_queueing noted(where.stream);
    detail::set_length(Device{where.stream, false}, bounded_size(), 0);
  }
  void clear(automatic_t /*where*/ = {}) {
    synchronize();
    size_.fill(0);
  }

  [[nodiscard]] T* data() { return room_.data(); }
  [[nodiscard]] const T* data() const { return room_.data(); }
  [[nodiscard]] iterator begin() { return room_.begin(); }
  [[nodiscard]] const_iterator begin() const { return room_.begin(); }
  [[nodiscard]] iterator end() { return as_slice().end(); }
  [[nodiscard]] const_iterator end() const { return as_slice().end(); }
  auto operator[](size_type i) { return as_slice()[i]; }
  auto operator[](size_type i) const { return as_slice()[i]; }

  /// Returns a slice of the elements that the vector has now.
  [[nodiscard]] slice<T> as_slice() { return room_.first(size()); }
  [[nodiscard]] slice<const T> as_slice() const { return room_.first(size()); }

  /// Returns a handle for kernels. The vector also converts to it.
  [[nodiscard]] bounded_view<T> view() { return {data(), capacity(), size_word()}; }
  [[nodiscard]] bounded_view<const T> view() const { return {data(), capacity(), size_word()}; }
  operator bounded_view<T>() { return view(); }
  operator bounded_view<const T>() const { return view(); }

  /// Compares the elements, and ignores the capacities.
  friend bool operator==(const bounded_vector& a, const bounded_vector& b) {
    return a.as_slice() == b.as_slice();
  }
  friend std::weak_ordering operator<=>(const bounded_vector& a, const bounded_vector& b) {
    if (a.as_slice() < b.as_slice()) return std::weak_ordering::less;
    return b.as_slice() < a.as_slice() ? std::weak_ordering::greater
                                       : std::weak_ordering::equivalent;
  }

  /// \cond
  [[nodiscard]] detail::bounded_length bounded_size() const {
    if (size_.empty() && detail::recording::current == nullptr) return {0};
    return {static_cast<index>(capacity()), 1, {size_word()}};
  }
  /// \endcond

 private:
  [[nodiscard]] index* size_word() const {
    if (size_.empty())
      throw std::logic_error("dstl: this bounded vector has not been given a capacity");
    return const_cast<index*>(size_.data());
  }

  template <class I>
  void start_with(I first, index n) {
    detail::require_length(std::ssize(room_), n);
    detail::transfer(first, n, room_.begin(), {});
    detail::wait(detail::default_stream());
    size_.fill(n);
  }

  vector<T, Allocator> room_;
  /// One element, or none if the vector has no capacity. Failed pushes may take it past the
  /// capacity.
  vector<index, size_allocator> size_;
};

}  // namespace dstl
