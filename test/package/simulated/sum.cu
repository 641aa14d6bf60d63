#include <cuda_runtime.h>

__global__ void count(int* total) { *total += 1; }

int count_threads() {
  int* total = nullptr;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  count<<<2, 32>>>(total);
  cudaDeviceSynchronize();
  return *total;
}
