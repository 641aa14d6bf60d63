// The primitive that stores elements at given positions.
//
//   scatter_elements(executor, n, in, indices, out, size)
//
// It sets `out[indices[i]] = in[i]`, where `out` has `size` elements or `unknown_length`. If the
// executor can allocate, `out` may overlap `in` or `indices`.
#pragma once

#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/primitive/map.hpp>

#ifdef DSTL_HAS_KERNELS
#include <dstl/primitive/regroup/array.hpp>
#endif

namespace dstl::detail {

/// Copies `n` elements by way of scratch memory, so that `to` may overlap anything that `from`
/// reads.
template <allocating Executor, class From, class To>
void copy_through_scratch(Executor executor, extent auto n, From from, To to) {
  copy_apart(executor, n, detail::scratch_copy(executor, n, from).data(), to);
}

DSTL_EITHER_SIDE
template <class Executor, class In, class Indices, class Out>
DSTL_FN void scatter_directly(Executor executor, extent auto n, In in, Indices indices, Out out,
                              [[maybe_unused]] index size) {
  if constexpr (allocating<Executor> && space_of<Indices> != space::none) {
    if (overlap_in(executor, indices, n, out, size) != overlap::none) {
      const auto kept = detail::scratch_copy(executor, n, indices);
      return detail::copy_through_scratch(
          executor, n, in, permutation_iterator(out, detail::read_only(kept.data())));
    }
  }
  if constexpr (allocating<Executor> && space_of<In> != space::none) {
    if (overlap_in(executor, in, n, out, size) != overlap::none)
      return detail::copy_through_scratch(executor, n, in, permutation_iterator(out, indices));
  }
  copy_apart(executor, n, in, permutation_iterator(out, indices));
}

/// Whether a scatter may be split first. A wider element fills most of the sectors that it touches.
template <class Executor, class In, class Out>
concept regroups_scatter = std::is_same_v<Executor, gpu_executor> && std::is_pointer_v<Out> &&
                           sizeof(value_of<Out>) <= 16 &&
                           (std::is_same_v<value_of<In>, value_of<Out>> ||
                            (number<value_of<In>> && number<value_of<Out>>));

DSTL_EITHER_SIDE
template <class Executor, class In, class Indices, class Out>
DSTL_FN void scatter_elements(Executor executor, extent auto n, In in, Indices indices, Out out,
                              index size) {
#ifdef DSTL_HAS_KERNELS
  if constexpr (regroups_scatter<Executor, In, Out>) {
    using element = value_of<Out>;
    regrouped<unsigned, element> items(executor, n);
    if (size <= 0 || size > UINT32_MAX ||
        !regroup_tuning::may_pay(most_of(n), size * size_of<element>))
      return detail::scatter_directly(executor, as_device_size(n), in, indices, out, size);
    const array_windows<element> windows(size);
    windows.consider(items, detail::read_only(indices), detail::read_only(in));
    detail::scatter_directly(executor, items.unmoved(), in, indices, out, size);
    detail::finish_windows(items, store_through_window<element>{windows, out});
  } else
#endif
    detail::scatter_directly(executor, n, in, indices, out, size);
}

}  // namespace dstl::detail
