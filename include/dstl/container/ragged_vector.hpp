// `ragged_vector`: a container of rows of different lengths, and its view for kernels.
#pragma once

#include <string_view>

#include <dstl/algorithm/binary_search.hpp>
#include <dstl/algorithm/scan.hpp>
#include <dstl/algorithm/transform.hpp>
#include <dstl/container/ragged_iterator.hpp>
#include <dstl/container/relations.hpp>
#include <dstl/container/to_host.hpp>
#include <dstl/container/vector.hpp>

namespace dstl {

/// A view through which a kernel uses a `ragged_vector`. It is a range of `view`s, one for each
/// row, whose lengths cannot change.
template <class T>
class ragged_view
    : public subrange<detail::ragged_iterator<detail::view_ptr<T>, const std::size_t*>> {
  using rows = subrange<detail::ragged_iterator<detail::view_ptr<T>, const std::size_t*>>;

 public:
  ragged_view() = default;
  /// Makes a view of a whole `ragged_vector`, which must outlive the view.
  template <class Ragged>
    requires detail::is_ragged<std::remove_const_t<Ragged>> &&
             std::is_convertible_v<decltype(std::declval<Ragged&>().values()), view<T>>
  ragged_view(Ragged& all)
      : ragged_view({view<T>(all.values()).begin(), std::ssize(all.values()), all.offsets().data()},
                    std::ssize(all)) {}

  /// Returns the elements of all rows, concatenated.
  [[nodiscard]] DSTL_FN view<T> values() const {
    return view<T>(this->begin().values().get(), this->begin().value_count());
  }
  /// Returns the offset at which each row starts, followed by the end of the last row.
  [[nodiscard]] DSTL_FN view<const std::size_t> offsets() const {
    return view<const std::size_t>(this->begin().offsets(), this->size() + 1);
  }
  DSTL_FN view<T> operator[](std::size_t row) const {
    detail::require_device_code();
    detail::expect_index(static_cast<detail::index>(row), static_cast<detail::index>(this->size()));
    return rows::operator[](row);
  }

 private:
  ragged_view(typename rows::iterator first, detail::index n) : rows(first, first + n) {}
};

namespace detail {

/// Host text that is used as a row of `char`. A string literal's terminating zero is left out.
template <class R, class T>
concept text_row = std::is_same_v<T, char> && std::is_convertible_v<const R&, std::string_view>;
/// A range whose elements convert to the given type, or host text if that type is `char`.
template <class R, class T>
concept row_of = text_row<R, T> || range_of<const R, T>;

struct size_of_row {
  template <class Row>
  DSTL_FN std::size_t operator()(const Row& row) const {
    return row.size();
  }
};

/// Returns element `i` of the concatenation of `rows`, finding its row by a binary search of
/// `ends`.
template <class T, class Rows>
struct value_in_rows {
  Rows rows;
  const std::size_t* ends;
  index count;

  DSTL_FN T operator()(index i) const {
    const auto position = static_cast<std::size_t>(i);
    const index row = detail::bisect(0, count, [&](index r) { return ends[r] <= position; });
    const std::size_t start = row == 0 ? 0 : ends[row - 1];
    return static_cast<T>(rows[row][position - start]);
  }
};

struct neither_is_less {
  template <class T>
  DSTL_FN bool operator()(const T& a, const T& b) const {
    return !less<>{}(a, b) && !less<>{}(b, a);
  }
};

}  // namespace detail

/// Rows of different lengths, stored one after another in a single array. It takes the place of a
/// vector of vectors or a vector of strings. It differs from nested `std::vector`s in these ways:
///   - A row is a slice, so its elements can change but its length cannot.
///   - Rows are added and removed only at the end, and adding one may move all of them.
///   - From the host, looking up a row costs two transfers.
///
/// @snippet doc/containers.cu ragged
template <class T, class Allocator = device_allocator<T>>
class ragged_vector {
  using values_type = vector<T, Allocator>;
  using offsets_type =
      vector<std::size_t,
             typename std::allocator_traits<Allocator>::template rebind_alloc<std::size_t>>;
  using offset_iterator = typename offsets_type::const_iterator;

 public:
  using allocator_type = Allocator;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using value_type = typename values_type::slice_type;
  using reference = value_type;
  using const_reference = typename values_type::const_slice_type;
  using iterator = detail::ragged_iterator<typename values_type::iterator, offset_iterator>;
  using const_iterator =
      detail::ragged_iterator<typename values_type::const_iterator, offset_iterator>;

  ragged_vector() : ragged_vector(Allocator()) {}
  explicit ragged_vector(const Allocator& allocator)
      : values_(allocator), offsets_(1, 0, allocator) {}
  ragged_vector(std::initializer_list<std::initializer_list<T>> rows,
                const Allocator& allocator = Allocator())
      : ragged_vector(allocator) {
    flatten(rows);
  }
  ragged_vector(std::initializer_list<std::string_view> rows,
                const Allocator& allocator = Allocator())
    requires std::is_same_v<T, char>
      : ragged_vector(allocator) {
    flatten(rows);
  }
  /// Copies a range of ranges on the host or the device, such as nested vectors, strings, a
  /// matrix's rows, segments or `string_view`s.
  template <detail::any_range R, class Device = detail::device_executor>
    requires(!std::derived_from<std::remove_cvref_t<R>, ragged_vector>) &&
            detail::row_of<detail::value_of<detail::iterator_of<R>>, T>
  ragged_vector(R&& rows, const Allocator& allocator = Allocator()) : ragged_vector(allocator) {
    if constexpr (is_device_iterator_v<detail::iterator_of<R>>) {
      gather<Device>(rows);
    } else if constexpr (requires {
                           requires is_device_iterator_v<decltype(detail::begin_of(rows)->begin())>;
                         }) {
      for (const auto& row : rows) push_back(row);
    } else {
      flatten(rows);
    }
  }
  /// Constructs the rows from values and offsets: row `i` is
  /// `values[offsets[i] .. offsets[i + 1])`. The offsets must start at 0, never decrease, and end
  /// at the number of values.
  template <detail::any_range Offsets, class Device = detail::device_executor>
    requires std::integral<detail::value_of<detail::iterator_of<Offsets>>>
  ragged_vector(vector<T, Allocator> values, Offsets&& offsets)
      : values_(std::move(values)), offsets_(offsets, values_.get_allocator()) {
    detail::algorithm<detail::check_offsets>{}(offsets, std::ssize(values_));
    if (offsets_.empty() || offsets_.front() != 0 || offsets_.back() != values_.size()) {
      detail::fail<std::invalid_argument>(
          "dstl: the offsets of %lld values must run from 0 to %lld", std::ssize(values_),
          std::ssize(values_));
    }
  }

  ragged_vector(const ragged_vector&) = default;
  ragged_vector(const ragged_vector& other, const Allocator& allocator)
      : values_(other.values_, allocator), offsets_(other.offsets_, allocator) {}
  ragged_vector(ragged_vector&&) noexcept = default;
  ragged_vector& operator=(const ragged_vector& other) {
    return *this = ragged_vector(other, get_allocator());
  }
  ragged_vector& operator=(ragged_vector&&) noexcept(
      std::is_nothrow_move_assignable_v<values_type>) = default;

  [[nodiscard]] Allocator get_allocator() const noexcept { return values_.get_allocator(); }
  [[nodiscard]] size_type size() const noexcept {
    return offsets_.empty() ? 0 : offsets_.size() - 1;
  }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// Returns the elements of all rows, concatenated.
  [[nodiscard]] reference values() noexcept { return values_; }
  [[nodiscard]] const_reference values() const noexcept { return values_; }
  /// Returns the offset at which each row starts, followed by the end of the last row. A moved-from
  /// object has no offsets.
  [[nodiscard]] typename offsets_type::const_slice_type offsets() const noexcept {
    return offsets_;
  }
  /// Returns a view to pass to a kernel or capture in a lambda.
  [[nodiscard]] ragged_view<T> view() { return *this; }
  [[nodiscard]] ragged_view<const T> view() const { return *this; }

  [[nodiscard]] iterator begin() {
    return {values_.begin(), std::ssize(values_), offsets_.cbegin()};
  }
  [[nodiscard]] const_iterator begin() const {
    return {values_.begin(), std::ssize(values_), offsets_.cbegin()};
  }
  [[nodiscard]] iterator end() { return begin() + std::ssize(*this); }
  [[nodiscard]] const_iterator end() const { return begin() + std::ssize(*this); }

  /// Returns a row. Throws `std::out_of_range` if there is no such row.
  reference operator[](size_type row) { return begin()[checked(row)]; }
  const_reference operator[](size_type row) const { return begin()[checked(row)]; }
  [[nodiscard]] reference at(size_type row) { return (*this)[row]; }
  [[nodiscard]] const_reference at(size_type row) const { return (*this)[row]; }
  [[nodiscard]] reference front() { return at(0); }
  [[nodiscard]] const_reference front() const { return at(0); }
  [[nodiscard]] reference back() { return at(size() - 1); }
  [[nodiscard]] const_reference back() const { return at(size() - 1); }

  void reserve(size_type rows, size_type elements = 0) {
    offsets_.reserve(std::max(rows, rows + 1));
    values_.reserve(elements);
  }
  /// Appends a row copied from any host or device range. If this throws, the rows are unchanged.
  template <detail::row_of<T> R, class Device = detail::device_executor>
  void push_back(const R& row) {
    if (offsets_.empty()) offsets_.push_back(0);
    if (offsets_.size() == offsets_.capacity()) offsets_.reserve(2 * offsets_.size());
    values_.append_range(elements_of(row));
    offsets_.push_back(values_.size());
  }
  void push_back(std::initializer_list<T> row) { push_back<std::initializer_list<T>, void>(row); }
  void pop_back() {
    values_.resize(offsets_[checked(size() - 1)], no_init);
    offsets_.pop_back();
  }
  void clear() noexcept {
    values_.clear();
    if (!offsets_.empty()) offsets_.resize(1, no_init);
  }

  void swap(ragged_vector& other) noexcept {
    values_.swap(other.values_);
    offsets_.swap(other.offsets_);
  }
  friend void swap(ragged_vector& a, ragged_vector& b) noexcept { a.swap(b); }

  friend bool operator==(const ragged_vector& a, const ragged_vector& b) {
    return (a.empty() && b.empty()) || (a.offsets_ == b.offsets_ && a.values_ == b.values_);
  }
  /// Compares row by row, lexicographically, as nested vectors do.
  friend bool operator<(const ragged_vector& a, const ragged_vector& b) {
    if (a.empty() || b.empty()) return !b.empty();
    const auto alike = static_cast<size_type>(
        dstl::mismatch(a.values_, b.values_, detail::neither_is_less{}).first - a.values_.begin());
    const auto end = std::min(dstl::mismatch(a.offsets_, b.offsets_).first,
                              dstl::upper_bound(a.offsets_, alike));
    const auto row = static_cast<size_type>(end - a.offsets_.begin()) - 1;
    return row == std::min(a.size(), b.size()) ? b.size() > row : a[row] < b[row];
  }
  friend bool operator>(const ragged_vector& a, const ragged_vector& b) { return b < a; }
  friend bool operator<=(const ragged_vector& a, const ragged_vector& b) { return !(b < a); }
  friend bool operator>=(const ragged_vector& a, const ragged_vector& b) { return !(a < b); }

 private:
  [[nodiscard]] detail::index checked(size_type row) const {
    detail::require_index(static_cast<detail::index>(row), std::ssize(*this));
    return static_cast<detail::index>(row);
  }

  template <class Row>
  static decltype(auto) elements_of(const Row& row) {
    if constexpr (detail::text_row<Row, T>) {
      return std::string_view(row);
    } else {
      return (row);
    }
  }

  /// Concatenates host rows on the host, and then uploads the result.
  template <class Rows>
  void flatten(Rows& rows) {
    std::vector<T> all;
    std::vector<size_type> ends;
    for (const auto& row : rows) {
      for (const auto& element : elements_of(row)) all.push_back(static_cast<T>(element));
      ends.push_back(all.size());
    }
    values_.assign_range(all);
    offsets_.append_range(ends);
  }

  /// Copies rows that are on the device. Each value has its own thread, so one long row costs no
  /// more than many short ones.
  template <class Device, class Rows>
  void gather(Rows& rows) {
    const auto first = detail::begin_of(rows);
    const detail::index n = detail::length(first, detail::end_of(rows));
    if (n == 0) return;
    const auto ends = detail::scratch<size_type>(Device{}, n);
    dstl::transform_inclusive_scan(first, first + n, ends.begin(), plus<>{}, detail::size_of_row{});
    offsets_.insert(offsets_.end(), ends.begin(), ends.begin() + n);
    const auto all =
        detail::tabulated(detail::value_in_rows<T, detail::unwrapped_t<decltype(first)>>{
            detail::unwrap(first), ends.data(), n});
    values_.assign(all, all + static_cast<detail::index>(size_type{offsets_.back()}));
  }

  values_type values_;
  offsets_type offsets_;
};

/// \cond
template <class T, class Allocator>
inline constexpr bool detail::is_ragged<ragged_vector<T, Allocator>> = true;
/// \endcond

inline namespace DSTL_PER_COMPILER {

/// Copies the rows of a `ragged_vector` to the host, as a `std::vector` of `std::vector`s.
template <detail::any_range R>
  requires detail::is_ragged<std::remove_cvref_t<R>>
auto to_host(R&& rows) {
  const auto values = dstl::to_host(rows.values());
  const auto offsets = dstl::to_host(rows.offsets());
  std::vector<std::remove_const_t<decltype(values)>> nested;
  nested.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    nested.emplace_back(values.begin() + offsets[i], values.begin() + offsets[i + 1]);
  return nested;
}

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl

/// \cond
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<dstl::ragged_view<T>> = true;
/// \endcond
