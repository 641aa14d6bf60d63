// Textbook kernels that mistakes.cu runs with a fault, and that right_programs.cu runs without.
#pragma once

#include <cstdint>
#include <vector>

#include <cuda_runtime.h>

/// Returns a copy of `values` in new device memory.
template <class T>
T* on_device(const std::vector<T>& values) {
  T* memory = nullptr;
  cudaMalloc(&memory, values.size() * sizeof(T));
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

template <class T>
T* filled(int n, T value) {
  return on_device(std::vector<T>(n, value));
}

template <class T>
std::vector<T> on_host(const T* memory, int n) {
  std::vector<T> values(n);
  cudaMemcpy(values.data(), memory, n * sizeof(T), cudaMemcpyDeviceToHost);
  return values;
}

enum class lacks : std::uint8_t { nothing, first_barrier, second_barrier, fence };

inline constexpr int tile = 8;

template <lacks Lacks>
__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float of_a[tile][tile];
  __shared__ float of_b[tile][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned row = blockIdx.y * tile + y;
  const unsigned column = blockIdx.x * tile + x;
  float sum = 0;
  for (int first = 0; first < n; first += tile) {
    of_a[y][x] = a[row * n + first + x];
    of_b[y][x] = b[(first + y) * n + column];
    if (Lacks != lacks::first_barrier) __syncthreads();
    for (int k = 0; k < tile; ++k) sum += of_a[y][k] * of_b[k][x];
    if (Lacks != lacks::second_barrier) __syncthreads();
  }
  c[row * n + column] = sum;
}

template <lacks Lacks>
__global__ void scan(int* values) {
  extern __shared__ int partial[];
  const unsigned i = threadIdx.x;
  partial[i] = values[i];
  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();
    const int earlier = i >= distance ? partial[i - distance] : 0;
    if (Lacks != lacks::second_barrier) __syncthreads();
    partial[i] += earlier;
  }
  values[i] = partial[i];
}

/// Adds up 64 values with one warp.
template <lacks Lacks>
__global__ void warp_sum(const int* in, int* out) {
  __shared__ volatile int sums[warpSize];
  const unsigned lane = threadIdx.x;
  sums[lane] = in[lane] + in[lane + warpSize];
  for (unsigned half = warpSize / 2; half > 0; half /= 2) {
    if (Lacks != lacks::first_barrier) __syncwarp();
    if (lane < half) sums[lane] = sums[lane] + sums[lane + half];
  }
  if (lane == 0) *out = sums[0];
}

/// Each block writes a number, and the last one to finish adds them up.
template <lacks Lacks>
__global__ void last_block_sums(int* parts, unsigned* finished, int* out) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = static_cast<int>(blockIdx.x);
    if (Lacks != lacks::fence) __threadfence();
    is_last = atomicInc(finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) atomicAdd(out, parts[threadIdx.x]);
  if (is_last && threadIdx.x == 0) *finished = 0;
}

static __global__ void add_one(int* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
