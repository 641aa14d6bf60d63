// Merging numbers on the GPU. The contract is in ../merge.hpp.
#pragma once

#include <dstl/execution/bisect.hpp>
#include <dstl/execution/cuda/cub.hpp>
#include <dstl/execution/functional.hpp>

#ifdef DSTL_HAS_KERNELS

#include <cub/device/device_merge.cuh>

namespace dstl::detail {

template <class A, class B, class Less, class Out, class T = value_of<A>>
  requires std::is_arithmetic_v<T> && std::is_same_v<T, value_of<B>> &&
           std::is_same_v<T, value_of<Out>>
void merge_into(gpu_executor gpu, const sorted_pair<A, B, Less>& from, Out out) {
  if (from.size() == 0) return;
  call_cub(gpu, "a merge", [&](void* memory, std::size_t& bytes) {
    return cub::DeviceMerge::MergeKeys(memory, bytes, from.a, from.a_size, from.b, from.b_size, out,
                                       returning<bool, Less>{from.less}, gpu.stream);
  });
}

}  // namespace dstl::detail

#endif
