// Sets to zero the few words through which the blocks of a later kernel communicate.
#pragma once

#include <dstl/simt/launch.hpp>
#include <dstl/simt/look_back.hpp>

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

/// Owns the words of a `tile_status`, all set to `pending`, and a word for its tickets. A single
/// tile needs no words.
template <class T>
class pending_status {
 public:
  pending_status(index tiles, stream_handle stream)
      : words_(scratch_in<std::uint64_t, space::device>(
            tiles > 1 ? tiles * words_of<T>::count + 1 : 0, stream)) {
    if (tiles > 1) clear_objects(words_.data(), std::ssize(words_), stream);
  }

  [[nodiscard]] tile_status<T> get(bool orders_memory = false) const {
    std::uint64_t* const last = words_.data() + larger(std::ssize(words_) - 1, 0);
    return {words_.data(), orders_memory, reinterpret_cast<unsigned*>(last)};
  }

 private:
  device_scratch<std::uint64_t> words_;
};

}  // namespace dstl::detail
