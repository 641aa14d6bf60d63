// Copies wide elements word by word on the GPU. If each thread moved a whole element, one access of
// a warp would touch 32 sectors and use a word of each.
#pragma once

#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/primitive/sizes.hpp>

namespace dstl::detail {

/// The widest word that the alignment of a `T` allows.
template <class T>
using word_in = unsigned_of<smaller(alignof(T), 8)>;
template <class T>
inline constexpr index words_in = size_of<T> / size_of<word_in<T>>;

template <class I>
concept of_wide_elements =
    storable<value_of<I>> &&
    size_of<value_of<I>> > pack_bytes&& std::is_lvalue_reference_v<std::iter_reference_t<I>>;

/// Whether a copy is made by `copy_words`.
template <class In, class Out>
concept copies_words =
    std::is_same_v<value_of<In>, value_of<Out>> && of_wide_elements<In> && of_wide_elements<Out>;

/// Whether a copy fills an array with one wide element.
template <class In, class Out>
concept fills_words = std::is_pointer_v<Out> && of_wide_elements<Out> &&
                      std::is_same_v<In, constant_iterator<value_of<Out>>>;

/// Returns word `i` of the elements, if they were laid end to end.
template <class I>
struct word_of_elements {
  using element = value_of<I>;
  I elements;

  DSTL_FN word_in<element>& operator()(index i) const {
    const auto at = static_cast<std::size_t>(i);
    const void* whole = __builtin_addressof(elements[static_cast<index>(at / words_in<element>)]);
    return static_cast<word_in<element>*>(const_cast<void*>(whole))[at % words_in<element>];
  }
};

template <of_wide_elements I>
auto as_words(const I& elements) {
  if constexpr (std::is_pointer_v<I>) {
    return static_cast<word_in<value_of<I>>*>(
        const_cast<void*>(static_cast<const void*>(elements)));
  } else {
    return detail::tabulated(word_of_elements<I>{elements});
  }
}

/// Returns the number of words in the elements after the first `skipped`.
struct words_after {
  index skipped;

  DSTL_FN index operator()(index n, index words_in_each) const {
    return larger(n - skipped, 0) * words_in_each;
  }
};

template <class T>
auto count_words(gpu_executor gpu, extent auto n, index skipped) {
  const words_after count{skipped};
  return detail::derived_size(gpu, count(most_of(n), words_in<T>), count, n, words_in<T>);
}

template <class In, class Out>
void copy_words(gpu_executor gpu, extent auto n, const In& in, const Out& out) {
  size_cells cells;
  const auto words = detail::count_words<value_of<In>>(gpu, n, 0);
  const auto from = detail::read_only(detail::as_words(in));
  if constexpr (std::is_pointer_v<Out>) {
    detail::map(gpu, words, detail::as_words(out), identity{}, from);
  } else {
    // Neighbouring threads must store neighbouring words.
    launch_tiles<map_tuning::most_in_flight>(gpu, single_tiling(words), map_action<identity>{},
                                             detail::as_words(out), from);
  }
}

template <class Word, std::size_t Count>
struct word_of_first : library_function {
  const Word* first;

  DSTL_FN Word operator()(index i) const { return first[static_cast<std::size_t>(i) % Count]; }
};

/// Copies the first of `n` elements to all those after the first `skipped`.
template <class T>
void repeat_first_words(gpu_executor gpu, extent auto n, index skipped, T* elements) {
  size_cells cells;
  detail::map(gpu, detail::count_words<T>(gpu, n, skipped), detail::as_words(elements + skipped),
              word_of_first<word_in<T>, words_in<T>>{{}, detail::as_words(elements)}, positions());
}

}  // namespace dstl::detail
