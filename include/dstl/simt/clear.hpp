// Sets to zero the few words through which the blocks of a later kernel communicate.
#pragma once

#include <dstl/simt/intrinsics.hpp>
#include <dstl/simt/launch.hpp>

namespace dstl::detail {

template <class Word>
__global__ void __launch_bounds__(block_threads) clear_kernel(Word* words, index n) {
  wait_for_earlier_kernel();
  const index i = index{blockIdx.x} * block_threads + thread_id();
  if (i < n) words[i] = 0;
}

/// Sets all the bytes of `n` objects to zero. In a graph, a kernel does so, because a memset node
/// between two kernels would keep the second from starting early.
template <class T, class Word = std::uint64_t>
  requires(alignof(T) >= sizeof(Word))
void clear_objects(T* objects, index n, stream_handle stream) {
  if (recording::current == nullptr) return set_bytes(objects, 0, n * size_of<T>, stream);
  const index words = n * size_of<T> / size_of<Word>;
  launch_kernel(clear_kernel<Word>, starting_early(divide_up(words, block_threads)), stream,
                reinterpret_cast<Word*>(objects), words);
}

}  // namespace dstl::detail
