// Non-owning ranges of any rank and layout: slices for host code, and views for kernels.
#pragma once

#include <dstl/container/lanes.hpp>
#include <dstl/container/mdspan.hpp>
#include <dstl/container/slice_types.hpp>
#include <dstl/iterator/range.hpp>
#include <dstl/memory/transfer.hpp>

namespace dstl {
namespace detail {

/// The implementation of `slice`, `view` and `host_slice`. As with a pointer, a const slice still
/// allows its elements to be changed.
template <class T, std::size_t Rank, layout Layout, space Space>
class basic_slice : public slice_types<T, Rank, Layout, Space> {
  static_assert(Rank > 0, "dstl: a slice has at least one axis");
  static constexpr bool gapless = has_no_gaps<Rank, Layout>;
  using axes = std::make_index_sequence<Rank>;
  using types = slice_types<T, Rank, Layout, Space>;

  /// The constructors' parameter for the first element's address. A device slice requires a
  /// `device_ptr`, so that the caller states that the address is on the device.
  struct origin {
    T* address;

    template <same_or_less_const<T> U>
      requires(Space != space::raw)
    DSTL_FN origin(device_ptr<U> start) : address(start.get()) {}
    DSTL_FN origin(T* start)
      requires(Space != space::device)
        : address(start) {}
  };

 public:
  using typename types::const_iterator;
  using typename types::const_reverse_iterator;
  using typename types::iterator;
  using typename types::reference;
  using typename types::reverse_iterator;
  using typename types::value_type;

  basic_slice() = default;
  basic_slice(const basic_slice&) = default;
  /// Makes a named slice refer to other elements. `m[0] = m[1]` would copy no elements, so it does
  /// not compile. Use `dstl::copy` for that.
  basic_slice& operator=(const basic_slice&) & = default;

  /// Refers to row-major elements with no gaps.
  template <std::integral... Extents>
    requires(sizeof...(Extents) == Rank)
  DSTL_FN basic_slice(origin start, Extents... extents)
      : basic_slice(start, {extents...},
                    row_major_strides<Rank>({extents...}, size_of<T>,
                                            per_axis<Rank>(extents...)[Rank - 1] * size_of<T>)) {}

  /// Refers to rows that start `pitch` bytes apart, as allocated by `cudaMallocPitch`.
  DSTL_FN basic_slice(origin start, std::size_t rows, std::size_t columns, std::size_t pitch)
    requires(Rank == 2 && !gapless)
      : basic_slice(start, {rows, columns}, {pitch, sizeof(T)}) {}

  /// Refers to elements with the given strides, in bytes. Throws `std::invalid_argument` if
  /// `Layout` does not allow those strides.
  DSTL_FN basic_slice(origin start, const per_axis<Rank>& extents, const per_axis<Rank>& strides)
      : basic_slice(trusted_strides{}, start.address, extents, strides) {
    require_layout<T, Layout>(extents, strides);
  }

  DSTL_FN basic_slice(trusted_strides /*tag*/, T* data, const per_axis<Rank>& extents,
                      [[maybe_unused]] const per_axis<Rank>& strides)
      : data_(data), extents_(extents) {
    if constexpr (!gapless) strides_ = strides;
  }

  /// Converts from a more restrictive layout, from non-const to const elements, and between a slice
  /// and a view.
  template <same_or_less_const<T> U, class Narrower, space From>
    requires(std::is_base_of_v<Layout, Narrower> || has_no_gaps<Rank, Narrower>) &&
            space_converts<From, Space>
  DSTL_FN basic_slice(const basic_slice<U, Rank, Narrower, From>& other)
      : basic_slice(trusted_strides{}, other.data(), other.extents(), other.strides()) {}

  /// Refers to all of a container, which must outlive the slice.
  template <class Container>
    requires requires { typename Container::allocator_type; } &&
             std::is_convertible_v<decltype(std::declval<Container&>().as_slice()), basic_slice>
  basic_slice(Container& container) : basic_slice(container.as_slice()) {}

  /// Slices convert from and to `cuda::std::span` and `cuda::std::mdspan`. A conversion throws
  /// `std::invalid_argument` if the target type cannot represent the shape.
  template <device_span S>
    requires(Rank == 1 && same_or_less_const<typename S::element_type, T>)
  DSTL_FN basic_slice(const S& span)
      : basic_slice(trusted_strides{}, span.data(), span.size(), sizeof(T)) {}
  template <device_mdspan<Rank> M>
    requires same_or_less_const<typename M::element_type, T>
  DSTL_FN basic_slice(const M& m)
      : basic_slice(trusted_strides{}, m.data_handle(), extents_of_mdspan(m, axes{}),
                    strides_of_mdspan(m, axes{})) {
    require_layout<T, Layout>(extents_, strides_of_mdspan(m, axes{}));
  }
  template <device_span S>
    requires(Rank == 1 && gapless && Space != space::raw &&
             same_or_less_const<T, typename S::element_type>)
  DSTL_FN operator S() const {
    return S(data(), size());
  }
  template <device_mdspan<Rank> M>
    requires same_or_less_const<T, typename M::element_type>
  DSTL_FN operator M() const {
    return to_mdspan<M>(data(), extents_, strides(), axes{});
  }

  /// Returns a copy of this slice, so that generic code can treat slices and containers alike.
  [[nodiscard]] DSTL_FN basic_slice as_slice() const { return *this; }
  /// Returns a view to pass to a kernel or capture in a lambda.
  [[nodiscard]] DSTL_FN typename types::kernel_argument view() const { return *this; }

  /// Returns the address of the first element. Like `begin`, it first sends any writes that an
  /// inserter or a host copy still holds.
  [[nodiscard]] DSTL_FN T* data() const {
    DSTL_IF_IN_KERNEL()
    DSTL_ELSE_ON_HOST(if (Space == space::device && unsent_writes::wants_to_know())
                          unsent_writes::send_before(use_through<T>, bytes());)
    return data_;
  }
  [[nodiscard]] DSTL_FN std::size_t size() const {
    return static_cast<std::size_t>(product(extents_));
  }
  [[nodiscard]] DSTL_FN bool empty() const { return size() == 0; }
  /// Returns the length of each axis.
  [[nodiscard]] DSTL_FN per_axis<Rank> extents() const { return extents_; }
  /// Returns the length of one axis.
  [[nodiscard]] DSTL_FN std::size_t extent(std::size_t axis) const {
    return static_cast<std::size_t>(extents_[checked_axis(axis)]);
  }
  /// Returns the distance in bytes between consecutive elements on each axis.
  [[nodiscard]] DSTL_FN per_axis<Rank> strides() const {
    if constexpr (gapless) {
      return row_major_strides(extents_, size_of<T>, extents_[Rank - 1] * size_of<T>);
    } else {
      per_axis<Rank> strides = strides_;
      // The last stride of a pitched layout is known at compile time.
      if constexpr (std::is_same_v<Layout, pitched>) strides[Rank - 1] = size_of<T>;
      return strides;
    }
  }
  /// Returns the distance in bytes between consecutive elements on one axis.
  [[nodiscard]] DSTL_FN std::ptrdiff_t stride(std::size_t axis) const {
    return strides()[checked_axis(axis)];
  }
  /// Returns the distance in bytes between the starts of consecutive rows.
  [[nodiscard]] DSTL_FN std::size_t pitch() const
    requires(Rank > 1 && !std::is_same_v<Layout, strided>)
  {
    return static_cast<std::size_t>(stride(Rank - 2));
  }
  /// Returns `extent(0)`.
  [[nodiscard]] DSTL_FN std::size_t number_rows() const
    requires(Rank > 1)
  {
    return extent(0);
  }
  /// Returns `extent(1)`.
  [[nodiscard]] DSTL_FN std::size_t number_columns() const
    requires(Rank > 1)
  {
    return extent(1);
  }
  /// Returns `extent(2)`.
  [[nodiscard]] DSTL_FN std::size_t number_depths() const
    requires(Rank > 2)
  {
    return extent(2);
  }

  [[nodiscard]] DSTL_FN iterator begin() const {
    if constexpr (gapless) {
      return iterator(data());
    } else {
      return {data(), {extents_, strides()}, 0};
    }
  }
  [[nodiscard]] DSTL_FN iterator end() const { return begin() + product(extents_); }
  [[nodiscard]] DSTL_FN const_iterator cbegin() const { return begin(); }
  [[nodiscard]] DSTL_FN const_iterator cend() const { return end(); }
  [[nodiscard]] DSTL_FN reverse_iterator rbegin() const { return reverse_iterator(end()); }
  [[nodiscard]] DSTL_FN reverse_iterator rend() const { return reverse_iterator(begin()); }
  [[nodiscard]] DSTL_FN const_reverse_iterator crbegin() const { return rbegin(); }
  [[nodiscard]] DSTL_FN const_reverse_iterator crend() const { return rend(); }

  /// Returns one element. On the host, an invalid index throws `std::out_of_range`. A kernel checks
  /// the indices only under `DSTL_CHECKED`.
  template <std::convertible_to<index>... Indices>
    requires(sizeof...(Indices) == Rank)
  DSTL_FN reference operator()(Indices... indices) const {
    const per_axis<Rank> position(static_cast<index>(indices)...);
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      Space == space::view ? expect_index(position[axis], extents_[axis])
                           : require_index_on_host(position[axis], extents_[axis]);
    }
    return *pointer_in<T, Space>(address_of(position));
  }
  /// Returns one element. Throws `std::out_of_range` if an index is invalid.
  template <std::convertible_to<index>... Indices>
    requires(sizeof...(Indices) == Rank)
  DSTL_FN reference at(Indices... indices) const {
    const per_axis<Rank> position(static_cast<index>(indices)...);
    for (std::size_t axis = 0; axis < Rank; ++axis) require_index(position[axis], extents_[axis]);
    return (*this)(indices...);
  }
  /// Returns an element if the rank is 1, and otherwise a slice of the remaining axes.
  template <std::convertible_to<index> Index>
  DSTL_FN decltype(auto) operator[](Index i) const {
    if constexpr (Rank == 1) {
      return (*this)(i);
    } else {
      return fix<0>(static_cast<index>(i));
    }
  }
  [[nodiscard]] DSTL_FN reference front() const {
    require_index(0, product(extents_));
    return *begin();
  }
  [[nodiscard]] DSTL_FN reference back() const {
    require_index(0, product(extents_));
    return *(end() - 1);
  }

  /// Returns row `r` of a matrix, as a slice.
  [[nodiscard]] DSTL_FN auto get_row(index r) const
    requires(Rank == 2)
  {
    return fix<0>(r);
  }
  /// Returns column `c` of a matrix, as a strided slice.
  [[nodiscard]] DSTL_FN auto get_column(index c) const
    requires(Rank == 2)
  {
    return fix<1>(c);
  }
  /// Returns the plane of a cube at row `r`.
  [[nodiscard]] DSTL_FN auto get_yz(index r) const
    requires(Rank == 3)
  {
    return fix<0>(r);
  }
  /// Returns the plane of a cube at column `c`.
  [[nodiscard]] DSTL_FN auto get_xz(index c) const
    requires(Rank == 3)
  {
    return fix<1>(c);
  }
  /// Returns the plane of a cube at depth `d`.
  [[nodiscard]] DSTL_FN auto get_xy(index d) const
    requires(Rank == 3)
  {
    return fix<2>(d);
  }
  /// Returns the line of a cube at column `c` and depth `d`, along which the row varies.
  [[nodiscard]] DSTL_FN auto get_row(index c, index d) const
    requires(Rank == 3)
  {
    return get_xy(d).get_column(c);
  }
  /// Returns the line of a cube at row `r` and depth `d`, along which the column varies.
  [[nodiscard]] DSTL_FN auto get_column(index r, index d) const
    requires(Rank == 3)
  {
    return get_xy(d).get_row(r);
  }
  /// Returns the line of a cube at row `r` and column `c`, along which the depth varies.
  [[nodiscard]] DSTL_FN auto get_depth(index r, index c) const
    requires(Rank == 3)
  {
    return get_yz(r).get_row(c);
  }

  /// Returns the block of size `extents` that starts at `corner`. Throws `std::out_of_range` if the
  /// block does not fit.
  [[nodiscard]] DSTL_FN basic_slice<T, Rank, part_layout<Rank, Layout>, Space> sub_block(
      const per_axis<Rank>& corner, const per_axis<Rank>& extents) const {
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if (corner[axis] < 0 || extents[axis] < 0 || extents[axis] > extents_[axis] - corner[axis]) {
        fail<std::out_of_range>("dstl: a block does not fit on axis %lld, of extent %lld",
                                static_cast<index>(axis), extents_[axis]);
      }
    }
    return {trusted_strides{}, product(extents) == 0 ? data_ : address_of(corner), extents,
            strides()};
  }
  /// Returns the first `count` elements. Throws `std::out_of_range` if there are fewer.
  [[nodiscard]] DSTL_FN auto first(std::size_t count) const
    requires(Rank == 1)
  {
    return sub_block(0, count);
  }
  /// Returns the last `count` elements. Throws `std::out_of_range` if there are fewer.
  [[nodiscard]] DSTL_FN auto last(std::size_t count) const
    requires(Rank == 1)
  {
    return sub_block(size() - count, count);
  }
  /// Returns `count` elements starting at `offset`, or by default all the rest. Throws
  /// `std::out_of_range` if they do not fit.
  [[nodiscard]] DSTL_FN auto subspan(std::size_t offset, std::size_t count = SIZE_MAX) const
    requires(Rank == 1)
  {
    return sub_block(offset, count == SIZE_MAX ? size() - offset : count);
  }
  /// Returns a slice of the same elements with the axes in reverse order. No element is moved.
  [[nodiscard]] DSTL_FN basic_slice<T, Rank, strided, Space> transposed() const {
    return {trusted_strides{}, data_, reversed_axes(extents_), reversed_axes(strides())};
  }

  /// Returns the lines of elements along `axis`, as a range of slices. The lines are in row-major
  /// order of the other axes.
  [[nodiscard]] DSTL_FN auto lanes(std::size_t axis) const {
    return lanes_as<strided>(checked_axis(axis));
  }
  /// Returns a matrix's rows as a range of slices, which `dstl::segmented` accepts.
  [[nodiscard]] DSTL_FN auto rows() const
    requires(Rank == 2)
  {
    return lanes_as<part_layout<1, Layout>>(1);
  }
  /// Returns a matrix's columns as a range of slices, which `dstl::segmented` accepts.
  [[nodiscard]] DSTL_FN auto columns() const
    requires(Rank == 2)
  {
    return lanes_as<strided>(0);
  }

  /// Sets every element to `value`. This needs no kernel, so a `.cpp` file can call it, but
  /// `dstl::fill` is faster.
  DSTL_FN void fill(const value_type& value) const
    requires(!std::is_const_v<T>)
  {
    DSTL_IF_IN_KERNEL()
    DSTL_ELSE_ON_HOST(if constexpr (Space == space::device) {
      replicate(begin(), product(extents_), value, default_stream());
      return wait(default_stream());
    })
    for (reference element : *this) assign(static_cast<reference&&>(element), value);
  }

 private:
  DSTL_FN static std::size_t checked_axis(std::size_t axis) {
    if (axis >= Rank)
      fail<std::out_of_range>("dstl: there is no axis %lld at rank %lld", static_cast<index>(axis),
                              Rank);
    return axis;
  }

  /// Returns the range of addresses from the lowest element to the end of the highest.
  [[nodiscard]] byte_range bytes() const {
    if (empty()) return {};
    byte_range all = bytes_at(data_);
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      const index reach = (extents_[axis] - 1) * strides()[axis];
      (reach < 0 ? all.begin : all.end) += static_cast<std::uintptr_t>(reach);
    }
    return all;
  }

  [[nodiscard]] DSTL_FN T* address_of(const per_axis<Rank>& position) const {
    index offset = 0;
    if constexpr (gapless) {
      for (std::size_t axis = 0; axis < Rank; ++axis)
        offset = offset * extents_[axis] + position[axis];
      return data_ + offset;
    } else {
      for (std::size_t axis = 0; axis < Rank; ++axis) offset += position[axis] * strides()[axis];
      return add_bytes(data_, offset);
    }
  }

  /// Returns the slice, one rank lower, in which the index on `Axis` is fixed at `i`.
  template <std::size_t Axis>
  [[nodiscard]] DSTL_FN section<Axis, T, Rank, Layout, Space> fix(index i) const {
    index stride = strides()[Axis];
    DSTL_IF_IN_KERNEL(expect_index(i, extents_[Axis]);)
    DSTL_ELSE_ON_HOST(require_index(i, extents_[Axis]); if (empty()) stride = 0;)
    T* start = add_bytes(data_, i * stride);
    return {trusted_strides{}, start, without_axis(extents_, Axis), without_axis(strides(), Axis)};
  }

  template <class LaneLayout>
  [[nodiscard]] DSTL_FN auto lanes_as(std::size_t axis) const {
    if constexpr (Rank == 1) {
      const basic_slice<T, 2, strided, Space> one_row(trusted_strides{}, data_, {1, size()},
                                                      {0, stride(0)});
      return one_row.rows();
    } else {
      const per_axis<Rank - 1> others = without_axis(extents_, axis);
      const lane_iterator<T, Rank - 1, LaneLayout, Space> first(
          {data(), {others, without_axis(strides(), axis)}, 0}, axis, extents_[axis],
          strides()[axis]);
      return subrange(first, first + product(others));
    }
  }

  struct implied {};

  T* data_ = nullptr;
  per_axis<Rank> extents_;
  std::conditional_t<gapless, implied, per_axis<Rank>> strides_;
};

/// A container, a slice or a view.
template <class R>
concept shaped = requires(R& range) { range.as_slice().extents(); };

}  // namespace detail

/// A non-owning range of elements in device memory, which host code can use like a container.
///
/// @snippet doc/types.cu slice
template <class T, std::size_t Rank = 1, layout Layout = dense>
using slice = detail::basic_slice<T, Rank, Layout, detail::space::device>;

/// A non-owning range to pass to a kernel. Its elements are plain references, so only device code
/// can access them. Containers and slices convert to a view.
///
/// @snippet doc/types.cu slice
template <class T, std::size_t Rank = 1, layout Layout = dense>
using view = detail::basic_slice<T, Rank, Layout, detail::space::view>;

/// A non-owning range of elements in host memory.
template <class T, std::size_t Rank = 1, layout Layout = dense>
using host_slice = detail::basic_slice<T, Rank, Layout, detail::space::raw>;

}  // namespace dstl

/// \cond
template <class T, std::size_t Rank, class Layout, dstl::detail::space Space>
inline constexpr bool
    std::ranges::enable_borrowed_range<dstl::detail::basic_slice<T, Rank, Layout, Space>> = true;
/// \endcond
