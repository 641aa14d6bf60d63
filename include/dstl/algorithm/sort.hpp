// Sorting a range, alone or with values.
#pragma once

#include <dstl/algorithm/is_sorted.hpp>
#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/sort.hpp>

namespace dstl {
namespace detail {

template <bool Stable>
struct sort_definition : signature<takes::reordered, takes::ordering> {
  template <class I, class Less = std::less<>>
  static void standard(I first, I last, Less less = {}) {
    detail::host_sort<Stable>(first, last, sort_order<value_of<I>>(less));
  }
  DSTL_BODY static void run(auto executor, auto& range, auto less) {
    constexpr int length = length_in_registers<decltype(executor), decltype(range)>;
    const auto order = sort_order<element_of<decltype(range)>>(less);
    if constexpr (length > 0) {
      detail::sort_by_network<length, Stable>(length, range.begin(), order);
    } else {
      detail::sort_as<Stable>(executor, range.size(), range.begin(), order);
    }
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
    detail::sort_as<Stable>(executor, n, pairs, key_order);
  }
};

struct argsort_definition : extension<signature<takes::input, takes::output, takes::ordering>> {
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto less) {
    const index n = in.size();
    require_holds<element_of<decltype(out)>>(larger(n - 1, 0));
    auto order = sort_order<element_of<decltype(in)>>(less);
    copy_apart(executor, n, positions(), out.open(n));
    if constexpr (std::is_same_v<decltype(executor), gpu_executor>) {
      const auto keys = detail::scratch_copy(executor, n, in.begin());
      stable_sort_elements(executor, n, zip_iterator(keys.data(), out.open(n)),
                           by_key<decltype(order)>{order});
    } else {
      stable_sort_elements(
          executor, n, out.open(n),
          compare_positions<decltype(in.begin()), decltype(order)>{in.begin(), order});
    }
    return out.close(n);
  }
};

}  // namespace detail

/// `sort([executor,] range[, less])`
///
/// Puts the elements in order. Numbers under `less` or `greater` are quickest. Those orders put
/// NaNs at the ends, inside pairs and tuples too. Any comparison keeps every element. About four
/// passes, with one copy as scratch, or two if the range is not contiguous. If memory runs out, the
/// range is as it was.
///
/// @snippet doc/algorithms.cu sort
DSTL_CONSTANT detail::algorithm<detail::sort_definition<false>> sort{};

/// `stable_sort([executor,] range[, less])`
///
/// As `sort`, but it keeps equal elements in their order.
///
/// @snippet doc/algorithms.cu sort
DSTL_CONSTANT detail::algorithm<detail::sort_definition<true>> stable_sort{};

/// `sort_by_key([executor,] keys, values[, less])`
///
/// Sorts the keys, and moves each value with its key. Called from the host, it keeps equal keys in
/// their order. It costs what `sort` does, on both.
///
/// @snippet doc/algorithms.cu sort_by_key
DSTL_CONSTANT detail::algorithm<detail::sort_by_key_definition<false>> sort_by_key{};

/// `stable_sort_by_key([executor,] keys, values[, less])`
///
/// As `sort_by_key`, but it keeps equal keys in their order.
///
/// @snippet doc/algorithms.cu sort_by_key
DSTL_CONSTANT detail::algorithm<detail::sort_by_key_definition<true>> stable_sort_by_key{};

/// `argsort([executor,] in, positions[, less]) -> output iterator`
///
/// Writes the positions of the elements in the order of a stable sort, and moves none. It costs a
/// copy of `in` and a `sort_by_key`.
///
/// @snippet doc/ranges.cu argsort
DSTL_CONSTANT detail::algorithm<detail::argsort_definition> argsort{};

}  // namespace dstl
