// A kernel for cuda-gdb to stop in. Each `gdb:` comment is as in printed.cu.
#include <dstl/launch.hpp>
#include <dstl/matrix.hpp>

__device__ void stop_here() {}

__global__ void hold_views(dstl::view<int, 2> cells) {
  const auto column = cells.get_column(1);
  // gdb: cells => dstl::view of 2x2 = {[0,0] = 1, [0,1] = 2, [1,0] = 3, [1,1] = 4}
  // gdb: column => dstl::view of 2 = {2, 4}
  [](const auto& /*printed*/) { stop_here(); }(column);
}

int main() {  // NOLINT(bugprone-exception-escape): gdb reports it.
  dstl::matrix<int> m{{1, 2}, {3, 4}};
  dstl::launch(hold_views, 1, 1, m);
}
