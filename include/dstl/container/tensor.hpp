// `tensor`, `matrix` and `cube`: multidimensional arrays that own their elements.
#pragma once

#include <initializer_list>
#include <vector>

#include <dstl/container/container.hpp>
#include <dstl/container/shape.hpp>

namespace dstl {
namespace detail {

template <std::size_t Rank, class Allocator>
using layout_from = std::conditional_t<pads_rows<Allocator> && (Rank > 1), pitched, dense>;

/// Expands a pack of axes into one `std::size_t` parameter for each axis.
template <std::size_t Axis>
using extent_on = std::size_t;

}  // namespace detail

/// A row-major array of any rank, constructed as `(extents...[, value][, allocator])`. Its
/// iterators visit every element and skip any padding. Do not specify the last template parameter,
/// which only generates one constructor parameter for each axis.
///
/// @snippet doc/types.cu tensor
template <class T, std::size_t Rank, class Allocator = device_allocator<T>,
          class Axes = std::make_index_sequence<Rank>>
class tensor;

template <class T, std::size_t Rank, class Allocator, std::size_t... Axes>
class tensor<T, Rank, Allocator, std::index_sequence<Axes...>>
    : public detail::container<tensor<T, Rank, Allocator>, T, Rank,
                               detail::layout_from<Rank, Allocator>, Allocator> {
  using base = detail::container<tensor, T, Rank, detail::layout_from<Rank, Allocator>, Allocator>;
  using base::memory_;
  using index = detail::index;

 public:
  using typename base::const_slice_type;
  using typename base::slice_type;

  tensor() noexcept : tensor(Allocator()) {}
  explicit tensor(const Allocator& allocator) : base(0, allocator) {}
  explicit(Rank == 1)
      tensor(detail::extent_on<Axes>... extents, const Allocator& allocator = Allocator())
      : tensor(extents..., T(), allocator) {}
  tensor(detail::extent_on<Axes>... extents, const T& value,
         const Allocator& allocator = Allocator())
      : tensor(extents..., no_init, allocator) {
    this->fill(value);
  }
  tensor(detail::extent_on<Axes>... extents, no_init_t /*tag*/,
         const Allocator& allocator = Allocator())
      : base(elements_for({extents...}), allocator), extents_(extents...) {}

  tensor(std::initializer_list<T> values, const Allocator& allocator = Allocator())
    requires(Rank == 1)
      : tensor(values.size(), no_init, allocator) {
    this->write_same(values.begin(), std::ssize(values), this->begin());
  }
  /// Constructs a matrix from rows of equal length, as in `{{1, 2}, {3, 4}}`.
  tensor(std::initializer_list<std::initializer_list<T>> rows,
         const Allocator& allocator = Allocator())
    requires(Rank == 2)
      : tensor(rows.size(), rows.size() == 0 ? 0 : rows.begin()->size(), no_init, allocator) {
    std::vector<T> flat;
    for (const auto& row : rows) {
      if (std::ssize(row) != extents_[1]) {
        detail::fail<std::invalid_argument>(
            "dstl: rows of %lld and %lld elements cannot make a matrix", extents_[1],
            std::ssize(row));
      }
      flat.insert(flat.end(), row.begin(), row.end());
    }
    this->write_same(flat.begin(), std::ssize(flat), this->begin());
  }
  /// Copies any tensor, slice or selection of the same rank, from host or device memory, converting
  /// its elements.
  template <detail::ranked_range R, class Device = detail::device_executor>
    requires(R::rank == Rank && detail::range_of<const R, T>)
  tensor(const R& other, const Allocator& allocator = Allocator())
      : tensor(other.extent(Axes)..., no_init, allocator) {
    this->template write<Device>(other.begin(), detail::product(extents_), this->begin());
  }

  tensor(const tensor& other) : tensor(other, other.allocator_for_copy()) {}
  tensor(const tensor& other, const Allocator& allocator) : tensor(allocator) { *this = other; }
  tensor(tensor&& other) noexcept : tensor(other.get_allocator()) { swap(other); }
  tensor& operator=(const tensor& other) {
    if (this == &other) return *this;
    reshape(other.extent(Axes)..., no_init);
    this->write_same(other.begin(), detail::product(extents_), this->begin());
    return *this;
  }
  tensor& operator=(tensor&& other) noexcept(!base::keeps_allocator) {
    if (!this->can_take_memory_of(other)) return *this = std::as_const(other);
    memory_ = std::move(other.memory_);
    extents_ = std::exchange(other.extents_, {});
    return *this;
  }

  /// Returns a slice of all the elements.
  [[nodiscard]] slice_type as_slice() noexcept {
    return {detail::trusted_strides{}, memory_.data(), extents_, byte_strides()};
  }
  [[nodiscard]] const_slice_type as_slice() const noexcept {
    return {detail::trusted_strides{}, memory_.data(), extents_, byte_strides()};
  }

  /// Changes the shape, keeping the elements whose positions exist in both the old and new shapes.
  void resize(detail::extent_on<Axes>... extents) { resize(extents..., T()); }
  void resize(detail::extent_on<Axes>... extents, const T& value) {
    if (extents_ != per_axis<Rank>(extents...))
      move_to(tensor(extents..., value, this->get_allocator()));
  }
  void resize(detail::extent_on<Axes>... extents, no_init_t /*tag*/) {
    if (extents_ != per_axis<Rank>(extents...))
      move_to(tensor(extents..., no_init, this->get_allocator()));
  }
  /// Changes the shape, reusing the memory if the new shape fits. The elements keep their row-major
  /// order, and any extra elements are value-initialised. A dense tensor that does not grow moves
  /// no elements.
  void reshape(detail::extent_on<Axes>... extents) {
    constexpr bool is_dense = std::is_same_v<typename base::layout_type, dense>;
    if (const std::size_t room = elements_for({extents...}); is_dense && room <= this->size())
      return reshape(extents..., no_init);
    const auto size = static_cast<index>((extents * ...));
    const index kept = detail::smaller(size, detail::product(extents_));
    const auto copy = detail::scratch_in<T, detail::space_from<Allocator>>(kept, memory_.stream());
    memory_.wait_for_queued_work();
    this->write_same(this->begin(), kept, copy.begin());
    reshape(extents..., no_init);
    if constexpr (std::is_default_constructible_v<T>) {
      if (size > kept) this->fill(T());
    }
    this->write_same(copy.begin(), kept, this->begin());
  }
  /// Changes the shape, reusing the memory if the new shape fits, and leaves the values of the
  /// elements unspecified.
  void reshape(detail::extent_on<Axes>... extents, no_init_t /*tag*/) {
    if (elements_for({extents...}) > memory_.size())
      *this = tensor(extents..., no_init, this->get_allocator());
    set_extents({extents...});
  }
  void clear() noexcept { set_extents({}); }

  void swap(tensor& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(extents_, other.extents_);
  }

 private:
  void set_extents(const per_axis<Rank>& extents) noexcept {
    if constexpr (is_device_allocator_v<Allocator>) {
      for (std::size_t axis = 0; axis < Rank; ++axis)
        detail::recording::note_length(extents_[axis], extents[axis]);
    }
    extents_ = extents;
  }

  static std::size_t pitch_for(std::size_t columns) {
    if constexpr (std::is_same_v<typename base::layout_type, pitched>) {
      return (columns * sizeof(T) + Allocator::row_alignment - 1) / Allocator::row_alignment *
             Allocator::row_alignment;
    } else {
      return columns * sizeof(T);
    }
  }

  /// Returns the number of elements to allocate, including padding. The size is checked for
  /// overflow even if an extent is zero, so that no stride can overflow.
  static std::size_t elements_for(const std::array<std::size_t, Rank>& extents) {
    const char* memory = is_device_allocator_v<Allocator> ? "device" : "host";
    detail::bytes_for<T>(extents[Rank - 1], memory);
    std::size_t bytes = std::max(pitch_for(extents[Rank - 1]), sizeof(T));
    for (std::size_t axis = 0; axis + 1 < Rank; ++axis) {
      if (extents[axis] > detail::largest_index / bytes)
        throw out_of_memory(memory, extents[axis], bytes);
      bytes *= std::max<std::size_t>(extents[axis], 1);
    }
    return ((extents[Axes] == 0) || ...) ? 0 : (bytes + sizeof(T) - 1) / sizeof(T);
  }

  [[nodiscard]] per_axis<Rank> byte_strides() const noexcept {
    const auto pitch = static_cast<index>(pitch_for(static_cast<std::size_t>(extents_[Rank - 1])));
    return detail::row_major_strides(extents_, detail::size_of<T>, pitch);
  }

  /// Copies the elements that exist in both shapes into `resized`, and then takes over its memory.
  void move_to(tensor resized) {
    const per_axis<Rank> overlap(detail::smaller(extents_[Axes], resized.extents_[Axes])...);
    memory_.wait_for_queued_work();
    this->write_same(this->sub_block({}, overlap).begin(), detail::product(overlap),
                     resized.sub_block({}, overlap).begin());
    swap(resized);
  }

  per_axis<Rank> extents_;
};

/// A `tensor` of rank 2, constructed as `(rows, columns[, value])`. `m[r]` and `m.get_column(c)`
/// return slices.
///
/// @snippet doc/types.cu tensor
template <class T, class Allocator = device_allocator<T>>
using matrix = tensor<T, 2, Allocator>;

/// A `tensor` of rank 3, constructed as `(rows, columns, depths[, value])`. The depth index varies
/// fastest in memory.
///
/// @snippet doc/types.cu tensor
template <class T, class Allocator = device_allocator<T>>
using cube = tensor<T, 3, Allocator>;

/// A `matrix` in host memory.
template <class T>
using host_matrix = matrix<T, std::allocator<T>>;
/// A `cube` in host memory.
template <class T>
using host_cube = cube<T, std::allocator<T>>;

}  // namespace dstl
