// Algorithms that select the nth element, or sort only the least elements of a range.
#pragma once

#include <dstl/algorithm/sort.hpp>
#include <dstl/primitive/least.hpp>

namespace dstl {
namespace detail {

struct nth_element_definition : signature<takes::reordered, takes::middle, takes::ordering> {
  template <class I, class Less = std::less<>>
  static void standard(I first, I last, index nth, Less less = {}) {
    detail::host_nth_element(first, first + nth, last, sort_order<value_of<I>>(less));
  }
  DSTL_BODY static void run(auto executor, sequence auto& range, index nth, auto less) {
    if constexpr (length_in_registers<decltype(executor), decltype(range)> > 0) {
      sort_definition<false>::run(executor, range, less);
    } else if (nth < range.size()) {
      select_nth(executor, range.size(), range.begin(), nth,
                 sort_order<element_of<decltype(range)>>(less));
    }
  }
};

struct partial_sort_definition : signature<takes::reordered, takes::middle, takes::ordering> {
  DSTL_STANDARD_AROUND_MIDDLE(partial_sort)
  DSTL_BODY static void run(auto executor, sequence auto& range, index count, auto less) {
    if constexpr (length_in_registers<decltype(executor), decltype(range)> > 0) {
      sort_definition<false>::run(executor, range, less);
    } else {
      sort_least(executor, range.size(), range.begin(), count,
                 sort_order<element_of<decltype(range)>>(less));
    }
  }
};

struct partial_sort_copy_definition
    : signature<takes::input, takes::filled<takes::reordered>, takes::ordering> {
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
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& out, auto less) {
    const index n = in.size();
    const index count = smaller(n, out.size());
    detail::copy_sorted_least<false>(executor, n, in.begin(), count, out.begin(),
                                     sort_order<element_of<decltype(in)>>(less));
    return out.close(count);
  }
};

struct top_k_definition : extension<signature<takes::input, takes::filled<takes::reordered>,
                                              takes::shorter_output, takes::falling>> {
  DSTL_BODY static auto run(auto executor, sequence auto& in, sequence auto& values,
                            sequence auto& places, auto less) {
    const index n = in.size();
    const index count = smaller(n, values.size());
    require_holds<element_of<decltype(places)>>(larger(n - 1, 0));
    detail::copy_sorted_least<true>(executor, n, in.begin(), count,
                                    zip_iterator(values.begin(), places.open(count)),
                                    sort_order<element_of<decltype(in)>>(less));
    return pair(values.close(count), places.close(count));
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
/// keeps at most 256 elements of up to 32 bytes, or fewer than 1 in 64 of any size. Otherwise it
/// runs `partial_sort` on a copy of `in`.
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
