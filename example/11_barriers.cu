// A missing barrier: how the simulator reports the race, and how to fix it.
#include <dstl/algorithm/compare.hpp>
#include <dstl/iterator.hpp>
#include <dstl/launch.hpp>
#include <dstl/numeric.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

constexpr int threads = 128;

__global__ void shift_right(dstl::view<int> v) {
  __shared__ int tile[threads];
  tile[threadIdx.x] = v[threadIdx.x];
  __syncthreads();  // Now every thread has written its element.
  if (threadIdx.x > 0) v[threadIdx.x] = tile[threadIdx.x - 1];
}

// Exercise: this kernel gets the right answer, but only if the threads run in a lucky order. Read
// the simulator's report, and fix the kernel.
__global__ void shift_right_by_two(dstl::view<int> v) {
  __shared__ int tile[threads];
  tile[threadIdx.x] = v[threadIdx.x];
  YOUR_ANSWER(11);
  if (threadIdx.x > 1) v[threadIdx.x] = tile[threadIdx.x - 2];
}

void lesson() {
  dstl::vector<int> v(threads);
  dstl::iota(v, 0);
  dstl::launch(shift_right, 1, threads, v);
  expect(v.back() == threads - 2, "with a barrier, each thread reads its neighbour's element");

  if (!dstl::is_simulator) std::cout << "A GPU may hide a race. Run this with --simulator.\n";
  dstl::iota(v, 0);
  dstl::launch(shift_right_by_two, 1, threads, v);
  exercise(dstl::equal(v | dstl::views::drop(2), dstl::views::iota(0, threads - 2)));
}
