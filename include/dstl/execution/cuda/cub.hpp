// What every call into CUB needs. It includes none of CUB, whose headers are slow to compile.
#pragma once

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

/// CUB default-constructs and assigns its elements, which a `T` may not allow in device code.
template <class T>
using boxed = std::conditional_t<std::is_arithmetic_v<T> || half_precision<T>, T, slot<T>>;

template <class T>
DSTL_FN const T& unboxed(const T& value) {
  return value;
}
template <class T>
DSTL_FN const T& unboxed(const slot<T>& box) {
  return box.value;
}

/// A comparison of elements as one of their boxes.
template <class Less>
struct compare_boxes {
  mutable Less less;

  template <class Box>
  DSTL_FN bool operator()(const Box& a, const Box& b) const {
    return less(unboxed(a), unboxed(b));
  }
};

}  // namespace dstl::detail

#endif
