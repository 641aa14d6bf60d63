// Selection, and sorting only the least elements.
#pragma once

#include <dstl/algorithm/min_max.hpp>
#include <dstl/execution/compact.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/select_nth.hpp>
#include <dstl/iterator/sink.hpp>

namespace dstl {
namespace detail {

struct nth_element_definition : signature<takes::reordered, takes::middle, takes::ordering> {
  template <class I, class Less = std::less<>>
  static void standard(I first, I last, index nth, Less less = {}) {
    std::nth_element(first, first + nth, last, standard_order<value_of<I>>(less));
  }
  DSTL_BODY static void run(auto executor, auto& range, index nth, auto less) {
    if (nth == range.size()) return;
    select_nth(executor, range.size(), range.begin(), nth,
               sort_order<element_of<decltype(range)>>(less));
  }
};

DSTL_BODY void sort_least(auto executor, index n, auto data, index count, auto less) {
  if (count == 0) return;
  if (count < n) select_nth(executor, n, data, count, less);
  sort_elements(executor, count, data, less);
}

struct partial_sort_definition : signature<takes::reordered, takes::middle, takes::ordering> {
  template <class I, class Less = std::less<>>
  static void standard(I first, I last, index count, Less less = {}) {
    std::partial_sort(first, first + count, last, standard_order<value_of<I>>(less));
  }
  DSTL_BODY static void run(auto executor, auto& range, index count, auto less) {
    sort_least(executor, range.size(), range.begin(), count,
               sort_order<element_of<decltype(range)>>(less));
  }
};

/// A lottery ticket for each element strictly between those at `low` and `high`; -1 is no bound.
template <class In, class Less>
struct pivot_lottery {
  static constexpr std::uint64_t no_ticket = UINT64_MAX;
  In in;
  Less less;
  index low = -1;
  index high = -1;

  DSTL_FN std::uint64_t operator()(index i) {
    const bool between = (low < 0 || less(in[low], in[i])) && (high < 0 || less(in[i], in[high]));
    return between ? random_bits(0, i) / 2 : no_ticket;
  }
};

/// The position of an element of rank `nth`, found without moving any: O(log n) passes.
DSTL_EITHER_SIDE
template <class In, class Less>
DSTL_FN index position_of_nth(auto executor, index n, In in, index nth, Less less) {
  for (pivot_lottery<In, Less> lottery{in, less};;) {
    const index pivot = least_position(executor, n, tabulated(lottery), dstl::less<>{});
    if (lottery(pivot) == lottery.no_ticket) return pivot;  // `less` is not a strict weak order.
    const value_of<In> element = in[pivot];
    if (nth < count_matches(executor, n, is_below(element, less), in)) {
      lottery.high = pivot;
    } else if (nth >= count_matches(executor, n, is_not_above(element, less), in)) {
      lottery.low = pivot;
    } else {
      return pivot;
    }
  }
}

template <class Out>
struct store_within {
  Out out;
  index room;

  template <class T>
  DSTL_FN void operator()(index i, const T& value) const {
    if (i < room) assign(out[i], value);
  }
};

template <class T, class Less>
struct is_equivalent {
  T value;
  Less less;

  DSTL_FN bool operator()(const T& element) {
    return !less(element, value) && !less(value, element);
  }
};

/// Copies the `count` least elements in any order, with no scratch memory.
DSTL_EITHER_SIDE
template <class In, class Out, class Less>
DSTL_FN void copy_least(auto executor, index n, In in, index count, Out out, Less less) {
  using element = value_of<In>;
  const element bound = in[position_of_nth(executor, n, in, count - 1, less)];
  const index below = compact(executor, n, in, sink_of<element>(store_within<Out>{out, count}),
                              keep_if<compared_with<element, Less>>{{bound, less}});
  compact(executor, n, in, sink_of<element>(store_within<Out>{out + below, count - below}),
          keep_if<is_equivalent<element, Less>>{{bound, less}});
}

struct partial_sort_copy_definition : signature<takes::input, takes::reordered, takes::ordering> {
  DSTL_STANDARD(partial_sort_copy)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto less) {
    const index n = in.size();
    const index count = smaller(n, out.size());
    if (count == 0) return out.at(0);
    const auto order = sort_order<element_of<decltype(in)>>(less);
    if constexpr (allocating<decltype(executor)>) {
      const auto copy = scratch_copy(executor, n, in.begin());
      sort_least(executor, n, copy.data(), count, order);
      copy_apart(executor, count, copy.data(), out.begin());
    } else {
      copy_least(executor, n, in.begin(), count, out.begin(), order);
      sort_elements(executor, count, out.begin(), order);
    }
    return out.at(count);
  }
};

}  // namespace detail

/// `nth_element(range, nth[, less])` puts at `nth` what sorting would, with nothing greater before
/// it and nothing less after it. With `dstl::on` it sorts, because selecting would have to wait.
///
///     dstl::nth_element(v, v.begin() + v.size() / 2);
DSTL_CONSTANT detail::algorithm<detail::nth_element_definition> nth_element{};
/// `partial_sort(range, middle[, less])` sorts the least elements into `[begin, middle)`.
DSTL_CONSTANT detail::algorithm<detail::partial_sort_definition> partial_sort{};
/// `partial_sort_copy(in, out[, less])` fills `out` with the least elements, sorted.
DSTL_CONSTANT detail::algorithm<detail::partial_sort_copy_definition> partial_sort_copy{};

}  // namespace dstl
