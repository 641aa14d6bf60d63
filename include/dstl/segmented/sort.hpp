// Algorithms that sort each segment separately, with or without values.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/primitive/segmented_sort.hpp>
#include <dstl/segmented/places.hpp>

namespace dstl {
namespace detail {

template <bool Stable>
struct segmented_sort_definition : extension<signature<takes::visited, takes::ordering>> {
  DSTL_BODY static void run(auto executor, sequence auto& segments, auto less) {
    static_assert(writable<segment_iterator_of<decltype(segments_of(segments))>>,
                  "dstl: this algorithm writes to a range that is const or computed");
    if constexpr (allocating<decltype(executor)>)
      detail::require_distinct_elements(segments_of(segments));
    sort_segments<Stable>(executor, segments.size(), segments_of(segments),
                          sort_order<segment_element_of<decltype(segments)>>(less));
  }
};

/// Returns the value that belongs to key `i` of one segment.
template <class Places>
struct place_in_segment {
  Places places;
  index segment;

  DSTL_FN auto& operator()(index i) const { return places.at(segment, i); }
};

/// Segments of keys, each zipped with its values.
template <class Segments, class Places>
struct keyed_segments {
  Segments keys;
  Places values;

  DSTL_FN auto operator[](index s) const {
    const auto [first, size] = segment_at(keys, s);
    const zip_iterator pairs(first, detail::tabulated(place_in_segment<Places>{values, s}));
    return segment<std::remove_const_t<decltype(pairs)>>{pairs, size};
  }
};

template <class Segments, class Places>
DSTL_FN auto segment_at(const keyed_segments<Segments, Places>& all, index s) {
  return all[s];
}

/// Copies each key and its value into `pairs`, at the position of the key. If `Back` is true, it
/// copies them from `pairs` back to the keys and values.
template <bool Back, class Segments, class Places, class Pair>
struct pair_copier {
  Segments keys;
  index count;
  divisor length;
  Places values;
  Pair* pairs;

  DSTL_FN void operator()(index position) const {
    division at{0, position};
    if constexpr (regular_segments<Segments>) {
      at = length.divide(position);
    } else {
      at.remainder -= static_cast<index>(keys.offsets()[0]);
      if (0 > at.remainder || position >= static_cast<index>(keys.offsets()[count])) return;
    }
    const auto key = segment_at(keys, at.quotient).first + at.remainder;
    const zip_iterator both(key, __builtin_addressof(values.at(at.quotient, at.remainder)));
    Back ? assign(*both, pairs[position]) : assign(pairs[position], *both);
  }
};

template <bool Stable>
struct segmented_sort_by_key_definition
    : extension<signature<takes::visited, takes::visited_along, takes::ordering>> {
  DSTL_BODY static void run(auto executor, sequence auto& keys, sequence auto& values, auto less) {
    static_assert(writable<segment_iterator_of<decltype(segments_of(keys))>>,
                  "dstl: this algorithm writes to a range that is const or computed");
    const index count = keys.size();
    const auto segments = segments_of(keys);
    if constexpr (allocating<decltype(executor)>) detail::require_distinct_elements(segments);
    const auto places = places_in(executor, count, segments, values);
    auto order = sort_order<segment_element_of<decltype(keys)>>(less);
    sort_pairs(executor, count, segments, places, by_key<decltype(order)>{order});
  }

 private:
  DSTL_EITHER_SIDE
  template <class Executor, class Segments, class Places, class Less>
  DSTL_FN static void sort_pairs(Executor executor, index count, const Segments& keys,
                                 const Places& values, const Less& less) {
#ifdef DSTL_HAS_KERNELS
    if constexpr (std::is_same_v<Executor, gpu_executor>) {
      if (count > 0) sort_copies(executor, count, keys, values, less);
    } else
#endif
      for (index s = 0; s < count; ++s) {
        const auto [pairs, size] = keyed_segments<Segments, Places>{keys, values}[s];
        detail::sort_as<Stable>(executor, size, pairs, less);
      }
  }

#ifdef DSTL_HAS_KERNELS
  /// Sorts on the GPU. Unless the segments are short rows, it packs the keys and values into one
  /// array of pairs, sorts the segments of that array, and unpacks the result.
  template <class Executor, class Segments, class Places, class Less>
  static void sort_copies(Executor gpu, index count, const Segments& keys, const Places& values,
                          const Less& less) {
    using both = tuple<value_of<segment_iterator_of<Segments>>,
                       std::remove_cvref_t<decltype(values.at(0, 0))>>;
    const auto sort = [&](index n, index length, const auto& offsets) {
      if (n < 2) return;
      const auto pairs = scratch<both>(gpu, n);
      detail::for_each_index(gpu, n,
                             pair_copier<false, Segments, Places, both>{
                                 keys, count, divisor(length), values, pairs.data()});
      detail::sort_within<Stable>(gpu, n, pairs.data(), count, offsets, length, less);
      detail::for_each_index(gpu, n,
                             pair_copier<true, Segments, Places, both>{keys, count, divisor(length),
                                                                       values, pairs.data()});
    };
    if constexpr (regular_segments<Segments>) {
      const keyed_segments<Segments, Places> in_place{keys, values};
      if (keys.length() < 2 ||
          detail::sort_if_short<Stable>(gpu, count, keys.length(), in_place, less))
        return;
      sort(count * keys.length(), keys.length(), multiples{keys.length()});
    } else {
      sort(keys.value_count(), 0, keys.offsets());
    }
  }
#endif
};

}  // namespace detail

namespace segmented {

/// `sort([executor,] segments[, less])`
///
/// Sorts each segment. The call needs at most one copy of the elements as scratch memory, or two
/// copies for ragged segments whose values are not contiguous.
///
/// @snippet doc/algorithms.cu segmented_sort
DSTL_CONSTANT detail::algorithm<detail::segmented_sort_definition<false>> sort{};

/// `stable_sort([executor,] segments[, less])`
///
/// Like `segmented::sort`, but keeps equal elements in their original order.
///
/// @snippet doc/algorithms.cu segmented_sort
DSTL_CONSTANT detail::algorithm<detail::segmented_sort_definition<true>> stable_sort{};

/// `sort_by_key([executor,] key_segments, values[, less])`
///
/// Sorts each segment of keys, and moves each value with its key. `values` is either segments of
/// the same lengths, or a plain range in which each value has the same position as its key. The
/// call needs two copies of the keys and values as scratch memory.
///
/// @snippet doc/ranges.cu chunk
DSTL_CONSTANT detail::algorithm<detail::segmented_sort_by_key_definition<false>> sort_by_key{};

/// `stable_sort_by_key([executor,] key_segments, values[, less])`
///
/// Like `segmented::sort_by_key`, but keeps equal keys in their original order.
///
/// @snippet doc/ranges.cu chunk
DSTL_CONSTANT detail::algorithm<detail::segmented_sort_by_key_definition<true>>
    stable_sort_by_key{};

}  // namespace segmented
}  // namespace dstl
