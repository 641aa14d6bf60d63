// `host_access`: a host copy of device elements, so that a host loop can use plain references.
#pragma once

#include <dstl/container/assign.hpp>
#include <dstl/container/host_copy.hpp>
#include <dstl/container/ragged_iterator.hpp>
#include <dstl/container/to_host.hpp>

namespace dstl {
namespace detail {

template <class R>
concept can_write_back = !std::is_const_v<R> && writable<iterator_of<R>>;

template <class R>
concept has_tables = requires(R range) { range.tables(); };

/// The type in which `accessed` stores its source, to keep the source's iterators valid. A
/// temporary is stored by value, and a selection is copied so that it shares ownership of its
/// tables.
template <class Source>
using kept_source = std::conditional_t<has_tables<Source>, std::remove_cvref_t<Source>, Source>;

inline namespace DSTL_PER_COMPILER {

/// Chooses the kind of host copy that a range needs.
template <class R, class I = iterator_of<R>>
using copy_for =
    std::conditional_t<!can_write_back<R>, read_only_copy<I>,
                       std::conditional_t<array_iterator<I>, no_copy<I>, writable_copy<I>>>;

// Deletes a member for temporaries, because its result would dangle, even in a range-based `for`.
#define DSTL_NEEDS_A_NAME(name)                                                            \
  template <class... Args, class Cure = cure::give_the_result_of_host_access_a_name_first> \
  void name(const Args&...) const&& = delete;

#define DSTL_SHAPE_FROM_SLICE(name)                                                       \
  template <class... Args, class Slice = slice_type>                                      \
  auto name(const Args&... args) const -> decltype(std::declval<Slice>().name(args...)) { \
    return over(nullptr).name(args...);                                                   \
  }

#define DSTL_ELEMENT_FROM_SLICE(name)                                                      \
  template <class... Args, class Slice = slice_type>                                       \
  auto name(const Args&... args) const& -> decltype(std::declval<Slice>().name(args...)) { \
    return over(copy_.data()).name(args...);                                               \
  }

#define DSTL_PART_FROM_SLICE(name) DSTL_ELEMENT_FROM_SLICE(name) DSTL_NEEDS_A_NAME(name)

/// The result of `host_access`. `Source` is a reference type, or a value type if the argument was a
/// temporary.
template <class Source, class Range = std::remove_reference_t<Source>,
          class Element = std::conditional_t<can_write_back<Range>, value_of<iterator_of<Range>>,
                                             const value_of<iterator_of<Range>>>,
          std::size_t Rank = sizeof(extents_of(std::declval<Range&>())) / sizeof(index)>
class accessed : public slice_types<Element, Rank, dense, space::raw>, non_copyable {
 public:
  using slice_type = host_slice<Element, Rank>;

  explicit accessed(Source&& source)
      : source_(std::forward<Source>(source)),
        shape_(extents_of(source_)),
        copy_(begin_of(static_cast<Range&>(source_)), product(shape_)) {}

  DSTL_SHAPE_FROM_SLICE(size)
  DSTL_SHAPE_FROM_SLICE(empty)
  DSTL_SHAPE_FROM_SLICE(extent)
  DSTL_SHAPE_FROM_SLICE(extents)
  DSTL_SHAPE_FROM_SLICE(stride)
  DSTL_SHAPE_FROM_SLICE(strides)
  DSTL_SHAPE_FROM_SLICE(pitch)
  DSTL_SHAPE_FROM_SLICE(number_rows)
  DSTL_SHAPE_FROM_SLICE(number_columns)
  DSTL_SHAPE_FROM_SLICE(number_depths)
  DSTL_ELEMENT_FROM_SLICE(front)
  DSTL_ELEMENT_FROM_SLICE(back)
  DSTL_ELEMENT_FROM_SLICE(at)
  DSTL_ELEMENT_FROM_SLICE(operator())
  DSTL_PART_FROM_SLICE(as_slice)
  DSTL_PART_FROM_SLICE(view)
  DSTL_PART_FROM_SLICE(data)
  DSTL_PART_FROM_SLICE(begin)
  DSTL_PART_FROM_SLICE(end)
  DSTL_PART_FROM_SLICE(cbegin)
  DSTL_PART_FROM_SLICE(cend)
  DSTL_PART_FROM_SLICE(rbegin)
  DSTL_PART_FROM_SLICE(rend)
  DSTL_PART_FROM_SLICE(crbegin)
  DSTL_PART_FROM_SLICE(crend)
  DSTL_PART_FROM_SLICE(get_row)
  DSTL_PART_FROM_SLICE(get_column)
  DSTL_PART_FROM_SLICE(get_depth)
  DSTL_PART_FROM_SLICE(get_xy)
  DSTL_PART_FROM_SLICE(get_xz)
  DSTL_PART_FROM_SLICE(get_yz)
  DSTL_PART_FROM_SLICE(rows)
  DSTL_PART_FROM_SLICE(columns)
  DSTL_PART_FROM_SLICE(lanes)
  DSTL_PART_FROM_SLICE(transposed)
  DSTL_PART_FROM_SLICE(first)
  DSTL_PART_FROM_SLICE(last)
  DSTL_PART_FROM_SLICE(subspan)

  decltype(auto) operator[](std::size_t i) const& { return as_slice()[i]; }
  template <class Cure = cure::give_the_result_of_host_access_a_name_first>
    requires(Rank > 1)
  void operator[](std::size_t) const&& = delete;

  [[nodiscard]] auto sub_block(const per_axis<Rank>& corner, const per_axis<Rank>& extents) const& {
    return as_slice().sub_block(corner, extents);
  }
  template <class Cure = cure::give_the_result_of_host_access_a_name_first>
  void sub_block(const per_axis<Rank>&, const per_axis<Rank>&) const&& = delete;

  void fill(const std::remove_const_t<Element>& value) const
    requires(!std::is_const_v<Element>)
  {
    as_slice().fill(value);
  }

  template <class T, class Layout>
    requires same_or_less_const<Element, T>
  operator host_slice<T, Rank, Layout>() const& {
    return as_slice();
  }
  template <class T, class Layout, class Cure = cure::give_the_result_of_host_access_a_name_first>
  operator host_slice<T, Rank, Layout>() const&& = delete;

 private:
  [[nodiscard]] slice_type over(Element* elements) const {
    return {trusted_strides{}, elements, shape_, {}};  // A dense slice computes its own strides.
  }

  kept_source<Source> source_;
  per_axis<Rank> shape_;
  copy_for<Range> copy_;
};

/// The result of `host_access` for a `ragged_vector`.
template <class Source, class Values = decltype(std::declval<Source&>().values())>
class accessed_rows {
  using element = std::remove_pointer_t<typename accessed<Values>::iterator>;

 public:
  using iterator = ragged_iterator<element*, const std::size_t*>;

  explicit accessed_rows(Source&& source)
      : source_(std::forward<Source>(source)),
        offsets_(dstl::to_host(source_.offsets())),
        values_(source_.values()) {}

  [[nodiscard]] iterator begin() const& {
    return {values_.data(), std::ssize(values_), offsets_.data()};
  }
  [[nodiscard]] iterator end() const& { return begin() + size(); }
  [[nodiscard]] std::size_t size() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  host_slice<element> operator[](std::size_t row) const& {
    require_index(static_cast<index>(row), std::ssize(*this));
    return begin()[row];
  }
  DSTL_NEEDS_A_NAME(begin)
  DSTL_NEEDS_A_NAME(end)
  template <class Cure = cure::give_the_result_of_host_access_a_name_first>
  void operator[](std::size_t) const&& = delete;

 private:
  Source source_;
  std::vector<std::size_t> offsets_;
  accessed<Values> values_;
};

#undef DSTL_PART_FROM_SLICE
#undef DSTL_ELEMENT_FROM_SLICE
#undef DSTL_SHAPE_FROM_SLICE
#undef DSTL_NEEDS_A_NAME

struct host_access_function {
  template <any_range R>
    requires storable<value_of<iterator_of<R>>> && multi_pass<iterator_of<R>> &&
             (is_ragged<std::remove_cvref_t<R>> ||
              !std::ranges::enable_borrowed_range<value_of<iterator_of<R>>>)
  [[nodiscard]] auto operator()(R&& range) const {
    if constexpr (is_ragged<std::remove_cvref_t<R>>) {
      return accessed_rows<R>(std::forward<R>(range));
    } else {
      return accessed<R>(std::forward<R>(range));
    }
  }
};

}  // namespace DSTL_PER_COMPILER
}  // namespace detail

/// `host_access(x)`
///
/// Returns a host copy of a container, slice or selection. The copy has the same shape and
/// indexing, and its elements are plain references.
///
/// Changed elements are written back when the copy is destroyed, even by an exception, and before
/// the same thread uses `x` in any other way. If a change cannot be written back,
/// `std::logic_error` is thrown. If `x` is const, the copy is read-only and keeps its initial
/// values.
///
/// @snippet doc/containers.cu host_access
inline constexpr detail::host_access_function host_access{};

}  // namespace dstl
