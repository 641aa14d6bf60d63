// `soa_view`, through which kernels use a `soa_vector`.
#pragma once

#include <dstl/container/slice.hpp>
#include <dstl/iterator/zip_iterator.hpp>

namespace dstl {
namespace detail {

/// A `soa_vector` whose columns have the given types, or those types without `const`.
template <class Rows, class... Ts>
concept has_columns = requires(Rows& rows) {
  typename Rows::allocator_type;
  { detail::unwrap(rows.begin()).bases() } -> std::convertible_to<tuple<Ts * ...>>;
};

}  // namespace detail

/// A view of all the columns of a `soa_vector`, to pass to a kernel as one argument. A row is a
/// tuple of references. Make the types const for a view that only reads.
///
/// @snippet doc/more_containers.cu soa_view
template <class... Ts>
class soa_view {
 public:
  using value_type = tuple<std::remove_const_t<Ts>...>;
  using reference = tuple<Ts&...>;
  using iterator = zip_iterator<typename dstl::view<Ts>::iterator...>;

  soa_view() = default;
  /// Makes a view of `rows`, which must outlive the view.
  template <detail::has_columns<Ts...> Rows>
  soa_view(Rows& rows) : columns_(detail::unwrap(rows.begin()).bases()), size_(rows.size()) {}

  [[nodiscard]] DSTL_FN std::size_t size() const { return size_; }
  [[nodiscard]] DSTL_FN bool empty() const { return size_ == 0; }
  [[nodiscard]] DSTL_FN iterator begin() const { return first(std::index_sequence_for<Ts...>{}); }
  [[nodiscard]] DSTL_FN iterator end() const { return begin() + static_cast<detail::index>(size_); }
  /// Returns one row. The index is checked only under `DSTL_CHECKED`.
  DSTL_FN reference operator[](std::size_t i) const {
    detail::expect_index(static_cast<detail::index>(i), static_cast<detail::index>(size_));
    return begin()[static_cast<detail::index>(i)];
  }
  /// Returns a view of one column.
  template <std::size_t Column>
  [[nodiscard]] DSTL_FN dstl::view<std::tuple_element_t<Column, std::tuple<Ts...>>> column() const {
    return {dstl::get<Column>(columns_), size_};
  }

 private:
  template <std::size_t... Columns>
  [[nodiscard]] DSTL_FN iterator first(std::index_sequence<Columns...> /*each*/) const {
    return iterator(column<Columns>().begin()...);
  }

  tuple<Ts*...> columns_{};
  std::size_t size_ = 0;
};

}  // namespace dstl

/// \cond
template <class... Ts>
inline constexpr bool std::ranges::enable_borrowed_range<dstl::soa_view<Ts...>> = true;
/// \endcond
