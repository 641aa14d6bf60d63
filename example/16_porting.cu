// Ports a plain CUDA program to dstl in three steps. The program divides samples by their length.
#include <cmath>
#include <vector>

#include <dstl/algorithm.hpp>
#include <dstl/launch.hpp>
#include <dstl/numeric.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

using samples = std::vector<float>;
constexpr int threads = 256;

namespace plain_cuda {

__global__ void add_squares(const float* x, int n, float* total) {
  __shared__ float sums[threads];
  const int i = blockIdx.x * threads + threadIdx.x;
  sums[threadIdx.x] = i < n ? x[i] * x[i] : 0;
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, sums[0]);
}

__global__ void divide(float* x, int n, const float* total) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) x[i] /= sqrtf(*total);
}

samples normalised(samples values) {
  const int n = static_cast<int>(values.size());
  const int blocks = (n + threads - 1) / threads;
  float* x = nullptr;
  float* total = nullptr;
  dstl::check(cudaMalloc(&x, n * sizeof(float)));
  dstl::check(cudaMalloc(&total, sizeof(float)));
  dstl::check(cudaMemcpy(x, values.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  dstl::check(cudaMemset(total, 0, sizeof(float)));
  add_squares<<<blocks, threads>>>(x, n, total);
  divide<<<blocks, threads>>>(x, n, total);
  dstl::check(cudaMemcpy(values.data(), x, n * sizeof(float), cudaMemcpyDeviceToHost));
  dstl::check(cudaFree(x));
  dstl::check(cudaFree(total));
  return values;
}

}  // namespace plain_cuda

// Step 1: containers replace the allocations and the copies. The kernels stay as they are.
samples with_containers(const samples& values) {
  const int n = static_cast<int>(values.size());
  const int blocks = (n + threads - 1) / threads;
  dstl::vector<float> x = values;
  dstl::vector<float> total(1);
  plain_cuda::add_squares<<<blocks, threads>>>(x.data(), n, total.data());
  plain_cuda::divide<<<blocks, threads>>>(x.data(), n, total.data());
  return dstl::to_host(x);
}

// Step 2: an algorithm replaces the harder kernel, and the other takes a view.
__global__ void divide(dstl::view<float> x, float length) {
  const std::size_t i = blockIdx.x * threads + threadIdx.x;
  if (i < x.size()) x[i] /= length;
}

samples with_a_view(const samples& values) {
  dstl::vector<float> x = values;
  const float length = std::sqrt(dstl::inner_product(x, x, 0.0F));
  dstl::launch(divide, (x.size() + threads - 1) / threads, threads, x, length);
  return dstl::to_host(x);
}

// Step 3: a lambda replaces the last kernel.
samples with_algorithms(const samples& values) {
  dstl::vector<float> x = values;
  const float length = std::sqrt(dstl::inner_product(x, x, 0.0F));
  dstl::transform(x, x, [=] DSTL_FN(float each) { return each / length; });
  return dstl::to_host(x);
}

// Exercise: replace this kernel with one call of an algorithm.
__global__ void count_negative(const float* x, int n, int* count) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n && x[i] < 0) atomicAdd(count, 1);
}

void lesson() {
  const samples values(1024, -3);
  const samples expected(1024, -1.0F / 32);
  expect(plain_cuda::normalised(values) == expected, "the plain CUDA program is right");
  expect(with_containers(values) == expected, "so is the one with containers");
  expect(with_a_view(values) == expected, "so is the one with a view");
  expect(with_algorithms(values) == expected, "so is the one with no kernel");

  const dstl::vector<float> x{1, -2, 3, -4, -5};
  dstl::vector<int> by_kernel(1);
  count_negative<<<1, threads>>>(x.data(), 5, by_kernel.data());
  std::ptrdiff_t negatives = 0;
  YOUR_ANSWER(16);
  exercise(negatives == by_kernel[0]);
}
