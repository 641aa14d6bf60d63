// What every call into CUB needs. It includes none of CUB, whose headers are slow to compile.
#pragma once

#include <dstl/execution/cuda/pack.hpp>
#include <dstl/execution/executor.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// Runs `call(scratch, bytes)` twice, as CUB asks: to learn the size, then to do the work.
template <class Call>
void call_cub(gpu_executor gpu, const char* operation, Call call) {
  cudaGetLastError();  // CUB would report an earlier call's error as its own.
  std::size_t bytes = 0;
  check(call(nullptr, bytes), operation);
  const auto memory = scratch<char>(gpu, larger(static_cast<index>(bytes), 1));
  check(call(memory.data(), bytes), operation);
}

/// An element's bytes. CUB default-constructs, assigns and swaps its elements, which a `T` may not
/// allow in device code.
template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) plain_bytes {
  using unit = word<static_cast<int>(smaller(Alignment, 4))>;
  unit units[Size / sizeof(unit)];
};

template <class T>
using boxed = std::conditional_t<std::is_arithmetic_v<T> || half_precision<T>, T,
                                 plain_bytes<sizeof(T), alignof(T)>>;

/// A comparison of `T`s as one of their boxes.
template <class T, class Less>
struct compare_boxes {
  mutable Less less;

  DSTL_FN bool operator()(const boxed<T>& a, const boxed<T>& b) const {
    slot<T> first;
    slot<T> second;
    memcpy(static_cast<void*>(&first), &a, sizeof a);
    memcpy(static_cast<void*>(&second), &b, sizeof b);
    return less(first.value, second.value);
  }
};

}  // namespace dstl::detail

#endif
