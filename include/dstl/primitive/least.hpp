// The primitives that sort only the least elements of a range.
//
//   sort_least(executor, n, data, count, less)                          in place
//   copy_sorted_least<IsNumbered>(executor, n, in, count, out, less)    to another range
#pragma once

#include <dstl/iterator/sink.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/primitive/least_finder.hpp>
#include <dstl/primitive/refuse_shared.hpp>
#include <dstl/primitive/select_nth.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/select_in_team.hpp>
#include <dstl/primitive/select_in_warp.hpp>
#include <dstl/primitive/select_least.hpp>
#endif

namespace dstl::detail {

/// Moves the `count` least of `n` elements to the front, in sorted order.
DSTL_BODY void sort_least(auto executor, index n, auto data, index count, auto less) {
  if (count == 0) return;
  if (count < n) select_nth(executor, n, data, count, less);
  detail::sort_elements(executor, count, data, less);
}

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
  for (index round = 0; round < select_tuning::most_rounds; ++round) {
    const auto tickets = detail::tabulated(lottery);
    least.last = detail::reduce(executor, n,
                                detail::finder_of_least(executor, tickets, dstl::less<>{}), tickets)
                     .at;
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

/// Fails if an output overlaps the input, which a selection reads until its last write.
template <class In, class Out>
DSTL_FN void refuse_overwriting(const In& in, index n, const Out& out, index count) {
  if constexpr (is_zip<In>) {
    detail::refuse_overwriting(dstl::get<0>(in.bases()), n, out, count);
  } else if constexpr (is_zip<Out>) {
    detail::refuse_overwriting(in, n, dstl::get<0>(out.bases()), count);
  } else {
    refuse_shared(detail::solid_part(in, in + n, n), detail::solid_part(out, out + count, count));
  }
}

/// Copies the `count` least elements to `out` in any order, without scratch memory.
DSTL_EITHER_SIDE
template <class In, class Out, class Less>
DSTL_FN void copy_least(auto executor, index n, In in, index count, Out out, Less less) {
  if (count < n) detail::refuse_overwriting(in, n, out, count);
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

/// select_in_team.hpp and select_in_warp.hpp have the overloads that can select in one read.
DSTL_EITHER_SIDE
template <class Executor, class In, class Less, class Deliver>
DSTL_FN bool try_one_read(Executor /*executor*/, index /*n*/, In /*in*/, index /*count*/,
                          Less /*less*/, Deliver /*deliver*/) {
  return false;
}

/// Stores a selected element, as a tuple with its position if `IsNumbered` is true.
template <bool IsNumbered, class Out>
struct store_at_rank {
  Out out;

  template <class T>
  DSTL_FN void operator()(index rank, [[maybe_unused]] index position, const T& element) const {
    if constexpr (IsNumbered) {
      assign(out[rank], tuple<T, index>(element, position));
    } else {
      assign(out[rank], element);
    }
  }
};

/// Does the work of `copy_sorted_least` if one read will not do, by a method that suits the
/// executor and the sizes.
DSTL_BODY void copy_least_in_passes(auto executor, index n, auto in, index count, auto out,
                                    auto order) {
#ifdef DSTL_HAS_KERNELS
  if constexpr (std::is_same_v<decltype(executor), gpu_executor>) {
    if constexpr (size_of<value_of<decltype(in)>> <= select_tuning::widest_few) {
      if (count <= select_tuning::most_few)
        return detail::select_few(executor, n, in, count, out, order);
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

/// Copies the `count` least elements to `out` in sorted order. With `IsNumbered`, `out` gets
/// (element, position) tuples, and equal elements keep their order.
DSTL_EITHER_SIDE
template <bool IsNumbered, class Executor, class In, class Out, class Less>
DSTL_FN void copy_sorted_least(Executor executor, index n, In in, index count, Out out, Less less) {
  if (count == 0 ||
      detail::try_one_read(executor, n, in, count, less, store_at_rank<IsNumbered, Out>{out}))
    return;
  if constexpr (IsNumbered) {
    detail::copy_least_in_passes(executor, n, zip_iterator(in, positions()), count, out,
                                 ties_by_position<Less>{less});
  } else {
    detail::copy_least_in_passes(executor, n, in, count, out, less);
  }
}

}  // namespace dstl::detail
