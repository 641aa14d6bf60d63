// `soa_vector`: a vector of tuples, stored as one array for each member.
#pragma once

#include <dstl/algorithm/remove.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/container/bulk_call.hpp>
#include <dstl/container/relations.hpp>
#include <dstl/container/soa_view.hpp>
#include <dstl/iterator/permutation_iterator.hpp>

namespace dstl {

/// A `soa_vector` with an allocator, of which each column gets a copy. It is a range of tuples, so
/// an algorithm acts on all columns. On the host, a row is a tuple of proxies. If an allocation
/// fails, every column is unchanged.
///
/// @snippet doc/more_containers.cu soa_vector
template <detail::allocates_on_device Allocator, storable... Ts>
class basic_soa_vector {
  static_assert(sizeof...(Ts) > 0, "dstl: a soa_vector needs at least one column");
  using index = detail::index;
  using numbers = std::index_sequence_for<Ts...>;
  template <std::size_t Column>
  using member = std::tuple_element_t<Column, std::tuple<Ts...>>;

 public:
  using value_type = tuple<Ts...>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using allocator_type = Allocator;
  using iterator = zip_iterator<device_ptr<Ts>...>;
  using const_iterator = zip_iterator<device_ptr<const Ts>...>;
  using reference = std::iter_reference_t<iterator>;
  using const_reference = std::iter_reference_t<const_iterator>;

  basic_soa_vector() : basic_soa_vector(Allocator()) {}
  explicit basic_soa_vector(const Allocator& allocator)
      : columns_{{detail::vector_with<Ts, Allocator>(
            typename detail::vector_with<Ts, Allocator>::allocator_type(allocator))}...} {}
  explicit basic_soa_vector(size_type count, const Allocator& allocator = Allocator())
      : basic_soa_vector(count, value_type(Ts()...), allocator) {}
  basic_soa_vector(size_type count, const value_type& row, const Allocator& allocator = Allocator())
      : basic_soa_vector(allocator) {
    resize(count, row);
  }
  basic_soa_vector(size_type count, no_init_t /*tag*/, const Allocator& allocator = Allocator())
      : basic_soa_vector(allocator) {
    resize(count, no_init);
  }
  basic_soa_vector(std::initializer_list<value_type> rows, const Allocator& allocator = Allocator())
      : basic_soa_vector(rows.size(), no_init, allocator) {
    for_each_column([&](auto number, auto& column) {
      std::vector<member<decltype(number)::value>> members;
      members.reserve(rows.size());
      for (const value_type& row : rows) members.push_back(dstl::get<decltype(number)::value>(row));
      detail::transfer(members.begin(), std::ssize(members), column.begin(), {stream()});
      detail::wait(stream());
    });
  }
  /// Copies any host or device range of tuples, such as a `views::zip`.
  template <detail::range_of<tuple<Ts...>> Rows>
    requires(!std::derived_from<std::remove_cvref_t<Rows>, basic_soa_vector>)
  basic_soa_vector(Rows&& rows, const Allocator& allocator = Allocator())
      : basic_soa_vector(allocator) {
    append_range(rows);
  }

  basic_soa_vector(const basic_soa_vector&) = default;
  basic_soa_vector(const basic_soa_vector& other, const Allocator& allocator)
      : basic_soa_vector(allocator) {
    columns_ = other.columns_;
  }
  basic_soa_vector(basic_soa_vector&&) noexcept = default;
  basic_soa_vector& operator=(const basic_soa_vector& other) {
    if (other.size() > capacity()) {
      basic_soa_vector(other, get_allocator()).swap(*this);
    } else {
      columns_ = other.columns_;
    }
    return *this;
  }
  basic_soa_vector& operator=(basic_soa_vector&& other) noexcept {
    basic_soa_vector(std::move(other)).swap(*this);
    return *this;
  }
  void swap(basic_soa_vector& other) noexcept {
    for_each_column([&](auto number, auto& column) {
      column.swap(dstl::get<decltype(number)::value>(other.columns_));
    });
  }
  friend void swap(basic_soa_vector& a, basic_soa_vector& b) noexcept { a.swap(b); }

  [[nodiscard]] Allocator get_allocator() const noexcept {
    return Allocator(dstl::get<0>(columns_).get_allocator());
  }
  [[nodiscard]] size_type size() const noexcept { return dstl::get<0>(columns_).size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] size_type capacity() const noexcept { return dstl::get<0>(columns_).capacity(); }

  /// Returns one column, as a slice. It is valid until the container reallocates.
  template <std::size_t Column>
  [[nodiscard]] slice<member<Column>> column() {
    return dstl::get<Column>(columns_);
  }
  template <std::size_t Column>
  [[nodiscard]] slice<const member<Column>> column() const {
    return dstl::get<Column>(columns_);
  }
  /// Returns a view of all columns, to pass to a kernel or capture in a lambda.
  [[nodiscard]] soa_view<Ts...> view() { return *this; }
  [[nodiscard]] soa_view<const Ts...> view() const { return *this; }

  [[nodiscard]] iterator begin() { return first_row<iterator>(*this, numbers{}); }
  [[nodiscard]] const_iterator begin() const { return first_row<const_iterator>(*this, numbers{}); }
  [[nodiscard]] iterator end() { return begin() + std::ssize(*this); }
  [[nodiscard]] const_iterator end() const { return begin() + std::ssize(*this); }
  reference operator[](size_type i) { return begin()[checked(i)]; }
  const_reference operator[](size_type i) const { return begin()[checked(i)]; }
  reference at(size_type i) { return (*this)[i]; }
  [[nodiscard]] const_reference at(size_type i) const { return (*this)[i]; }
  reference front() { return at(0); }
  [[nodiscard]] const_reference front() const { return at(0); }
  reference back() { return at(size() - 1); }
  [[nodiscard]] const_reference back() const { return at(size() - 1); }

  void reserve(size_type count) {
    if (count > capacity()) copy_with_room(count).swap(*this);
  }
  void shrink_to_fit() {
    if (size() < capacity()) copy_with_room(size()).swap(*this);
  }
  void resize(size_type count) { resize(count, value_type(Ts()...)); }
  void resize(size_type count, const value_type& row) {
    make_room(count);
    for_each_column([&](auto number, auto& column) {
      column.resize(count, dstl::get<decltype(number)::value>(row));
    });
  }
  void resize(size_type count, no_init_t /*tag*/) {
    make_room(count);
    for_each_column([&](auto /*number*/, auto& column) { column.resize(count, no_init); });
  }
  void clear() { resize(0, no_init); }
  void push_back(const value_type& row) { resize(size() + 1, row); }
  void emplace_back(const Ts&... members) { push_back(value_type(members...)); }
  void pop_back() { resize(static_cast<size_type>(checked(size() - 1)), no_init); }

  /// Appends any host or device range of tuples. The range may be part of this container.
  template <detail::range_of<tuple<Ts...>> Rows>
  void append_range(Rows&& rows) {
    static_assert(detail::multi_pass<detail::iterator_of<Rows>>,
                  "dstl: this range can be read only once; copy it first");
    const auto first = detail::begin_of(rows);
    const index n = detail::length(first, detail::end_of(rows));
    const size_type total = size() + static_cast<size_type>(n);
    // The old rows stay where they are until the new ones have been read.
    const bool fits = total <= capacity();
    basic_soa_vector grown =
        fits ? basic_soa_vector(get_allocator()) : copy_with_room(std::max(total, 2 * size()));
    basic_soa_vector& target = fits ? *this : grown;
    detail::copy_between(device(), first, n, target.end());
    detail::wait(stream());
    target.resize(total, no_init);
    if (!fits) swap(grown);
  }

  iterator erase(iterator where) { return erase(where, where + 1); }
  iterator erase(iterator first, iterator last) {
    detail::require_index(last - begin(), std::ssize(*this) + 1);
    detail::require_index(first - begin(), last - begin() + 1);
    if (last != end()) detail::copy_between(device(), last, end() - last, first);
    detail::wait(stream());
    resize(size() - static_cast<size_type>(last - first), no_init);
    return first;
  }
  /// Removes the rows for which `matches(row)` is true, keeps the order of the others, and returns
  /// the number removed. `dstl::erase_if(container, matches)` does the same.
  template <std::copy_constructible Predicate>
  size_type erase_if(Predicate matches) {
    return dstl::erase_if(*this, matches);
  }

  /// Sorts the rows stably by one column. The call needs scratch memory for a copy of the rows and
  /// for their positions.
  template <std::size_t Column, std::copy_constructible Less = less<>>
  void sort_by(Less less = {}) {
    const auto executor = device();
    const index n = std::ssize(*this);
    const auto order = detail::scratch<index>(executor, n);
    dstl::argsort(dstl::on(stream()), std::as_const(*this).template column<Column>(), order.begin(),
                  less);
    // A row's members lie together in the copy, so fetching a row costs one access to memory.
    const auto rows = detail::scratch_copy(executor, n, detail::unwrap(begin()));
    detail::copy_apart(executor, n, permutation_iterator(rows.data(), order.data()),
                       detail::unwrap(begin()));
    detail::wait(stream());
  }

  friend bool operator==(const basic_soa_vector& a, const basic_soa_vector& b) {
    return a.equals(b, numbers{});
  }
  /// Compares the rows lexicographically.
  friend bool operator<(const basic_soa_vector& a, const basic_soa_vector& b) {
    return dstl::lexicographical_compare(a, b);
  }
  friend bool operator>(const basic_soa_vector& a, const basic_soa_vector& b) { return b < a; }
  friend bool operator<=(const basic_soa_vector& a, const basic_soa_vector& b) { return !(b < a); }
  friend bool operator>=(const basic_soa_vector& a, const basic_soa_vector& b) { return !(a < b); }

 private:
  [[nodiscard]] stream_handle stream() const { return detail::stream_of(get_allocator()); }
  [[nodiscard]] auto device() const {
    detail::recording::require_none();
    return detail::executor_for<basic_soa_vector>(stream());
  }
  [[nodiscard]] index checked(size_type i) const {
    detail::require_index(static_cast<index>(i), std::ssize(*this));
    return static_cast<index>(i);
  }

  /// Calls `f(number, column)` for each column. `number` is a `std::integral_constant`.
  template <class F>
  void for_each_column(F f) {
    for_each_column(f, numbers{});
  }
  template <class F, std::size_t... Columns>
  void for_each_column(F& f, std::index_sequence<Columns...> /*each*/) {
    (f(std::integral_constant<std::size_t, Columns>{}, dstl::get<Columns>(columns_)), ...);
  }
  template <class Iterator, class Self, std::size_t... Columns>
  static Iterator first_row(Self& self, std::index_sequence<Columns...> /*each*/) {
    return Iterator(dstl::get<Columns>(self.columns_).begin()...);
  }
  template <std::size_t... Columns>
  [[nodiscard]] bool equals(const basic_soa_vector& other,
                            std::index_sequence<Columns...> /*each*/) const {
    return ((column<Columns>() == other.template column<Columns>()) && ...);
  }

  /// Returns a copy whose columns all have the given capacity.
  [[nodiscard]] basic_soa_vector copy_with_room(size_type count) const {
    basic_soa_vector copy(get_allocator());
    copy.for_each_column([&](auto /*number*/, auto& column) { column.reserve(count); });
    if (!empty()) detail::queued_work::wait_for_all();
    copy.columns_ = columns_;
    return copy;
  }
  void make_room(size_type count) {
    if (count > capacity()) reserve(std::max(count, 2 * size()));
  }

  /// All columns have the same size and the same capacity.
  detail::tuple_leaves<numbers, detail::vector_with<Ts, Allocator>...> columns_;
};

/// A vector of `tuple<Ts...>` in device memory, stored as one array for each member. Its members
/// are listed under `basic_soa_vector`.
template <storable... Ts>
using soa_vector = basic_soa_vector<device_allocator<char>, Ts...>;

}  // namespace dstl
