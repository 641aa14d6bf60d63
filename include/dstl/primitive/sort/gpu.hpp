// The entry points of the GPU's sort. They turn any range and comparison into the arrays and keys
// that the sort needs. kernel.hpp explains the sort itself.
#pragma once

#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/primitive/sort/as_array.hpp>
#include <dstl/primitive/sort/counting.hpp>
#include <dstl/primitive/sort/packed_keys.hpp>
#include <dstl/primitive/sort/sorter.hpp>
#include <dstl/primitive/sort/text.hpp>

namespace dstl::detail {

/// Sorts elements indirectly: calls `sort(positions, less_at)`, and then moves the elements into
/// that order. `Executor` is a template parameter because otherwise only g++ would instantiate the
/// first copy, and the copy's kernel would have no device code.
template <allocating Executor, class I, class Less, class Sort>
void sort_by_position(Executor gpu, extent auto n, I data, const Less& less, Sort sort) {
  const auto order = detail::scratch_copy(gpu, n, positions());
  sort(order.data(), compare_positions<I, Less>{data, less});
  copy_apart(gpu, n, detail::scratch_copy(gpu, n, permutation_iterator(data, order.data())).data(),
             data);
}

/// Returns the `sort_keys` for elements that have no separate values. Equal integers are
/// indistinguishable, so they never need a stable sort.
template <class T, bool Stable, class Less>
auto lone_keys(const Less& less) {
  constexpr bool shows_order = Stable && !std::is_integral_v<T> && !sorts_packed<T, Less>;
  return keys_of<T, shows_order>(less);
}

/// Does the work of `sort_part` for elements that are too large for a tile.
template <class I, class Less>
void sort_part_by_position(gpu_executor gpu, extent auto n, I data, const Less& less, index begin,
                           index end) {
  detail::sort_by_position(gpu, n, data, less, [&](auto* order, const auto& less_at) {
    sorter(gpu, most_of(n), detail::keys_of<index, true>(less_at),
           reinterpret_cast<aligned_bytes<index>*>(order))
        .sort(n, begin, end);
  });
}

/// Sorts elements stably by their `texts`.
template <class I, class Texts, class Less>
void sort_by_text(gpu_executor gpu, extent auto n, I data, Texts texts, const Less& less) {
  detail::sort_by_position(gpu, n, data, less, [&](index* order, const auto& /*less_at*/) {
    detail::order_texts<is_own_order<Less, true, string_view>>(gpu, n, detail::read_only(texts),
                                                               order);
  });
}

/// Puts in `[begin, end)` the elements that a full sort would put there. No greater element comes
/// before that range, and no lesser one after it.
template <bool Stable, class I, class Less>
void sort_part(gpu_executor gpu, extent auto n, I data, const Less& less, index begin, index end) {
  if (most_of(n) < 2) return;
  if constexpr (sorts_as_text<value_of<I>, Less>) {
    detail::sort_by_text(gpu, n, data, data, less);
  } else if constexpr (size_of<value_of<I>> > sort_tuning::largest_element) {
    detail::sort_part_by_position(gpu, n, data, less, begin, end);
  } else {
    auto keys = detail::lone_keys<value_of<I>, Stable>(less);
    using whole = sorter<decltype(keys)>;
    if constexpr (!whole::fits_every_card) {
      if (whole::capacity() == 0)
        return detail::sort_part_by_position(gpu, n, data, less, begin, end);
    }
    const as_array<typename decltype(keys)::key, I> array(gpu, n, data);
    if constexpr (known_to_host<decltype(n)> &&
                  std::is_same_v<decltype(keys), number_keys<unsigned short, true, false>>) {
      if (n >= current_card().multiprocessors * sort_tuning::counted_per_sm) {
        detail::sort_by_counting(gpu, n, array.get(), keys);
        return array.write_back(n);
      }
    }
    whole(gpu, most_of(n), keys, array.get()).sort(n, begin, end);
    array.write_back(n);
  }
}

/// Sorts keys together with their values. This sort is always stable, so that the order of the
/// values is the same on every run.
template <bool Stable, class Keys, class Values, class Less>
  requires(size_of<value_of<Keys>> + size_of<value_of<Values>> <= sort_tuning::largest_element &&
           !sorts_as_text<value_of<Keys>, Less>)
void sort_part(gpu_executor gpu, extent auto n, zip_iterator<Keys, Values> data,
               const by_key<Less>& order, index begin, index end) {
  if (most_of(n) < 2) return;
  auto keys = detail::keys_of<value_of<Keys>, true>(order.less);
  using value = aligned_bytes<value_of<Values>>;
  using whole = sorter<decltype(keys), value>;
  if constexpr (!whole::fits_every_card) {
    if (whole::capacity() == 0)
      return detail::sort_part_by_position(gpu, n, data, order, begin, end);
  }
  const as_array<typename decltype(keys)::key, Keys> array(gpu, n, dstl::get<0>(data.bases()));
  const as_array<value, Values> values(gpu, n, dstl::get<1>(data.bases()));
  whole(gpu, most_of(n), keys, array.get(), values.get()).sort(n, begin, end);
  array.write_back(n);
  values.write_back(n);
}

template <bool Stable, class Keys, class Values, class Less>
  requires sorts_as_text<value_of<Keys>, Less>
void sort_part(gpu_executor gpu, extent auto n, zip_iterator<Keys, Values> data,
               const by_key<Less>& order, index /*begin*/, index /*end*/) {
  if (most_of(n) >= 2) detail::sort_by_text(gpu, n, data, dstl::get<0>(data.bases()), order.less);
}

/// Sorts by key: the projected number is the key, and the element is the value.
template <bool Stable, class I, bool Ascending, class Projection>
void sort_part(gpu_executor gpu, extent auto n, I data,
               const projected<numeric_order<Ascending>, Projection>& order, index begin,
               index end) {
  using key = projected_key<Projection, value_of<I>>;
  const auto keys = scratch<key>(gpu, n);
  detail::map(gpu, n, keys.data(), order.projection, data);
  detail::sort_part<true>(gpu, n, zip_iterator(keys.data(), data),
                          by_key<numeric_order<Ascending>>{}, begin, end);
}

template <class I, class Less>
void sort_elements(gpu_executor gpu, extent auto n, I data, const Less& less) {
  detail::sort_part<false>(gpu, n, data, less, 0, most_of(n));
}

}  // namespace dstl::detail
