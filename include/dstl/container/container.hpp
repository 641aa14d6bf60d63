// The base class of `vector`, `array` and `tensor`. It owns the memory and forwards the accessors
// of a slice, with const elements if the container is const.
#pragma once

#include <dstl/container/slice.hpp>
#include <dstl/memory/buffer.hpp>
#include <dstl/primitive/copy_between.hpp>
#include <dstl/simt/refuse.hpp>

namespace dstl {

/// The type of `no_init`.
struct no_init_t {
  explicit no_init_t() = default;
};
/// Pass `no_init` in place of a value to leave new elements uninitialised.
///
/// @snippet doc/algorithms.cu fill
inline constexpr no_init_t no_init{};

namespace detail {

#define DSTL_ON_HOST_ONLY(...)           \
  DSTL_IF_IN_KERNEL(refuse_container();) \
  DSTL_ELSE_ON_HOST(return __VA_ARGS__;)

// Defines const and non-const members that forward to the slice's member of the same name.
#define DSTL_FROM_SLICE(name)                                                                  \
  template <class... Args, class Slice = slice_type>                                           \
  DSTL_FN auto name(const Args&... args) -> decltype(detail::declval<Slice>().name(args...)) { \
    DSTL_ON_HOST_ONLY(static_cast<Derived&>(*this).as_slice().name(args...))                   \
  }                                                                                            \
  template <class... Args, class Slice = const_slice_type>                                     \
  DSTL_FN auto name(const Args&... args) const                                                 \
      -> decltype(detail::declval<Slice>().name(args...)) {                                    \
    DSTL_ON_HOST_ONLY(whole().name(args...))                                                   \
  }

/// The base class of the array-like containers. `Derived` provides `as_slice()`. No member needs a
/// kernel, except `write` from a range that must be converted or computed on the device.
template <class Derived, class T, std::size_t Rank, class Layout, class Allocator>
class container : public slice_types<T, Rank, Layout, memory_of<Allocator>::value> {
  static_assert(storable<T> && !std::is_const_v<T>,
                "dstl: elements must be trivially copy-constructible and trivially destructible, "
                "and not const");
  static_assert(allocator_of<Allocator, T>, "dstl: the allocator is for another element type");

 public:
  using allocator_type = Allocator;
  using slice_type = basic_slice<T, Rank, Layout, space_from<Allocator>>;
  using const_slice_type = basic_slice<const T, Rank, Layout, space_from<Allocator>>;

  [[nodiscard]] Allocator get_allocator() const noexcept { return memory_.allocator(); }
  [[nodiscard]] DSTL_FN T* data() { DSTL_ON_HOST_ONLY(detail::unwrap(memory_.begin())) }
  [[nodiscard]] DSTL_FN const T* data() const { DSTL_ON_HOST_ONLY(whole().data()) }
  [[nodiscard]] DSTL_FN std::size_t size() const noexcept { DSTL_ON_HOST_ONLY(whole().size()) }
  [[nodiscard]] DSTL_FN bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] std::size_t max_size() const noexcept { return largest_index / sizeof(T); }

  DSTL_FROM_SLICE(view)
  DSTL_FROM_SLICE(begin)
  DSTL_FROM_SLICE(end)
  DSTL_FROM_SLICE(cbegin)
  DSTL_FROM_SLICE(cend)
  DSTL_FROM_SLICE(rbegin)
  DSTL_FROM_SLICE(rend)
  DSTL_FROM_SLICE(crbegin)
  DSTL_FROM_SLICE(crend)
  DSTL_FROM_SLICE(front)
  DSTL_FROM_SLICE(back)
  DSTL_FROM_SLICE(at)
  DSTL_FROM_SLICE(operator())
  DSTL_FROM_SLICE(extent)
  DSTL_FROM_SLICE(extents)
  DSTL_FROM_SLICE(stride)
  DSTL_FROM_SLICE(strides)
  DSTL_FROM_SLICE(pitch)
  DSTL_FROM_SLICE(number_rows)
  DSTL_FROM_SLICE(number_columns)
  DSTL_FROM_SLICE(number_depths)
  DSTL_FROM_SLICE(get_row)
  DSTL_FROM_SLICE(get_column)
  DSTL_FROM_SLICE(get_depth)
  DSTL_FROM_SLICE(get_xy)
  DSTL_FROM_SLICE(get_xz)
  DSTL_FROM_SLICE(get_yz)
  DSTL_FROM_SLICE(rows)
  DSTL_FROM_SLICE(columns)
  DSTL_FROM_SLICE(lanes)
  DSTL_FROM_SLICE(transposed)
  DSTL_FROM_SLICE(first)
  DSTL_FROM_SLICE(last)
  DSTL_FROM_SLICE(subspan)

  DSTL_FN auto operator[](std::size_t i) -> decltype(detail::declval<slice_type>()[i]) {
    DSTL_ON_HOST_ONLY(static_cast<Derived&>(*this).as_slice()[i])
  }
  DSTL_FN auto operator[](std::size_t i) const -> decltype(detail::declval<const_slice_type>()[i]) {
    DSTL_ON_HOST_ONLY(whole()[i])
  }

  /// Returns the block of size `extents` that starts at `corner`. Throws `std::out_of_range` if the
  /// block does not fit.
  [[nodiscard]] auto sub_block(const per_axis<Rank>& corner, const per_axis<Rank>& extents) {
    return static_cast<Derived&>(*this).as_slice().sub_block(corner, extents);
  }
  [[nodiscard]] auto sub_block(const per_axis<Rank>& corner, const per_axis<Rank>& extents) const {
    return whole().sub_block(corner, extents);
  }

  /// Sets every element to `value`. This needs no kernel, so a `.cpp` file can call it, but
  /// `dstl::fill` is faster.
  void fill(const T& value) { write_copies(begin(), static_cast<index>(size()), value); }

  friend void swap(Derived& a, Derived& b) noexcept { a.swap(b); }

 private:
  friend Derived;

  container(std::size_t capacity, const Allocator& allocator) : memory_(capacity, allocator) {}

  [[nodiscard]] const_slice_type whole() const {
    return static_cast<const Derived&>(*this).as_slice();
  }
  [[nodiscard]] Allocator allocator_for_copy() const {
    return std::allocator_traits<Allocator>::select_on_container_copy_construction(get_allocator());
  }

  /// True for an allocator that cannot be assigned, such as `std::pmr`'s. Such an allocator stays
  /// with its container on move assignment.
  static constexpr bool keeps_allocator = !std::is_move_assignable_v<Allocator>;
  [[nodiscard]] bool can_take_memory_of(const container& other) const {
    if constexpr (keeps_allocator) return get_allocator() == other.get_allocator();
    return true;
  }

  template <class To>
  void write_copies(To to, index n, const T& value) {
    replicate(to, n, value, memory_.stream());
    if (is_device_iterator_v<To> && n > 0) wait(memory_.stream());
  }

  /// Copies `n` elements and waits for the copy. `Device` is an executor type, or `void` if no
  /// kernel is needed. It differs between g++ and nvcc, so that the linker does not merge their
  /// versions of this function or of its callers.
  template <class Device, class From, class To>
  void write(From from, index n, To to) {
    if (n == 0) return;
    if constexpr (std::is_void_v<Device>) {
      transfer(from, n, to, {memory_.stream()});
    } else {
      if constexpr (space_of<From> == space::view) require_device_code();
      expect_host_memory(from);
      copy_between(Device{memory_.stream()}, from, n, to);
    }
    if (is_device_iterator_v<From> || is_device_iterator_v<To>) wait(memory_.stream());
  }

  /// Works like `write`, for elements that need no conversion and therefore no kernel.
  template <class From, class To>
  void write_same(From from, index n, To to) {
    write<void>(from, n, to);
  }

  buffer<T, Allocator> memory_;
};

#undef DSTL_FROM_SLICE
#undef DSTL_ON_HOST_ONLY

/// Fails to compile if views of a temporary container's rows would be stored, because those views
/// would dangle.
template <class T, class Range>
constexpr void require_lasting_rows() {
  static_assert(
      !any_range<T> || std::ranges::borrowed_range<Range> || !requires(Range& rows) {
        rows.offsets(), rows.get_allocator();
      }, "dstl: these views would outlive the temporary that holds their rows; give it a name");
}

/// An input iterator whose elements convert to the given type.
template <class I, class T>
concept source_of = std::input_iterator<I> &&
                    (std::is_constructible_v<T, value_of<I>> || meet_in_float<T, value_of<I>>);

/// A range whose elements convert to the given type.
template <class R, class T>
concept range_of = any_range<R> && source_of<iterator_of<R>, T>;

}  // namespace detail
}  // namespace dstl
