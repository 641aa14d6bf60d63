#pragma once

#include <memory>

#include <dstl/algorithm/no_check.hpp>
#include <dstl/container/slice.hpp>

namespace dstl {
namespace detail {

/// Gives `values[offsets[s] .. offsets[s + 1])`, as a slice if the values are contiguous.
template <class Values, class Offsets, space Space = space_of<Values>>
class ragged_iterator;

template <class Values>
using piece_of = std::conditional_t<
    std::is_pointer_v<unwrapped_t<Values>>,
    basic_slice<std::remove_pointer_t<unwrapped_t<Values>>, 1, dense, space_of<Values>>,
    subrange<Values>>;

template <class Values, class Offsets, space Space>
class ragged_iterator : public iterator_facade<ragged_iterator<Values, Offsets, Space>,
                                               piece_of<Values>, piece_of<Values>, Space> {
 public:
  ragged_iterator() = default;
  DSTL_FN ragged_iterator(const Values& values, index value_count, const Offsets& offsets)
      : values_(values), value_count_(value_count), offsets_(offsets) {}

  [[nodiscard]] DSTL_FN const Values& values() const { return values_; }
  [[nodiscard]] DSTL_FN index value_count() const { return value_count_; }
  [[nodiscard]] DSTL_FN const Offsets& offsets() const { return offsets_; }

  DSTL_FN piece_of<Values> operator*() const {
    const auto begin = static_cast<index>(static_cast<value_of<Offsets>>(offsets_[0]));
    const auto end = static_cast<index>(static_cast<value_of<Offsets>>(offsets_[1]));
    if constexpr (std::is_pointer_v<unwrapped_t<Values>>) {
      return {trusted_strides{}, unwrap(values_) + begin, end - begin, size_of<value_of<Values>>};
    } else {
      return {values_ + begin, values_ + end};
    }
  }
  DSTL_FN void advance(index n) { offsets_ += n; }
  [[nodiscard]] DSTL_FN index distance_from(const ragged_iterator& other) const {
    return offsets_ - other.offsets_;
  }
  [[nodiscard]] DSTL_FN auto unwrapped() const {
    using first =
        std::conditional_t<is_device_iterator_v<Values> && std::is_pointer_v<unwrapped_t<Values>>,
                           view_ptr<std::remove_pointer_t<unwrapped_t<Values>>>,
                           unwrapped_t<Values>>;
    return ragged_iterator<first, unwrapped_t<Offsets>>(first(unwrap(values_)), value_count_,
                                                        unwrap(offsets_));
  }

 private:
  Values values_{};
  index value_count_ = 0;
  Offsets offsets_{};
};

/// Segments, and their offsets too if those had to be copied.
template <class I>
class ragged_range : public subrange<I> {
 public:
  ragged_range(I first, index count, std::shared_ptr<void> offsets)
      : subrange<I>(first, first + count), offsets_(std::move(offsets)) {}

 private:
  std::shared_ptr<void> offsets_;
};

struct check_offsets : extension<signature<takes::input, takes::value>> {
  DSTL_BODY static void run(auto executor, auto& offsets, index value_count) {
    const index n = offsets.size();
    const index bad = find_first(executor, n, is_outside{0, value_count + 1}, offsets.begin());
    if (bad < n)
      fail<std::out_of_range>("dstl: offset %lld, at position %lld, is outside %lld values",
                              index_at(executor, offsets.begin(), bad), bad, value_count);
    const index fall = find_adjacent(executor, n, greater<>{}, offsets.begin()) + 1;
    if (fall < n)
      fail<std::invalid_argument>(
          "dstl: offset %lld, at position %lld, is less than the one before",
          index_at(executor, offsets.begin(), fall), fall);
  }
};

/// A host container's iterator as a pointer, which code for both sides can use.
template <class R>
auto portable_begin(R& range) {
  if constexpr (std::contiguous_iterator<iterator_of<R>>) {
    return std::to_address(begin_of(range));
  } else {
    return begin_of(range);
  }
}

}  // namespace detail

inline namespace DSTL_PER_COMPILER {

/// A range of the pieces `values[offsets[s] .. offsets[s + 1])`, so `n + 1` offsets make `n`
/// segments. The offsets must not fall and must lie within the values, which is checked unless
/// `dstl::no_check` follows. It refers to the offsets, or copies them if they are temporary or in
/// other memory.
template <class Values, detail::any_range Offsets, std::same_as<no_check_t>... Tag>
  requires std::ranges::borrowed_range<Values> && std::ranges::random_access_range<Values> &&
           std::integral<std::ranges::range_value_t<Offsets>>
auto segments(Values&& values, Offsets&& offsets, Tag... /*tag*/) {
  using namespace detail;
  const auto first = portable_begin(values);
  const detail::index value_count = length(begin_of(values), end_of(values));
  const detail::index n = length(begin_of(offsets), end_of(offsets));
  if constexpr (sizeof...(Tag) == 0) algorithm<check_offsets>{}(offsets, value_count);

  constexpr bool on_host = in_host_memory<std::remove_const_t<decltype(first)>>;
  using given = decltype(portable_begin(offsets));
  if constexpr (std::ranges::borrowed_range<Offsets> &&
                (space_of<given> == space::none ||
                 space_of<given> == (on_host ? space::raw : space::device))) {
    return ragged_range(ragged_iterator<std::remove_const_t<decltype(first)>, given>(
                            first, value_count, portable_begin(offsets)),
                        larger(n - 1, 0), nullptr);
  } else {
    using offset = value_of<given>;
    using copy_type =
        buffer<offset,
               std::conditional_t<on_host, std::allocator<offset>, device_allocator<offset>>>;
    const auto copy = std::make_shared<copy_type>(static_cast<std::size_t>(n));
    copy_between(device_executor{}, begin_of(offsets), n, copy->begin());
    if (!on_host) wait(default_stream());
    return ragged_range(
        ragged_iterator<std::remove_const_t<decltype(first)>, typename copy_type::iterator>(
            first, value_count, copy->begin()),
        larger(n - 1, 0), copy);
  }
}

}  // namespace DSTL_PER_COMPILER
}  // namespace dstl
