// Converts shapes to and from `cuda::std::mdspan`. The type is recognised by its members, because
// its header is slow to compile.
#pragma once

#include <dstl/container/slice_types.hpp>

namespace dstl::detail {

/// A strided `cuda::std::mdspan` of this rank.
template <class M, std::size_t Rank>
concept device_mdspan = requires(const M& m) {
  requires M::rank() == Rank&& M::is_always_strided() &&
                   std::is_pointer_v<typename M::data_handle_type>;
};

template <class M, std::size_t... Axes>
DSTL_FN per_axis<sizeof...(Axes)> extents_of_mdspan(const M& m,
                                                    std::index_sequence<Axes...> /*each*/) {
  return {m.extent(Axes)...};
}

template <class M, std::size_t... Axes>
DSTL_FN per_axis<sizeof...(Axes)> strides_of_mdspan(const M& m,
                                                    std::index_sequence<Axes...> /*each*/) {
  return {static_cast<index>(m.stride(Axes)) * size_of<typename M::element_type>...};
}

/// Returns an mdspan of type `M` over `data`. Throws `std::invalid_argument` if an `M` cannot have
/// these extents and byte strides.
template <class M, class T, std::size_t... Axes>
DSTL_FN M to_mdspan(T* data, const per_axis<sizeof...(Axes)>& extents,
                    const per_axis<sizeof...(Axes)>& strides,
                    std::index_sequence<Axes...> /*each*/) {
  using count = typename M::index_type;
  const typename M::extents_type shape(static_cast<count>(extents[Axes])...);
  typename M::mapping_type mapping;
  if constexpr (M::is_always_exhaustive()) {
    mapping = typename M::mapping_type(shape);
  } else {
    mapping = typename M::mapping_type(
        shape,
        decltype(mapping.strides()){static_cast<count>(larger(strides[Axes] / size_of<T>, 1))...});
  }
  for (std::size_t axis = 0; axis < sizeof...(Axes); ++axis) {
    const bool same_stride =
        extents[axis] < 2 || static_cast<index>(mapping.stride(axis)) * size_of<T> == strides[axis];
    if (!same_stride || static_cast<index>(shape.extent(axis)) != extents[axis]) {
      fail<std::invalid_argument>(
          "dstl: this mdspan cannot have extent %lld and a stride of %lld bytes on axis %lld",
          extents[axis], strides[axis], static_cast<index>(axis));
    }
  }
  return M(data, mapping);
}

}  // namespace dstl::detail
