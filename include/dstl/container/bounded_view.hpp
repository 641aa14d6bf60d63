// `bounded_view`: what a kernel gets for a bounded vector.
#pragma once

#include <dstl/container/append_parts.hpp>
#include <dstl/container/slice.hpp>
#include <dstl/runtime/failure.hpp>
#include <dstl/simt/intended_race.hpp>
#include <dstl/utility/device_size.hpp>

namespace dstl {

template <class T, class Allocator>
class bounded_vector;

/// A handle to a `bounded_vector`, which kernels and `DSTL_FN` lambdas take by value. It follows
/// the vector's size. Use `bounded_view<const T>` if the kernel only reads.
///
/// @snippet doc/graphs.cu push_back
template <storable T>
class bounded_view {
 public:
  using value_type = std::remove_const_t<T>;
  using iterator = typename view<T>::iterator;

  template <detail::same_or_less_const<T> U>
  DSTL_FN bounded_view(const bounded_view<U>& other)
      : target_{other.target_.places, other.target_.parts, other.target_.counts},
        failures_(other.failures_) {}

  [[nodiscard]] DSTL_FN std::size_t capacity() const { return target_.parts.room; }
  [[nodiscard]] DSTL_FN std::size_t size() const {
    detail::require_device_code();
    return static_cast<std::size_t>(
        detail::device_size{target_.counts, static_cast<detail::index>(capacity())}.settled());
  }
  [[nodiscard]] DSTL_FN bool empty() const { return size() == 0; }

  [[nodiscard]] DSTL_FN iterator begin() const { return iterator(target_.places); }
  [[nodiscard]] DSTL_FN iterator end() const {
    return begin() + static_cast<detail::index>(size());
  }
  DSTL_FN T& operator[](std::size_t i) const {
#ifdef DSTL_CHECKED
    detail::require_index(static_cast<detail::index>(i), static_cast<detail::index>(size()));
#endif
    return begin()[static_cast<detail::index>(i)];
  }

  /// Appends `value` and returns true. Many threads may do so at once, and the order of their
  /// elements is unspecified. If the vector is full, this function stores nothing and returns
  /// false, and the host's next wait throws `std::length_error`.
  DSTL_FN bool push_back(const value_type& value) const
    requires(!std::is_const_v<T>)
  {
    const std::size_t place = target_.push(value);
    if (place >= capacity()) report_full(static_cast<detail::index>(place) + 1);
    return place < capacity();
  }

 private:
  template <storable>
  friend class bounded_view;
  template <class, class>
  friend class bounded_vector;

  bounded_view(T* elements, std::size_t capacity, detail::index* size)
      : target_{elements, {capacity, 1}, size},
        failures_(detail::deferred_failures::of_this_thread()) {}

  /// Reports are slow, so a thread makes none if another has asked for a place since.
  DSTL_FN void report_full(detail::index needed) const {
    [[maybe_unused]] const detail::intended_race race{};
    if (*static_cast<const volatile detail::index*>(target_.counts) != needed) return;
    detail::update_atomically(failures_.record->needed, needed, maximum<>{});
    failures_.report(detail::failure::vector_is_full, static_cast<detail::index>(capacity()));
  }

  detail::append_target<T> target_;
  detail::deferred_failures failures_;
};

}  // namespace dstl

/// \cond
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<dstl::bounded_view<T>> = true;
/// \endcond
