// Finds the least of many elements on the GPU, in one pass and without waiting.
//
// Deal the elements into stripes. The `count` least lie in the `count` stripes whose own least are
// least, so only those are read again. No input can make that more.
#pragma once

#include <cmath>

#include <dstl/primitive/select_few.hpp>
#include <dstl/primitive/sort.hpp>

namespace dstl::detail {

/// Stripe `s` has the positions `s`, `s + count`, and so on, so neighbouring threads read together.
struct stripes {
  index count;
  index length;

  /// The length balances the two selections that follow, but leaves threads to fill the card.
  stripes(index n, index wanted) {
    const auto balanced =
        static_cast<index>(std::sqrt(static_cast<double>(n) / static_cast<double>(wanted)));
    length =
        smaller(balanced,
                larger(128, n / (current_card().multiprocessors * select_tuning::stripes_per_sm)));
    count = n / length;
    if (count > warp_threads * wanted) count -= count % warp_threads;  // Whole lines.
    length = n / count;
  }

  /// Otherwise sorting is quicker.
  [[nodiscard]] bool pay() const { return select_tuning::stripes_beat_sort(count, length); }
};

/// The positions in some chosen stripes, then those after the last whole row.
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

/// Copies of some elements, each with its position.
template <class T>
struct numbered {
  numbered(gpu_executor gpu, index n)
      : elements(scratch<T>(gpu, n)), positions(scratch<index>(gpu, n)) {}

  [[nodiscard]] auto begin() const { return zip_iterator(elements.data(), positions.data()); }

  device_scratch<T> elements;
  device_scratch<index> positions;
};

struct pair_up : library_function {
  template <class T>
  DSTL_FN tuple<T, index> operator()(const T& element, index position) const {
    return {element, position};
  }
};

template <class T, class Less>
void sort_least_first(gpu_executor gpu, numbered<T>& all, index count, const Less& less);

/// Copies, from `n` elements and their `labels`, some among which are the `count` least.
template <class In, class Labels, class Less>
numbered<value_of<In>> candidates_for_least(gpu_executor gpu, index n, In in, Labels labels,
                                            index count, const Less& less) {
  const stripes all(n, count);
  numbered<value_of<In>> minima(gpu, all.count);
  launch_tiles<1>(gpu, flat_tiling<1>{all.count, 0},
                  map_action<least_of_stripe<In, Less>>{{in, all.count, all.length, 0, less}},
                  minima.elements.data(), positions());
  copy_apart(gpu, all.count, positions(), minima.positions.data());
  detail::sort_least_first(gpu, minima, count, less);

  const auto chosen =
      detail::tabulated(candidate_position{all, minima.positions.data(), divisor(count)});
  const index size = n - (all.count - count) * all.length;
  numbered<value_of<In>> candidates(gpu, size);
  launch_tiles<1>(gpu, flat_tiling<1>{size, 0}, map_action<pair_up>{}, candidates.begin(),
                  permutation_iterator(in, chosen), permutation_iterator(labels, chosen));
  return candidates;
}

/// Leaves the `count` least sorted at the front. It may drop others.
template <class T, class Less>
void sort_least_first(gpu_executor gpu, numbered<T>& all, index count, const Less& less) {
  index n = std::ssize(all.elements);
  for (; n > select_tuning::most_to_sort && stripes(n, count).pay(); n = std::ssize(all.elements))
    all = detail::candidates_for_least(gpu, n, all.elements.data(), all.positions.data(), count,
                                       less);
  detail::sort_part<true>(gpu, n, all.begin(), by_key<Less>{less}, 0, count);
}

/// Writes the `count` least elements, sorted. The stripes must pay.
template <class In, class Out, class Less>
void select_least(gpu_executor gpu, index n, In in, index count, Out out, const Less& less) {
  auto least = detail::candidates_for_least(gpu, n, in, positions(), count, less);
  detail::sort_least_first(gpu, least, count, less);
  copy_apart(gpu, count, least.elements.data(), out);
}

}  // namespace dstl::detail
