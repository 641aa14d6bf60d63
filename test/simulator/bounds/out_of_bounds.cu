// Makes the mistake that its argument names, in a kernel.
#include <string_view>

#include <dstl/launch.hpp>
#include <dstl/vector.hpp>

constexpr int length = 40;

[[gnu::noinline]] __device__ void write_at(int* array, unsigned i) { array[i] = 1; }

__global__ void overrun(char memory, int* global) {
  __shared__ int shared[length];
  int local[length];
  __syncthreads();
  int* array = memory == 's'   ? shared
               : memory == 'd' ? dstl::dynamic_shared<int>()
               : memory == 'l' ? local
                               : global;
  write_at(array, threadIdx.x);
}

int main(int /*argc*/, char** argv) {
  const char memory = argv[1][0];
  const dstl::shared_bytes room{length * sizeof(int)};
  if (memory == 'f') {
    int* const freed = dstl::vector<int>(length).data();
    dstl::launch(overrun, 1, length, room, memory, freed);
  } else {
    dstl::vector<int> v(length);
    dstl::launch(overrun, 1, length + 1, room, memory, v.data());
  }
}
