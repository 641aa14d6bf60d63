// `append`: lets many GPU threads push elements onto a vector at once.
#pragma once

#include <dstl/container/append_parts.hpp>
#include <dstl/container/vector.hpp>

namespace dstl {
namespace detail {
struct append_function;
}  // namespace detail

/// A handle for pushing elements onto a vector during a call of `dstl::append`. Kernels and
/// `DSTL_FN` lambdas take it by value.
template <storable T>
class append_view {
 public:
  using value_type = T;

  /// Appends `value` and returns true. If the call's limit of `most` elements has been reached,
  /// stores nothing and returns false.
  DSTL_FN bool push_back(const T& value) const { return target_.parts.room > target_.push(value); }

 private:
  friend detail::append_function;
  explicit append_view(const detail::append_target<T>& target) : target_(target) {}

  detail::append_target<T> target_;
};

namespace detail {

struct append_function {
  template <class T, class Allocator, std::invocable<append_view<T>> F>
    requires is_device_allocator_v<Allocator>
  std::size_t operator()(vector<T, Allocator>& v, std::size_t most, F&& f) const {
    const std::size_t size = v.size();
    const T* const elements = v.data();
    bytes_for<T>(most, "device");
    // The old elements are not moved until `f` has run, so `f` may read them.
    const bool fits = most <= v.capacity() - size;
    vector<T, Allocator> grown(fits ? 0 : size + std::max(most, size), no_init, v.get_allocator());

    T* const places = (fits ? v : grown).data() + size;
    const append_parts parts{most};
    index counts[(append_parts::most_parts + 1) * append_parts::counter_step];
    count_appends(places, parts, f, counts);
    if (v.size() != size || v.data() != elements)
      throw std::logic_error("dstl: the vector was changed during a call of append on it");
    const std::size_t added = parts.close_gaps(places, counts);
    if (added > most) {
      fail<std::length_error>("dstl: append was given room for %lld elements, and needs %lld",
                              static_cast<index>(most), static_cast<index>(added));
    }
    if (!fits) {
      transfer(v.cbegin(), std::ssize(v), grown.begin(), {});
      wait(default_stream());
      v.swap(grown);
    }
    v.resize(size + added, no_init);
    return added;
  }

 private:
  /// Runs `f` and copies the counters to `result`. `f` may launch kernels on any stream, so this
  /// function waits for the whole device.
  template <class T, class F>
  static void count_appends(T* places, const append_parts& parts, F& f, index* result) {
    const index n = parts.count * append_parts::counter_step + 1;
    const auto counts = scratch_in<index, space::device>(n, default_stream());
    set_bytes(counts.data(), 0, n * size_of<index>, default_stream());
    synchronize();
    try {
      f(append_view<T>({places, parts, counts.data()}));
      synchronize();
    } catch (...) {
      synchronize_quietly();
      throw;
    }
    transfer(counts.begin(), n, result, {});
  }
};

}  // namespace detail

/// `append(vector, most, f) -> std::size_t`
///
/// Calls `f` with an `append_view`, waits for the device, and returns the number of elements that
/// were pushed. The new elements follow the existing ones, in an unspecified order. If more than
/// `most` were pushed, throws `std::length_error` with their number in the message. After any
/// exception the vector is unchanged.
///
/// @snippet doc/containers.cu append
inline constexpr detail::append_function append{};

}  // namespace dstl
