// The primitive behind `nth_element`. It puts at position `nth` the element that sorting would put
// there, with no greater element before it and no lesser one after it.
#pragma once

#include <dstl/primitive/partition.hpp>
#include <dstl/primitive/sort.hpp>
#include <dstl/utility/hash.hpp>
#include <dstl/utility/pair.hpp>

namespace dstl::detail {

/// Returns the element at a pseudo-random position that depends on `draw`.
template <class I>
struct random_element {
  I data;
  index n;

  DSTL_FN value_of<I> operator()(index draw) const {
    return data[random_below(n, random_bits(static_cast<std::uint64_t>(n), draw))];
  }
};

/// Returns the median of three elements that are a quarter of the range apart, starting at a
/// pseudo-random position.
template <class I, class Less>
DSTL_FN value_of<I> draw_pivot(index n, I data, Less& less) {
  const index quarter = n >> 2;
  data += random_below(n - 2 * quarter, random_bits(static_cast<std::uint64_t>(n), 0));
  value_of<I> low = *data;
  value_of<I> high = data[quarter];
  value_of<I> third = data[2 * quarter];
  detail::swap_if(static_cast<bool>(less(high, low)), low, high);
  return less(third, low) ? low : (less(high, third) ? high : third);
}

/// Runs quickselect until few elements are left around `nth`, and then sorts those.
DSTL_EITHER_SIDE
template <class Executor, class I, class Less>
  requires(!stands_in_for_gpu<Executor>)
DSTL_FN void select_nth(Executor executor, index n, I data, index nth, Less less) {
  for (int round = 0; n > few_to_sort(executor) && round < select_tuning::most_rounds; ++round) {
    const value_of<I> pivot = detail::draw_pivot(n, data, less);
    index front = detail::partition_elements(executor, n, data, detail::is_below(pivot, less));
    if (nth < front) {
      n = front;
      continue;
    }
    // If few elements are below the pivot, many may equal it. Setting those aside ensures progress.
    if (front <= n / 8) {
      front += detail::partition_elements(executor, n - front, data + front,
                                          detail::is_not_above(pivot, less));
      if (nth < front) return;
    }
    data += front;
    nth -= front;
    n -= front;
  }
  // Only an inconsistent comparison can leave more elements than an `int` can count.
  detail::sort_elements(executor, static_cast<int>(smaller(n, INT32_MAX)), data, less);
}
DSTL_IN_STREAM_ORDER(select_nth)

#ifdef DSTL_HAS_KERNELS
/// Returns two elements, and whether they are equal.
template <class T, class Less>
struct read_bounds {
  const T* low;
  const T* high;
  Less less;

  DSTL_FN tuple<T, T, bool> operator()() { return {*low, *high, !less(*low, *high)}; }
};

/// Selects on the GPU. Two bounds from a sorted sample bracket the wanted element, and two
/// partitioning passes then leave under 2% of the elements to sort.
template <class I, class Less>
void select_nth(gpu_executor gpu, index n, I data, index nth, Less less) {
  using element = value_of<I>;
  constexpr index samples = select_tuning::samples;
  // Each pass makes the host wait for a count. That is worthwhile only for many elements, and some
  // callers must not wait. The sort at the end needs no wait, and splits only the bins that hold
  // `nth`.
  while (gpu.may_wait && n > current_card().multiprocessors * samples) {
    const auto sample =
        detail::scratch_copy(gpu, samples, detail::tabulated(random_element<I>{data, n}));
    sort_elements(gpu, samples, sample.data(), less);
    const auto centre =
        static_cast<index>(static_cast<double>(nth) / static_cast<double>(n) * samples);
    const element* low = sample.data() + larger(centre - select_tuning::margin, 0);
    const element* high = sample.data() + smaller(centre + select_tuning::margin, samples - 1);
    const auto [least, greatest, are_equal] =
        evaluate<tuple<element, element, bool>>(gpu, read_bounds<element, Less>{low, high, less});

    const auto spare = scratch<element>(gpu, n);
    const auto counts = scratch<split_counts>(gpu, 1);
    const index below =
        split_into(gpu, n, data, spare.data(), is_below(least, less), counts.data());
    copy_apart(gpu, below, spare.data(), data);
    const index above = below + split_into(gpu, n - below, spare.data() + below, data + below,
                                           is_not_above(greatest, less), counts.data());
    if (are_equal && nth >= below && nth < above) return;

    const index begin = nth < below ? 0 : (nth < above ? below : above);
    const index end = nth < below ? below : (nth < above ? above : n);
    const bool is_stuck = end - begin > n / 2;
    data += begin;
    nth -= begin;
    n = end - begin;
    if (is_stuck) break;
  }
  detail::sort_part<false>(gpu, n, data, less, nth, nth + 1);
}
#endif

}  // namespace dstl::detail
