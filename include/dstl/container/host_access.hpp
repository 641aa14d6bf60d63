// True references to device elements, for a loop on the host.
#pragma once

#include <exception>

#include <dstl/container/assign.hpp>
#include <dstl/container/ragged_iterator.hpp>
#include <dstl/container/to_host.hpp>

namespace dstl {
namespace detail {

template <class R>
concept can_write_back = !std::is_const_v<R> && writable<iterator_of<R>>;

inline namespace DSTL_PER_COMPILER {

/// A range's elements on the host, until this ends. `Source` is a reference, or a temporary's type.
template <class Source>
class checked_out {
  using range = std::remove_reference_t<Source>;
  using value = value_of<iterator_of<range>>;
  using shape = decltype(extents_of(std::declval<range&>()));

 protected:
  using element = std::conditional_t<can_write_back<range>, value, const value>;

  explicit checked_out(Source&& source)
      : source_(std::forward<Source>(source)),
        shape_(extents_of(source_)),
        copy_(static_cast<std::size_t>(product(shape_))) {
    if constexpr (space_of<iterator_of<range>> == space::view) require_device_code();
    copy_between(device_executor{}, begin_of(source_), product(shape_), copy_.data());
  }
  /// While another exception is on its way, a failure here would end the program.
  ~checked_out() noexcept(false) {
    const bool is_unwinding = std::uncaught_exceptions() > exceptions_before_;
    try {
      if constexpr (can_write_back<range>) write_back();
    } catch (const std::exception&) {
      if (!is_unwinding) throw;
    }
  }

  [[nodiscard]] auto on_host() const {
    const auto strides =
        row_major_strides(shape_, size_of<value>, shape_[rank - 1] * size_of<value>);
    return host_slice<element, rank>(trusted_strides{}, copy_.data(), shape_, strides);
  }

 public:
  static constexpr std::size_t rank = sizeof(shape) / sizeof(index);

  checked_out(const checked_out&) = delete;
  checked_out& operator=(const checked_out&) = delete;

 private:
  void write_back() {
    require_same_shape(extents_of(source_), shape_);
    if constexpr (requires { source_.tables(); }) {
      dstl::assign(source_, on_host());  // Where a position repeats, one value must win whole.
    } else {
      copy_between(device_executor{}, copy_.data(), product(shape_), begin_of(source_));
      wait(default_stream());
    }
  }

  Source source_;
  shape shape_;
  host_scratch<value> copy_;
  int exceptions_before_ = std::uncaught_exceptions();
};

template <class Source, class Range = std::remove_reference_t<Source>,
          class Value = value_of<iterator_of<Range>>>
using slice_for = host_slice<std::conditional_t<can_write_back<Range>, Value, const Value>,
                             checked_out<Source>::rank>;

/// What `host_access` gives.
template <class Source>
class accessed : checked_out<Source>, public slice_for<Source> {
 public:
  using slice_for<Source>::rank;

  explicit accessed(Source&& source)
      : checked_out<Source>(std::forward<Source>(source)), slice_for<Source>(this->on_host()) {}
};

template <class Source, class Values = decltype(std::declval<Source&>().values())>
class accessed_rows {
  using element = std::remove_pointer_t<typename slice_for<Values>::iterator>;

 public:
  using iterator = ragged_iterator<element*, const std::size_t*>;

  explicit accessed_rows(Source&& source)
      : source_(std::forward<Source>(source)),
        offsets_(dstl::to_host(source_.offsets())),
        values_(source_.values()) {}

  [[nodiscard]] iterator begin() const {
    return {values_.data(), std::ssize(values_), offsets_.data()};
  }
  [[nodiscard]] iterator end() const { return begin() + size(); }
  [[nodiscard]] std::size_t size() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  host_slice<element> operator[](std::size_t row) const { return begin()[row]; }

 private:
  Source source_;
  std::vector<std::size_t> offsets_;
  accessed<Values> values_;
};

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
/// A host copy of a container, slice or selection, with its shape and indexing and with true
/// references. When it ends, by an exception too, it writes all elements back unless `x` is const.
/// It costs one transfer each way. Leave `x` alone until then.
///
/// @snippet doc/containers.cu host_access
inline constexpr detail::host_access_function host_access{};

}  // namespace dstl
