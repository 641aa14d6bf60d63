// Algorithms that sort a range, sort keys with their values, or compute the sorted order of
// positions.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/sort.hpp>

namespace dstl {
namespace detail {

template <bool Stable>
struct sort_definition : never_waits<signature<takes::reordered, takes::ordering>> {
  template <class I, class Less = std::less<>>
  static void standard(I first, I last, Less less = {}) {
    detail::host_sort<Stable>(first, last, sort_order<value_of<I>>(less));
  }
  DSTL_BODY static void run(auto executor, sequence auto& range, auto less) {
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
    : extension<never_waits<signature<takes::reordered, takes::in_place_along, takes::ordering>>> {
  DSTL_BODY static void run(auto executor, sequence auto& keys, sequence auto& values, auto less) {
    const auto n = detail::within(executor, keys.size(), values.size());
    const zip_iterator pairs(keys.begin(), values.open(n));
    auto order = sort_order<element_of<decltype(keys)>>(less);
    detail::sort_as<Stable>(executor, n, pairs, by_key<decltype(order)>{order});
  }
};

struct argsort_definition
    : extension<never_waits<signature<takes::input, takes::output, takes::ordering>>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto less) {
    const auto n = detail::if_holds<element_of<decltype(out)>>(
        executor, detail::within(executor, in.size(), out.size()), in.size(), -1);
    auto order = sort_order<element_of<decltype(in)>>(less);
    copy_apart(executor, n, positions(), out.open(n));
    if constexpr (std::is_same_v<decltype(executor), gpu_executor>) {
      const auto keys = detail::scratch_copy(executor, n, in.begin());
      sort_as<true>(executor, n, zip_iterator(keys.data(), out.open(n)),
                    by_key<decltype(order)>{order});
    } else {
      sort_as<true>(executor, n, out.open(n),
                    compare_positions<decltype(in.begin()), decltype(order)>{in.begin(), order});
    }
    return out.close(n);
  }
};

}  // namespace detail

/// `sort([executor,] range[, less])`
///
/// Sorts the elements. Numbers compared with `less` or `greater` sort fastest. Those two
/// comparisons put NaNs at the ends, including NaNs inside pairs and tuples. No element is lost,
/// even if the comparison is not a valid order.
///
/// The call makes about four passes. It needs one copy of the range as scratch memory, or two
/// copies if the range is not contiguous. If memory runs out, the range is left unchanged.
///
/// @snippet doc/algorithms.cu sort
DSTL_CONSTANT detail::algorithm<detail::sort_definition<false>> sort{};

/// `stable_sort([executor,] range[, less])`
///
/// Like `sort`, but keeps equal elements in their original order.
///
/// @snippet doc/algorithms.cu sort
DSTL_CONSTANT detail::algorithm<detail::sort_definition<true>> stable_sort{};

/// `sort_by_key([executor,] keys, values[, less])`
///
/// Sorts the keys, and moves each value with its key. When called from the host, the sort keeps
/// equal keys in their original order. The cost is that of `sort` on the keys and values together.
///
/// @snippet doc/algorithms.cu sort_by_key
DSTL_CONSTANT detail::algorithm<detail::sort_by_key_definition<false>> sort_by_key{};

/// `stable_sort_by_key([executor,] keys, values[, less])`
///
/// Like `sort_by_key`, but always keeps equal keys in their original order.
///
/// @snippet doc/algorithms.cu sort_by_key
DSTL_CONSTANT detail::algorithm<detail::sort_by_key_definition<true>> stable_sort_by_key{};

/// `argsort([executor,] in, positions[, less]) -> output iterator`
///
/// Writes the positions of the elements in the order that a stable sort would put them, and leaves
/// `in` unchanged. The cost is that of copying `in` and calling `sort_by_key`.
///
/// @snippet doc/ranges.cu argsort
DSTL_CONSTANT detail::algorithm<detail::argsort_definition> argsort{};

}  // namespace dstl
