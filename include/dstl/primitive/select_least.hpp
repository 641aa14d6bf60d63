// Finds the `count` least elements on the GPU when they are too many for select_few.hpp. It makes
// one pass over the input, and the host does not wait.
//
// The elements are dealt into stripes. The `count` least elements must lie in the `count` stripes
// with the least minima, so only those stripes are read again, whatever the input.
#pragma once

#include <cmath>

#include <dstl/primitive/select_few.hpp>
#include <dstl/primitive/sort.hpp>

namespace dstl::detail {

/// A division of a range into `count` stripes of `length` elements. Stripe `s` has the positions
/// `s`, `s + count` and so on, so that neighbouring threads' reads are coalesced.
struct stripes {
  index count;
  index length;

  /// Chooses a length that balances the selection among the minima against the selection among the
  /// candidates, but leaves enough stripes to fill the GPU with threads.
  stripes(index n, index wanted) {
    const auto balanced =
        static_cast<index>(std::sqrt(static_cast<double>(n) / static_cast<double>(wanted)));
    length =
        smaller(balanced,
                larger(128, n / (current_card().multiprocessors * select_tuning::stripes_per_sm)));
    count = n / length;
    // Rounding the count down makes each warp read whole cache lines.
    if (count > warp_threads * wanted) count -= count % warp_threads;
    length = n / count;
  }

  /// Returns whether using the stripes is faster than sorting.
  [[nodiscard]] bool pay() const { return select_tuning::stripes_beat_sort(count, length); }
};

/// Returns the position of candidate `i`. The candidates are the elements of the chosen stripes,
/// followed by the elements after the last complete row.
struct candidate_position {
  stripes all;
  const index* chosen;
  divisor wanted;

  DSTL_FN index operator()(index i) const {
    const auto [row, place] = wanted.divide(i);
    return all.length > row ? chosen[place] + row * all.count
                            : i + (all.count - wanted.value()) * all.length;
  }
};

/// Copies of some elements, each with its original position.
template <class T>
struct numbered {
  numbered(gpu_executor gpu, index n)
      : elements(scratch<T>(gpu, n)), positions(scratch<index>(gpu, n)) {}

  [[nodiscard]] auto begin() const { return zip_iterator(elements.data(), positions.data()); }

  device_scratch<T> elements;
  device_scratch<index> positions;
};

template <class T, class Less>
void sort_least_first(gpu_executor gpu, numbered<T>& all, index count, const Less& less);

/// Returns a subset of the `n` elements, with their `labels`, that includes the `count` least.
template <class In, class Labels, class Less>
numbered<value_of<In>> candidates_for_least(gpu_executor gpu, index n, In in, Labels labels,
                                            index count, const Less& less) {
  const stripes all(n, count);
  numbered<value_of<In>> minima(gpu, all.count);
  detail::find_minima(gpu, all.count * all.length, in, all.count, minima.elements.data(), less);
  copy_apart(gpu, all.count, positions(), minima.positions.data());
  detail::sort_least_first(gpu, minima, count, less);

  const auto chosen =
      detail::tabulated(candidate_position{all, minima.positions.data(), divisor(count)});
  const index size = n - (all.count - count) * all.length;
  numbered<value_of<In>> candidates(gpu, size);
  launch_tiles<1>(
      gpu, flat_tiling<1>{size, 0}, map_action<identity>{}, candidates.begin(),
      zip_iterator(permutation_iterator(in, chosen), permutation_iterator(labels, chosen)));
  return candidates;
}

/// Puts the `count` least elements at the front of `all` in sorted order. It may drop the others.
template <class T, class Less>
void sort_least_first(gpu_executor gpu, numbered<T>& all, index count, const Less& less) {
  index n = std::ssize(all.elements);
  for (; n > select_tuning::most_to_sort && stripes(n, count).pay(); n = std::ssize(all.elements))
    all = detail::candidates_for_least(gpu, n, all.elements.data(), all.positions.data(), count,
                                       less);
  detail::sort_part<true>(gpu, n, all.begin(), by_key<Less>{less}, 0, count);
}

/// Writes the `count` least elements in sorted order. Call it only if `stripes(n, count).pay()`.
template <class In, class Out, class Less>
void select_least(gpu_executor gpu, index n, In in, index count, Out out, const Less& less) {
  auto least = detail::candidates_for_least(gpu, n, in, positions(), count, less);
  detail::sort_least_first(gpu, least, count, less);
  copy_apart(gpu, count, least.elements.data(), out);
}

}  // namespace dstl::detail
