// Sorting. Numbers under `less` or `greater` take a radix sort on the GPU, and NaNs go to the ends.
#pragma once

#include <dstl/algorithm/is_sorted.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/sort.hpp>
#include <dstl/iterator/zip_iterator.hpp>

namespace dstl {
namespace detail {

struct sort_definition : signature<takes::reordered, takes::ordering> {
  template <class I, class Less = std::less<>>
  static void standard(I first, I last, Less less = {}) {
    std::sort(first, last, standard_order<value_of<I>>(less));
  }
  DSTL_BODY static void run(auto executor, auto& range, auto less) {
    sort_elements(executor, range.size(), range.begin(),
                  sort_order<element_of<decltype(range)>>(less));
  }
};

struct stable_sort_definition : signature<takes::reordered, takes::ordering> {
  template <class I, class Less = std::less<>>
  static void standard(I first, I last, Less less = {}) {
    std::stable_sort(first, last, standard_order<value_of<I>>(less));
  }
  DSTL_BODY static void run(auto executor, auto& range, auto less) {
    stable_sort_elements(executor, range.size(), range.begin(),
                         sort_order<element_of<decltype(range)>>(less));
  }
};

template <bool Stable>
struct sort_by_key_definition
    : extension<signature<takes::reordered, takes::in_place_along, takes::ordering>> {
  DSTL_BODY static void run(auto executor, auto& keys, auto& values, auto less) {
    const index n = keys.size();
    const zip_iterator pairs(keys.begin(), values.open(n));
    const auto order = sort_order<element_of<decltype(keys)>>(less);
    const by_key<std::remove_const_t<decltype(order)>> key_order{order};
    if constexpr (Stable) {
      stable_sort_elements(executor, n, pairs, key_order);
    } else {
      sort_elements(executor, n, pairs, key_order);
    }
  }
};

}  // namespace detail

/// `sort(range[, less])`
///
///     dstl::sort(v, std::greater<>{});
///     dstl::sort(dstl::block, row);  // In a kernel.
DSTL_CONSTANT detail::algorithm<detail::sort_definition> sort{};
/// `stable_sort(range[, less])` keeps equal elements in their order.
DSTL_CONSTANT detail::algorithm<detail::stable_sort_definition> stable_sort{};
/// `sort_by_key(keys, values[, less])` sorts the keys, and moves each value with its key.
DSTL_CONSTANT detail::algorithm<detail::sort_by_key_definition<false>> sort_by_key{};
/// `stable_sort_by_key(keys, values[, less])`
DSTL_CONSTANT detail::algorithm<detail::sort_by_key_definition<true>> stable_sort_by_key{};

}  // namespace dstl
