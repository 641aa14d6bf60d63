// Iterates over rows of different lengths, stored as one range of values and the offset of each
// row.
#pragma once

#include <dstl/algorithm/no_check.hpp>
#include <dstl/container/slice.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/primitive/check_indices.hpp>

namespace dstl::detail {

/// True for a `ragged_vector`.
template <class R>
inline constexpr bool is_ragged = false;

template <class Values>
using piece_of = std::conditional_t<
    std::is_pointer_v<unwrapped_t<Values>>,
    basic_slice<std::remove_pointer_t<unwrapped_t<Values>>, 1, dense, space_of<Values>>,
    subrange<Values>>;

/// An iterator whose element `s` is the row `values[offsets[s] .. offsets[s + 1])`. The row is a
/// slice if the values are contiguous, and otherwise a `subrange`.
template <class Values, class Offsets, space Space = space_of<Values>>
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
      return {trusted_strides{}, detail::unwrap(values_) + begin, end - begin,
              size_of<value_of<Values>>};
    } else {
      return {values_ + begin, values_ + end};
    }
  }
  DSTL_FN static auto& cursor(auto& it) { return it.offsets_; }
  [[nodiscard]] DSTL_FN auto unwrapped() const {
    using first =
        std::conditional_t<is_device_iterator_v<Values> && std::is_pointer_v<unwrapped_t<Values>>,
                           view_ptr<std::remove_pointer_t<unwrapped_t<Values>>>,
                           unwrapped_t<Values>>;
    return ragged_iterator<first, unwrapped_t<Offsets>>(first(detail::unwrap(values_)),
                                                        value_count_, detail::unwrap(offsets_));
  }

  /// Returns an iterator with the same offsets over another array of values.
  template <class T>
  [[nodiscard]] auto with_values(T* values) const {
    if constexpr (std::is_pointer_v<unwrapped_t<Values>>) {
      return ragged_iterator(Values(values), value_count_, offsets_);
    } else {
      return ragged_iterator<T*, Offsets>(values, value_count_, offsets_);
    }
  }

  template <class Visit>
  void for_each_footprint(index n, const Visit& visit) const {
    detail::for_each_footprint(detail::unwrap(values_), value_count_, visit);
    detail::for_each_footprint(offsets_, n + 1,
                               [&](const footprint& each) { visit(each.unordered()); });
  }

 private:
  Values values_{};
  index value_count_ = 0;
  Offsets offsets_{};
};

/// The algorithm that throws unless all offsets lie in `[0, value_count]` and never decrease.
struct check_offsets : extension<signature<takes::input, takes::value>> {
  DSTL_BODY static void run(auto executor, sequence auto& offsets, index value_count) {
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

}  // namespace dstl::detail
