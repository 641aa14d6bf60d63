// Finishes the GPU's sort early if its input is already in order, or in the opposite order.
#pragma once

#include <dstl/primitive/map/gpu.hpp>
#include <dstl/primitive/sort/work.hpp>
#include <dstl/simt/atomic.hpp>

namespace dstl::detail {

/// Notes in `seen` whether any key falls from the one before it, and whether any rises. In a stable
/// sort an equal key counts as rising. The blocks stop once both have been seen.
template <sort_keys Keys>
__global__ void __launch_bounds__(block_threads)
    find_direction_kernel(Keys keys, const typename Keys::key* data, index n,
                          key_directions* seen) {
  constexpr int items = (items_in_flight<typename Keys::key> + 1) / 2;
  for (index tile = blockIdx.x; tile * items * block_threads < n - 1; tile += gridDim.x) {
    const bool fell = threadIdx.x == 0 && load_word(seen->falls) != 0;
    const bool rose = threadIdx.x == 0 && load_word(seen->rises) != 0;
    const auto own = batch_within<items>(first_pack<items>(tile), warp_threads, n - 1);
    auto earlier = own.load(data);
    auto later = own.load(data + 1);
    bool falls = fell;
    bool rises = rose;
    for_each_item(own, [&](int i) {
      const auto a = keys.encode(earlier[i]);
      const auto b = keys.encode(later[i]);
      if (keys.less(b, a)) {
        falls = true;
      } else if (Keys::is_stable || keys.less(a, b)) {
        rises = true;
      }
    });
    falls = __syncthreads_or(falls) != 0;
    rises = __syncthreads_or(rises) != 0;
    if (threadIdx.x == 0 && falls && !fell) atomicExch(&seen->falls, 1);
    if (threadIdx.x == 0 && rises && !rose) atomicExch(&seen->rises, 1);
    if (falls && rises) return;
  }
}

/// Reverses the elements if their keys only fall, and tells the sort whether it has work left.
template <class Key, class Value>
__global__ void __launch_bounds__(block_threads)
    follow_direction_kernel(key_columns<Key, Value> data, index n, key_directions* seen) {
  if (seen->falls != 0 && seen->rises != 0) return;
  if (blockIdx.x == 0 && threadIdx.x == 0) seen->is_sorted = 1;
  if (seen->falls == 0) return;
  constexpr int items = (items_in_flight<Key> + 3) / 4;
  for (index tile = blockIdx.x; tile * items * block_threads < n / 2; tile += gridDim.x) {
    const auto own = batch_within<items>(first_pack<items>(tile), warp_threads, n / 2);
    exchange_action{}(own, data.keys, reverse_iterator(data.keys + n));
    if constexpr (!std::is_same_v<Value, no_values>)
      exchange_action{}(own, data.values, reverse_iterator(data.values + n));
  }
}

template <sort_keys Keys, class Value>
void settle_if_presorted(gpu_executor gpu, index n, const Keys& keys,
                         key_columns<typename Keys::key, Value> data, key_directions* seen) {
  const index blocks = current_card().multiprocessors * map_tuning::looping_blocks;
  launch_kernel(find_direction_kernel<Keys>, blocks, gpu.stream, keys, data.keys, n, seen);
  launch_kernel(follow_direction_kernel<typename Keys::key, Value>, blocks, gpu.stream, data, n,
                seen);
}

}  // namespace dstl::detail
