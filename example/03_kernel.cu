// A kernel on views, beside the same in raw CUDA.
#include <vector>

#include <dstl/vector.hpp>

#include "lesson.hpp"

__global__ void add_raw(const float* x, float* y, std::size_t n) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i];
}

std::vector<float> with_raw_cuda(const std::vector<float>& x, std::vector<float> y) {
  const std::size_t bytes = x.size() * sizeof(float);
  float* device_x = nullptr;
  float* device_y = nullptr;
  dstl::check(cudaMalloc(&device_x, bytes));
  dstl::check(cudaMalloc(&device_y, bytes));
  dstl::check(cudaMemcpy(device_x, x.data(), bytes, cudaMemcpyHostToDevice));
  dstl::check(cudaMemcpy(device_y, y.data(), bytes, cudaMemcpyHostToDevice));
  add_raw<<<4, 256>>>(device_x, device_y, x.size());
  dstl::check(cudaMemcpy(y.data(), device_y, bytes, cudaMemcpyDeviceToHost));
  dstl::check(cudaFree(device_x));
  dstl::check(cudaFree(device_y));
  return y;
}

__global__ void add(dstl::view<const float> x, dstl::view<float> y) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < y.size()) y[i] += x[i];
}

std::vector<float> with_dstl(const dstl::vector<float>& x, dstl::vector<float> y) {
  add<<<4, 256>>>(x, y);  // Containers convert to views.
  return dstl::to_host(y);
}

void lesson() {
  const std::vector<float> ones(1000, 1);
  const std::vector<float> twos(1000, 2);
  expect(with_raw_cuda(ones, twos) == std::vector<float>(1000, 3), "raw CUDA added them");
  expect(with_dstl(ones, twos) == std::vector<float>(1000, 3), "so did two lines of dstl");
}
