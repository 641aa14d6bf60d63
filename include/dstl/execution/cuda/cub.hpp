// What every call into CUB needs. It includes none of CUB, whose headers are slow to compile.
#pragma once

#include <dstl/execution/executor.hpp>
#include <dstl/iterator/sink.hpp>
#include <dstl/iterator/transform_iterator.hpp>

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
using boxed = std::conditional_t<std::is_arithmetic_v<T>, T, slot<T>>;

template <class T>
DSTL_FN const T& unboxed(const T& value) {
  return value;
}
template <class T>
DSTL_FN const T& unboxed(const slot<T>& box) {
  return box.value;
}

/// A function of elements as a function of their boxes. Its result passes through `Result`.
template <class Result, class Boxed, class F>
struct on_boxes {
  mutable F function;

  template <class... Boxes>
  DSTL_FN Boxed operator()(const Boxes&... boxes) const {
    return Boxed(static_cast<Result>(function(unboxed(boxes)...)));
  }
};

template <class Out>
struct unbox_to {
  Out out;

  template <class Box>
  DSTL_FN void operator()(index i, const Box& box) const {
    assign(out[i], unboxed(box));
  }
};

}  // namespace dstl::detail

#endif
