// Fetches a later block's input into the L2 cache, so that memory stays busy while blocks wait.
#pragma once

#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/runtime/backend.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// Prefetches a tile's worth of each array under an iterator, `lead_bytes` past this block's tile.
class read_ahead {
 public:
  /// From much further ahead, lines are evicted before their block starts.
  read_ahead(index n, index tile)
      : n_(n), tile_(tile), lead_bytes_(cuda_context::current().cache_bytes() / 8) {}

  template <class T>
  __device__ void operator()(T* array) const {
    constexpr index line_bytes = 128;
    const index begin = blockIdx.x * tile_ * size_of<T> + lead_bytes_;
    const index end = smaller(begin + tile_ * size_of<T>, n_ * size_of<T>);
#pragma unroll 1
    for (index at = begin + threadIdx.x * line_bytes; at < end; at += blockDim.x * line_bytes)
      asm volatile("prefetch.L2 [%0];" ::"l"(add_bytes(array, at)));
  }
  template <class I, class F>
  __device__ void operator()(const transform_iterator<I, F>& it) const {
    (*this)(it.base());
  }
  template <class... Iterators>
  __device__ void operator()(const zip_iterator<Iterators...>& it) const {
    constexpr int arrays = (int{space_of<Iterators> != space::none} + ...);
    read_ahead each = *this;
    each.lead_bytes_ /= larger(1, arrays);
    each.fetch_members(it, std::index_sequence_for<Iterators...>{});
  }
  template <class I>
  __device__ void operator()(const I& /*it*/) const {}

 private:
  template <class Zip, std::size_t... Members>
  __device__ void fetch_members(const Zip& it, std::index_sequence<Members...> /*all*/) const {
    ((*this)(dstl::get<Members>(it.bases())), ...);
  }

  index n_;
  index tile_;
  index lead_bytes_;
};

}  // namespace dstl::detail

#endif
