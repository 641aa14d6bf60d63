// Prefetches later input into the L2 cache, to keep the memory system busy while blocks wait.
#pragma once

#include <dstl/iterator/layout.hpp>
#include <dstl/iterator/transform_iterator.hpp>
#include <dstl/iterator/zip_iterator.hpp>
#include <dstl/simt/intrinsics.hpp>

namespace dstl::detail {

/// Prefetches `size` elements of an array into the L2 cache, one cache line for each thread.
template <class I>
__device__ void prefetch_lines([[maybe_unused]] const I& from, [[maybe_unused]] int size) {
  if constexpr (std::is_pointer_v<I>) {
    const int at = thread_id() * line_bytes;
    if (at < size * size_of<value_of<I>>) prefetch_to_l2(add_bytes(from, at));
  }
}

/// Prefetches one tile of each array that an iterator reads, starting `lead_bytes_` after this
/// block's tile.
class prefetcher {
 public:
  explicit prefetcher(index tile)
      : tile_(tile), lead_bytes_(current_card().cache_bytes / leads_per_cache) {}

  /// Returns the prefetcher for the block that has tile `number` of `n` elements.
  [[nodiscard]] __device__ prefetcher at(unsigned number, index n) const {
    prefetcher own = *this;
    own.number_ = number;
    own.n_ = n;
    return own;
  }

  template <class T>
  __device__ void operator()(T* array) const {
    const index begin = number_ * tile_ * size_of<T> + lead_bytes_;
    const index end = smaller(begin + tile_ * size_of<T>, n_ * size_of<T>);
    DSTL_NO_UNROLL
    for (index at = begin + index{threadIdx.x} * line_bytes; at < end;
         at += index{blockDim.x} * line_bytes)
      prefetch_to_l2(add_bytes(array, at));
  }
  template <class... Iterators>
  __device__ void operator()(const zip_iterator<Iterators...>& it) const {
    constexpr int arrays = (int{space_of<Iterators> != space::none} + ...);
    prefetcher each = *this;
    each.lead_bytes_ /= larger(1, arrays);
    with_members(it.bases(), [&](auto&... bases) { (each(bases), ...); });
  }
  template <class I>
  __device__ void operator()([[maybe_unused]] const I& it) const {
    if constexpr (is_transform<I>) (*this)(it.base());
  }

 private:
  /// The lead is the cache's size divided by this number, because lines fetched from much further
  /// ahead would be evicted before their block starts.
  static constexpr int leads_per_cache = 8;

  unsigned number_ = 0;
  index n_ = 0;
  index tile_;
  index lead_bytes_;
};

}  // namespace dstl::detail
