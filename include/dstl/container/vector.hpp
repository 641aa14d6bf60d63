// `vector`: a resizable array in device memory.
#pragma once

#include <initializer_list>
#include <vector>

#include <dstl/container/container.hpp>

namespace dstl {

/// A `std::vector` in device memory. It differs from `std::vector` in these ways:
///   - On the host, `v[i]` and `*it` return a proxy, and each access is a copy of about 10 us.
///   - It can be constructed from any host or device range.
///   - Passing `dstl::no_init` skips initialisation.
///   - `vector<bool>` stores one byte for each element.
///   - A failed allocation leaves the vector unchanged.
///   - A move or swap transfers the allocator along with the memory.
///
/// @snippet doc/types.cu vector
template <class T, class Allocator = device_allocator<T>>
class vector : public detail::container<vector<T, Allocator>, T, 1, dense, Allocator> {
  using base = detail::container<vector, T, 1, dense, Allocator>;
  using base::memory_;
  using index = detail::index;

 public:
  using typename base::const_iterator;
  using typename base::const_slice_type;
  using typename base::iterator;
  using typename base::reference;
  using typename base::size_type;
  using typename base::slice_type;

  vector() noexcept : vector(Allocator()) {}
  explicit vector(const Allocator& allocator) : base(0, allocator) {}
  vector(size_type count, no_init_t /*tag*/, const Allocator& allocator = Allocator())
      : base(count, allocator), size_(static_cast<index>(count)) {}
  vector(size_type count, const T& value, const Allocator& allocator = Allocator())
      : vector(count, no_init, allocator) {
    this->fill(value);
  }
  explicit vector(size_type count, const Allocator& allocator = Allocator())
      : vector(count, T(), allocator) {}
  vector(std::initializer_list<T> values, const Allocator& allocator = Allocator())
      : vector(allocator) {
    assign(values);
  }
  template <detail::source_of<T> I, class Device = detail::device_executor>
  vector(I first, I last, const Allocator& allocator = Allocator()) : vector(allocator) {
    assign(first, last);
  }
  /// Copies any host or device range, converting its elements.
  template <detail::range_of<T> R, class Device = detail::device_executor>
    requires(!std::derived_from<std::remove_cvref_t<R>, vector>)
  vector(R&& range, const Allocator& allocator = Allocator()) : vector(allocator) {
    assign_range(std::forward<R>(range));
  }

  vector(const vector& other) : vector(other, other.allocator_for_copy()) {}
  vector(const vector& other, const Allocator& allocator) : vector(allocator) { *this = other; }
  vector(vector&& other) noexcept : vector(other.get_allocator()) { swap(other); }
  vector(vector&& other, const Allocator& allocator) : vector(allocator) {
    *this = allocator == other.get_allocator() ? std::move(other) : vector(other, allocator);
  }
  vector& operator=(const vector& other) {
    if (this != &other) replace_with_range<void>(0, size_, other.begin(), other.end());
    return *this;
  }
  vector& operator=(vector&& other) noexcept(!base::keeps_allocator) {
    if (!this->can_take_memory_of(other)) return *this = std::as_const(other);
    memory_ = std::move(other.memory_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  vector& operator=(std::initializer_list<T> values) {
    assign(values);
    return *this;
  }

  /// Returns a slice of all the elements.
  [[nodiscard]] slice_type as_slice() noexcept {
    return {detail::trusted_strides{}, memory_.data(), size_, sizeof(T)};
  }
  [[nodiscard]] const_slice_type as_slice() const noexcept {
    return {detail::trusted_strides{}, memory_.data(), size_, sizeof(T)};
  }

  [[nodiscard]] size_type capacity() const noexcept { return memory_.size(); }
  void reserve(size_type count) {
    if (count > capacity()) move_to(count);
  }
  void shrink_to_fit() {
    if (this->size() < capacity()) move_to(this->size());
  }

  void assign(size_type count, const T& value) { replace_with_copies(0, size_, count, value); }
  void assign(std::initializer_list<T> values) {
    replace_with_range<void>(0, size_, values.begin(), values.end());
  }
  template <detail::source_of<T> I, class Device = detail::device_executor>
  void assign(I first, I last) {
    replace_with_range<Device>(0, size_, first, last);
  }
  template <detail::range_of<T> R, class Device = detail::device_executor>
  void assign_range(R&& range) {
    detail::require_lasting_rows<T, R>();
    assign(detail::begin_of(range), detail::end_of(range));
  }

  iterator insert(const_iterator where, const T& value) {
    if constexpr (is_device_allocator_v<Allocator>)
      detail::note_single_transfer(memory_.data() + size_);
    return insert(where, 1, value);
  }
  iterator insert(const_iterator where, size_type count, const T& value) {
    return replace_with_copies(position_of(where), 0, count, value);
  }
  iterator insert(const_iterator where, std::initializer_list<T> values) {
    return replace_with_range<void>(position_of(where), 0, values.begin(), values.end());
  }
  /// Inserts `[first, last)` before `where`. The range may be part of this vector.
  template <detail::source_of<T> I, class Device = detail::device_executor>
  iterator insert(const_iterator where, I first, I last) {
    return replace_with_range<Device>(position_of(where), 0, first, last);
  }
  template <detail::range_of<T> R, class Device = detail::device_executor>
  iterator insert_range(const_iterator where, R&& range) {
    detail::require_lasting_rows<T, R>();
    return insert(where, detail::begin_of(range), detail::end_of(range));
  }
  template <detail::range_of<T> R, class Device = detail::device_executor>
  void append_range(R&& range) {
    insert_range(this->end(), std::forward<R>(range));
  }
  template <class... Args>
    requires std::constructible_from<T, Args...>
  iterator emplace(const_iterator where, Args&&... args) {
    return insert(where, T(std::forward<Args>(args)...));
  }
  template <class... Args>
    requires std::constructible_from<T, Args...>
  reference emplace_back(Args&&... args) {
    return *emplace(this->end(), std::forward<Args>(args)...);
  }
  void push_back(const T& value) { insert(this->end(), value); }

  iterator erase(const_iterator where) { return erase(where, where + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    detail::require_index(position_of(first), position_of(last) + 1);
    return replace(position_of(first), last - first, 0, [](iterator /*nothing*/) {});
  }
  void pop_back() {
    detail::require_index(0, size_);
    erase(this->end() - 1);
  }
  void clear() noexcept { set_size(0); }

  void resize(size_type count) { resize(count, T()); }
  void resize(size_type count, const T& value) {
    if (count <= this->size()) return resize(count, no_init);
    insert(this->end(), count - this->size(), value);
  }
  void resize(size_type count, no_init_t /*tag*/) {
    if (count > capacity()) move_to(std::max(count, 2 * this->size()));
    set_size(static_cast<index>(count));
  }

  void swap(vector& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(size_, other.size_);
  }

 private:
  template <class>
  friend class detail::pending_appends;

  [[nodiscard]] index position_of(const_iterator where) const {
    const index position = where - this->begin();
    detail::require_index(position, size_ + 1);
    return position;
  }

  /// Moves the elements to a new allocation of the given capacity.
  void move_to(size_type capacity) {
    detail::buffer<T, Allocator> moved(capacity, this->get_allocator());
    memory_.wait_for_queued_work();
    this->write_same(memory_.begin(), size_, moved.begin());
    memory_ = std::move(moved);
  }

  /// Replaces the `removed` elements at position `at` with `added` new ones, which
  /// `write(iterator)` stores. The old elements are not moved until `write` has run, so `write` may
  /// read them.
  template <class Write>
  iterator replace(index at, index removed, size_type added, Write write) {
    const auto kept = static_cast<size_type>(size_ - removed);
    const index tail = size_ - removed - at;
    detail::bytes_for<T>(added, is_device_allocator_v<Allocator> ? "device" : "host");
    const auto gap = static_cast<index>(added);
    if (kept + added > capacity()) {
      detail::buffer<T, Allocator> grown(std::max(kept + added, 2 * kept), this->get_allocator());
      memory_.wait_for_queued_work();
      write(grown.begin() + at);
      this->write_same(memory_.begin(), at, grown.begin());
      this->write_same(memory_.begin() + at + removed, tail, grown.begin() + at + gap);
      memory_ = std::move(grown);
    } else if (tail == 0) {
      write(memory_.begin() + at);
    } else if (gap + removed > 0) {
      const auto rest =
          detail::scratch_in<T, detail::space_from<Allocator>>(gap + tail, memory_.stream());
      write(rest.begin());
      this->write_same(memory_.begin() + at + removed, tail, rest.begin() + gap);
      this->write_same(rest.begin(), gap + tail, memory_.begin() + at);
    }
    set_size(at + gap + tail);
    return memory_.begin() + at;
  }

  void set_size(index n) noexcept {
    if constexpr (is_device_allocator_v<Allocator>) detail::recording::note_length(size_, n);
    size_ = n;
  }

  iterator replace_with_copies(index at, index removed, size_type count, const T& value) {
    return replace(at, removed, count,
                   [&](iterator to) { this->write_copies(to, static_cast<index>(count), value); });
  }

  template <class Device, class I>
  iterator replace_with_range(index at, index removed, I first, I last) {
    if constexpr (detail::multi_pass<I>) {
      const index n = detail::length(first, last);
      return replace(at, removed, static_cast<size_type>(n),
                     [&](iterator to) { this->template write<Device>(first, n, to); });
    } else {
      const std::vector<T> collected(first, last);
      return replace_with_range<void>(at, removed, collected.begin(), collected.end());
    }
  }

  index size_ = 0;
};

template <std::input_iterator I>
vector(I, I) -> vector<detail::value_of<I>>;
template <detail::any_range R>
vector(R&&) -> vector<detail::value_of<detail::iterator_of<R>>>;

}  // namespace dstl
