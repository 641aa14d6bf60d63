// Algorithms that select the nth element, or sort only the least elements of a range.
#pragma once

#include <dstl/algorithm/min_max.hpp>
#include <dstl/algorithm/sort.hpp>
#include <dstl/iterator/sink.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/select_nth.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/select_least.hpp>
#endif

namespace dstl {
namespace detail {

struct nth_element_definition : signature<takes::reordered, takes::middle, takes::ordering> {
  template <class I, class Less = std::less<>>
  static void standard(I first, I last, index nth, Less less = {}) {
    detail::host_nth_element(first, first + nth, last, sort_order<value_of<I>>(less));
  }
  DSTL_BODY static void run(auto executor, auto& range, index nth, auto less) {
    if constexpr (length_in_registers<decltype(executor), decltype(range)> > 0) {
      sort_definition<false>::run(executor, range, less);
    } else if (nth < range.size()) {
      select_nth(executor, range.size(), range.begin(), nth,
                 sort_order<element_of<decltype(range)>>(less));
    }
  }
};

/// Moves the `count` least of `n` elements to the front, in sorted order.
DSTL_BODY void sort_least(auto executor, index n, auto data, index count, auto less) {
  if (count == 0) return;
  if constexpr (allocating<decltype(executor)>) {
    if (count < n) select_nth(executor, n, data, count, less);
  } else if (count < n) {
    // `select_nth` ends with a sort of its own, and a kernel with two sorts would need more
    // registers than a block of 1,024 threads has. So narrow the range, and sort only once.
    const auto [first, few] = detail::narrow_to_nth(executor, n, data, count, less);
    count = (first - data) + few;
  }
  detail::sort_elements(executor, count, data, less);
}

struct partial_sort_definition : signature<takes::reordered, takes::middle, takes::ordering> {
  DSTL_STANDARD_AROUND_MIDDLE(partial_sort)
  DSTL_BODY static void run(auto executor, auto& range, index count, auto less) {
    if constexpr (length_in_registers<decltype(executor), decltype(range)> > 0) {
      sort_definition<false>::run(executor, range, less);
    } else {
      sort_least(executor, range.size(), range.begin(), count,
                 sort_order<element_of<decltype(range)>>(less));
    }
  }
};

/// Compares two positions by their elements. If the elements are equal, the lower position comes
/// first.
template <class In, class Less>
struct stable_order {
  In in;
  mutable Less less;

  DSTL_FN bool operator()(index a, index b) const {
    return a != b && (a < b) != static_cast<bool>(less(in[larger(a, b)], in[smaller(a, b)]));
  }
};

/// Assigns a random number to each position that lies strictly between `low` and `high` in `Order`,
/// and the maximum to all others. The position with the least number is then a random pivot. A
/// bound of -1 means that there is no bound.
template <class Order>
struct pivot_lottery {
  Order precedes;
  index low = -1;
  index high = -1;

  DSTL_FN std::uint64_t operator()(index i) const {
    const bool between = (low < 0 || precedes(low, i)) && (high < 0 || precedes(i, high));
    return between ? random_bits(0, i) / 2 : UINT64_MAX;
  }
};

/// Matches the position `last` and every position that precedes it in `Order`. It can be called as
/// a predicate on positions, or as a selector for `compact`.
template <class Order>
struct up_to_position {
  Order precedes;
  index last;

  DSTL_FN bool operator()(index i) const { return !precedes(last, i); }

  template <class In>
  DSTL_FN bool operator()(const In& /*elements*/, index i) const {
    return (*this)(i);
  }
};

/// Returns a selector that matches the `count` least elements. The search tries random pivots,
/// takes O(log n) passes and moves no elements.
DSTL_EITHER_SIDE
template <class Order>
DSTL_FN up_to_position<Order> least_selector(auto executor, index n, index count, Order precedes) {
  pivot_lottery<Order> lottery{precedes};
  up_to_position<Order> least{precedes, 0};
  for (index round = 0; round < most_selection_rounds; ++round) {
    least.last = least_position(executor, n, detail::tabulated(lottery), dstl::less<>{});
    const index matched = count_matches(executor, n, least, positions());
    if (matched == count) break;
    (matched > count ? lottery.high : lottery.low) = least.last;
  }
  return least;
}

/// Stores a value in `out[i]`, unless `i` is beyond the `room` that `out` has.
template <class Out>
struct store_within {
  Out out;
  index room;

  template <class T>
  DSTL_FN void operator()(index i, const T& value) const {
    if (i < room) assign(out[i], value);
  }
};

/// Copies the `count` least elements to `out` in any order, without scratch memory.
DSTL_EITHER_SIDE
template <class In, class Out, class Less>
DSTL_FN void copy_least(auto executor, index n, In in, index count, Out out, Less less) {
  const auto least = detail::least_selector(executor, n, count, stable_order<In, Less>{in, less});
  const auto to = sink_of<value_of<In>>(store_within<Out>{out, count});
  // Fewer than `count` elements match only if `less` contradicts itself. In that case any elements
  // are acceptable.
  if (detail::compact(executor, n, in, to, least) < count) copy_apart(executor, count, in, out);
}

/// The single-thread version, which makes one pass and keeps the least elements so far in a heap.
template <class In, class Out, class Less>
  requires std::is_same_v<value_of<In>, value_of<Out>>
DSTL_FN void copy_least(thread_executor /*thread*/, index n, In in, index count, Out out,
                        Less less) {
  DSTL_NO_UNROLL
  for (index i = 0; i < n; ++i) {
    if (i < count) {
      assign(out[i], in[i]);
      detail::sift_up(out, i, less);
    } else if (less(in[i], *out)) {
      assign(*out, in[i]);
      detail::sift_down(count, out, 0, less);
    }
  }
}

/// Copies the `count` least elements to `out` in sorted order, choosing a method for the executor
/// and the sizes.
DSTL_BODY void copy_sorted_least(auto executor, index n, auto in, index count, auto out,
                                 auto order) {
  if (count == 0) return;
#ifdef DSTL_HAS_KERNELS
  if constexpr (std::is_same_v<decltype(executor), gpu_executor>) {
    if constexpr (size_of<value_of<decltype(in)>> <= widest_few) {
      if (count <= most_few) return detail::select_few(executor, n, in, count, out, order);
    }
    if (stripes(n, count).pay()) return detail::select_least(executor, n, in, count, out, order);
  }
#endif
  if constexpr (allocating<decltype(executor)>) {
    const auto copy = detail::scratch_copy(executor, n, in);
    sort_least(executor, n, copy.data(), count, order);
    copy_apart(executor, count, copy.data(), out);
  } else {
    copy_least(executor, n, in, count, out, order);
    detail::sort_elements(executor, count, out, order);
  }
}

struct partial_sort_copy_definition : signature<takes::input, takes::reordered, takes::ordering> {
  /// `std::partial_sort_copy` reads its output as well as writing it. If the ranges overlap, the
  /// input is therefore copied, instead of the output being buffered.
  template <class In, class Out, class... Less>
  static Out standard(In first, In last, Out to, Out end, Less... less) {
    if constexpr (reaches_arrays<In> && reaches_arrays<Out> &&
                  std::copy_constructible<value_of<In>>) {
      if (detail::overlap_of(detail::unwrap(first), last - first, detail::unwrap(to), end - to) !=
          overlap::none) {
        std::vector<value_of<In>> copy(first, last);
        return std::partial_sort_copy(copy.begin(), copy.end(), to, end, less...);
      }
    }
    return std::partial_sort_copy(first, last, to, end, less...);
  }
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, auto less) {
    const index n = in.size();
    const index count = smaller(n, out.size());
    copy_sorted_least(executor, n, in.begin(), count, out.begin(),
                      sort_order<element_of<decltype(in)>>(less));
    return out.at(count);
  }
};

/// Compares (element, position) tuples by element and then by position, so that no two are equal.
template <class Less>
struct ties_by_position {
  using wrapped_function = Less;
  Less less;

  template <class A, class B>
  DSTL_FN bool operator()(const A& a, const B& b) {
    return dstl::get<1>(a) < dstl::get<1>(b)
               ? !less(dstl::get<0>(b), dstl::get<0>(a))
               : static_cast<bool>(less(dstl::get<0>(a), dstl::get<0>(b)));
  }
};

struct top_k_definition
    : extension<signature<takes::input, takes::reordered, takes::shorter_output, takes::falling>> {
  DSTL_BODY static auto run(auto executor, auto& in, auto& values, auto& places, auto less) {
    const index n = in.size();
    const index count = smaller(n, values.size());
    require_holds<element_of<decltype(places)>>(larger(n - 1, 0));
    auto order = sort_order<element_of<decltype(in)>>(less);
    copy_sorted_least(executor, n, zip_iterator(in.begin(), positions()), count,
                      zip_iterator(values.begin(), places.open(count)),
                      ties_by_position<decltype(order)>{order});
    return pair(values.at(count), places.close(count));
  }
};

}  // namespace detail

/// `nth_element([executor,] range, nth[, less])`
///
/// Puts at `nth` the element that a sort would put there. No element before it is greater, and no
/// element after it is less. The call makes about two passes, and needs the same scratch memory as
/// `sort`.
///
/// @snippet doc/algorithms.cu partial_sort
DSTL_CONSTANT detail::algorithm<detail::nth_element_definition> nth_element{};

/// `partial_sort([executor,] range, middle[, less])`
///
/// Puts the least elements in `[begin, middle)`, in sorted order. The cost is that of `nth_element`
/// plus a sort of that part.
///
/// @snippet doc/algorithms.cu partial_sort
DSTL_CONSTANT detail::algorithm<detail::partial_sort_definition> partial_sort{};

/// `partial_sort_copy([executor,] in, out[, less]) -> output iterator`
///
/// Fills `out` with the least elements of `in`, in sorted order. The call makes one pass if it
/// keeps at most 256 elements, or fewer than 1 in 64. Otherwise it runs `partial_sort` on a copy of
/// `in`.
///
/// @snippet doc/algorithms.cu partial_sort
DSTL_CONSTANT detail::algorithm<detail::partial_sort_copy_definition> partial_sort_copy{};

/// `top_k([executor,] in, values, positions[, less]) -> pair of iterators`
///
/// Writes to `values` the elements that a stable sort of `in` would put first, and writes their
/// positions in `in` to `positions`. The number written is `values.size()`, or the size of `in` if
/// that is smaller. The default order is `greater`, which selects the greatest elements. The cost
/// is the same as for `partial_sort_copy`.
///
/// @snippet doc/ranges.cu top_k
DSTL_CONSTANT detail::algorithm<detail::top_k_definition> top_k{};

}  // namespace dstl
