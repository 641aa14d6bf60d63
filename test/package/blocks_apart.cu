// Blocks that overlap in time keep their own `__shared__` data. `check` links this in several ways.
#include <cstdio>

#include <dstl/atomic.hpp>
#include <dstl/launch.hpp>
#include <dstl/vector.hpp>

__global__ void own_numbers(dstl::view<int> flag, dstl::view<unsigned> out) {
  __shared__ unsigned own;
  own = blockIdx.x;
  __syncthreads();
  for (int turn = 0; turn < 100; ++turn) {  // Polling lets other blocks in.
    atomicAdd(&flag[0], 0);
    __nanosleep(1);
  }
  __syncthreads();
  out[blockIdx.x] = own;
}

int main() try {
  dstl::vector<int> flag(1);
  dstl::vector<unsigned> out(4);
  dstl::launch(own_numbers, 4, 8, flag, out);
  return out == dstl::vector<unsigned>{0, 1, 2, 3} ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
