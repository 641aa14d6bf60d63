// Sorting for the GPU, always stably, and for teams. Contracts are in ../sort.hpp.
#pragma once

#include <dstl/execution/cuda/cub.hpp>
#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/elementwise.hpp>
#include <dstl/execution/order.hpp>
#include <dstl/iterator/permutation_iterator.hpp>

#ifdef DSTL_HAS_KERNELS

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace dstl::detail {

/// Larger elements are sorted by position, and then moved once.
inline constexpr index largest_sorted_element = 64;

/// A range as an array that CUB can sort: itself, or a copy.
template <class I>
class as_array {
 public:
  using element = boxed<value_of<I>>;

  as_array(gpu_executor gpu, index n, I data)
      : gpu_(gpu),
        n_(n),
        data_(data),
        copy_(scratch<value_of<I>>(gpu, std::is_pointer_v<I> ? 0 : n)) {
    if constexpr (!std::is_pointer_v<I>) copy_apart(gpu, n, data, copy_.data());
  }

  [[nodiscard]] element* get() const {
    if constexpr (std::is_pointer_v<I>) {
      return reinterpret_cast<element*>(data_);
    } else {
      return reinterpret_cast<element*>(copy_.data());
    }
  }

  /// Brings the result home, unless it ended there.
  void finish(element* result) const {
    if (std::is_pointer_v<I> && result == get()) return;
    copy_apart(gpu_, n_, reinterpret_cast<value_of<I>*>(result), data_);
  }

 private:
  gpu_executor gpu_;
  index n_;
  I data_;
  device_scratch<value_of<I>> copy_;
};

/// A range as the two arrays that a radix sort passes elements between.
template <class I>
class ping_pong {
  using element = boxed<value_of<I>>;

 public:
  ping_pong(gpu_executor gpu, index n, I data)
      : first_(gpu, n, data),
        spare_(scratch<element>(gpu, n)),
        arrays_(first_.get(), spare_.data()) {}

  cub::DoubleBuffer<element>& arrays() { return arrays_; }
  void finish() { first_.finish(arrays_.Current()); }

 private:
  as_array<I> first_;
  device_scratch<element> spare_;
  cub::DoubleBuffer<element> arrays_;
};

template <class I, class Less>
struct compare_positions {
  I data;
  Less less;

  DSTL_FN bool operator()(index a, index b) { return less(data[a], data[b]); }
};

template <allocating Executor, class I, class Less>
void sort_by_position(Executor gpu, index n, I data, const Less& less) {
  const auto order = scratch_copy(gpu, n, positions());
  sort_elements(gpu, n, order.data(), compare_positions<I, Less>{data, less});
  copy_apart(gpu, n, scratch_copy(gpu, n, permutation_iterator(data, order.data())).data(), data);
}

template <class I, class Less>
void sort_elements(gpu_executor gpu, index n, I data, const Less& less) {
  using element = value_of<I>;
  if (n < 2) return;
  if constexpr (size_of<element> > largest_sorted_element) {
    sort_by_position(gpu, n, data, less);
  } else {
    const as_array<I> keys(gpu, n, data);
    call_cub(gpu, "a sort", [&](void* memory, std::size_t& bytes) {
      return cub::DeviceMergeSort::StableSortKeys(memory, bytes, keys.get(), n,
                                                  compare_boxes<element, Less>{less}, gpu.stream);
    });
    keys.finish(keys.get());
  }
}

template <class Keys, class Values, class Less>
  requires(size_of<value_of<Keys>> + size_of<value_of<Values>> <= largest_sorted_element)
void sort_elements(gpu_executor gpu, index n, zip_iterator<Keys, Values> data,
                   const by_key<Less>& order) {
  if (n < 2) return;
  const as_array<Keys> keys(gpu, n, dstl::get<0>(data.bases()));
  const as_array<Values> values(gpu, n, dstl::get<1>(data.bases()));
  call_cub(gpu, "a sort", [&](void* memory, std::size_t& bytes) {
    return cub::DeviceMergeSort::StableSortPairs(memory, bytes, keys.get(), values.get(), n,
                                                 compare_boxes<value_of<Keys>, Less>{order.less},
                                                 gpu.stream);
  });
  keys.finish(keys.get());
  values.finish(values.get());
}

template <class I, bool Ascending>
void sort_elements(gpu_executor gpu, index n, I data, const numeric_order<Ascending>& /*order*/) {
  if (n < 2) return;
  constexpr int bits = sizeof(value_of<I>) * 8;
  ping_pong<I> keys(gpu, n, data);
  const auto sort_counting_in = [&](auto count) {
    call_cub(gpu, "a sort", [&](void* memory, std::size_t& bytes) {
      if constexpr (Ascending) {
        return cub::DeviceRadixSort::SortKeys(memory, bytes, keys.arrays(), count, 0, bits,
                                              gpu.stream);
      } else {
        return cub::DeviceRadixSort::SortKeysDescending(memory, bytes, keys.arrays(), count, 0,
                                                        bits, gpu.stream);
      }
    });
  };
  // CUB gives a thread more keys when its counts have 32 bits.
  n <= INT32_MAX ? sort_counting_in(static_cast<std::uint32_t>(n)) : sort_counting_in(n);
  keys.finish();
}

template <class Keys, class Values, bool Ascending>
  requires(size_of<value_of<Values>> <= 16)
void sort_elements(gpu_executor gpu, index n, zip_iterator<Keys, Values> data,
                   const by_key<numeric_order<Ascending>>& /*order*/) {
  if (n < 2) return;
  constexpr int bits = sizeof(value_of<Keys>) * 8;
  ping_pong<Keys> keys(gpu, n, dstl::get<0>(data.bases()));
  ping_pong<Values> values(gpu, n, dstl::get<1>(data.bases()));
  call_cub(gpu, "a sort", [&](void* memory, std::size_t& bytes) {
    if constexpr (Ascending) {
      return cub::DeviceRadixSort::SortPairs(memory, bytes, keys.arrays(), values.arrays(), n, 0,
                                             bits, gpu.stream);
    } else {
      return cub::DeviceRadixSort::SortPairsDescending(memory, bytes, keys.arrays(),
                                                       values.arrays(), n, 0, bits, gpu.stream);
    }
  });
  keys.finish();
  values.finish();
}

/// A bitonic network whose every comparison points the same way, so that positions past `n` act as
/// infinities and can be left out.
template <team Team, class I, class Less>
__device__ void sort_elements(Team /*team*/, index n, I data, Less less) {
  for (index run = 1; run < n; run *= 2) {
    for (index distance = run; distance > 0; distance /= 2) {
      for (index pair = Team::rank();; pair += Team::size()) {
        const index low = 2 * pair - (pair & (distance - 1));
        if (low >= n) break;
        const index high = low ^ (distance == run ? 2 * run - 1 : distance);
        if (high < n && less(data[high], data[low])) swap_elements(data + low, data + high);
      }
      Team::sync();
    }
  }
}

}  // namespace dstl::detail

#endif
