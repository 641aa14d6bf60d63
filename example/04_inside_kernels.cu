// Algorithms inside a kernel: by one thread, or by a whole block.
#include <dstl/algorithm.hpp>
#include <dstl/launch.hpp>
#include <dstl/matrix.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

__global__ void medians_by_thread(dstl::view<float, 2> m, dstl::view<float> out) {
  auto row = m[threadIdx.x];
  auto middle = row.begin() + row.size() / 2;
  dstl::nth_element(row, middle);  // Runs in this thread alone.
  out[threadIdx.x] = *middle;
}

__global__ void medians_by_block(dstl::view<float, 2> m, dstl::view<float> out) {
  auto row = m[blockIdx.x];
  dstl::sort(dstl::block, row);  // All the block's threads call this, and share the work.
  if (threadIdx.x == 0) out[blockIdx.x] = row[row.size() / 2];
}

// Exercise: each block subtracts its row's least element from that row. Every thread must have read
// that element before any thread changes it.
__global__ void subtract_least([[maybe_unused]] dstl::view<int, 2> m) { YOUR_ANSWER(4); }

void lesson() {
  dstl::matrix<float> m(100, 1001);
  dstl::iota(m, 0.0F);
  dstl::shuffle(m, dstl::random_engine(1));
  dstl::matrix<float> copy = m;

  dstl::vector<float> by_thread(100);
  dstl::vector<float> by_block(100);
  dstl::launch(medians_by_thread, 1, 100, m, by_thread);
  dstl::launch(medians_by_block, 100, 256, copy, by_block);
  expect(by_thread == by_block && by_block[0] > 0, "both found the same medians");

  dstl::matrix<int> marks{{3, 9, 5}, {8, 2, 4}};
  dstl::launch(subtract_least, 2, 32, marks);
  exercise(marks == dstl::matrix<int>{{0, 6, 2}, {6, 0, 2}});
}
