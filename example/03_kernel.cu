// A kernel that takes views, and the same kernel in plain CUDA.
#include <vector>

#include <dstl/launch.hpp>
#include <dstl/vector.hpp>

#include "lesson.hpp"

__global__ void add(dstl::view<const float> x, dstl::view<float> y) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < y.size()) y[i] += x[i];
}

std::vector<float> with_dstl(const dstl::vector<float>& x, dstl::vector<float> y) {
  //! [launch]
  dstl::launch(add, 4, 256, x, y);  // 4 blocks of 256 threads. Containers convert to views.
  //! [launch]
  return dstl::to_host(y);
}

#ifdef __CUDACC__  // Only a CUDA compiler knows <<<>>> and the runtime's functions.
std::vector<float> with_chevrons(const dstl::vector<float>& x, dstl::vector<float> y) {
  add<<<4, 256>>>(x, y);  // The same launch, but it neither waits nor reports errors.
  return dstl::to_host(y);
}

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
#endif

// Exercise: write i * i to each v[i]. There are more threads than elements.
__global__ void write_squares([[maybe_unused]] dstl::view<int> v) { YOUR_ANSWER(3); }

void lesson() {
  const std::vector<float> ones(1000, 1);
  const std::vector<float> twos(1000, 2);
  const std::vector<float> threes(1000, 3);
  expect(with_dstl(ones, twos) == threes, "two lines of dstl added them");
#ifdef __CUDACC__
  expect(with_chevrons(ones, twos) == threes, "so did CUDA's own launch");
  expect(with_raw_cuda(ones, twos) == threes, "so did twelve lines of raw CUDA");
#endif

  dstl::vector<int> squares(10);
  dstl::launch(write_squares, 3, 4, squares);
  exercise(squares == dstl::vector<int>{0, 1, 4, 9, 16, 25, 36, 49, 64, 81});
}
