// The kernels on which test/benchmark/simulator_time measures the cost of the simulator's checks.
#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <sys/resource.h>

#include <dstl/algorithm/sort.hpp>
#include <dstl/numeric.hpp>
#include <dstl/random.hpp>
#include <dstl/vector.hpp>

namespace {

constexpr int threads = 256;
constexpr int tile = 16;

__global__ void add(const float* a, const float* b, float* c) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = a[i] + b[i];
}

__global__ void sum_blocks(const float* in, float* out) {
  __shared__ float sums[threads];
  sums[threadIdx.x] = in[blockIdx.x * threads + threadIdx.x];
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(out, sums[0]);
}

__global__ void multiply_plain(const float* a, const float* b, float* c, unsigned n) {
  const unsigned row = blockIdx.y * tile + threadIdx.y;
  const unsigned column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (unsigned k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void multiply_tiled(const float* a, const float* b, float* c, unsigned n) {
  __shared__ float of_a[tile][tile];
  __shared__ float of_b[tile][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  float sum = 0;
  for (unsigned first = 0; first < n; first += tile) {
    of_a[y][x] = a[(blockIdx.y * tile + y) * n + first + x];
    of_b[y][x] = b[(first + y) * n + blockIdx.x * tile + x];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += of_a[y][k] * of_b[k][x];
    __syncthreads();
  }
  c[(blockIdx.y * tile + y) * n + blockIdx.x * tile + x] = sum;
}

__global__ void count_bins(const float* in, int* bins) {
  atomicAdd(&bins[static_cast<int>(in[blockIdx.x * threads + threadIdx.x] * 64)], 1);
}

}  // namespace

/// Prints the seconds that one kind of work takes, and the program's greatest memory in KiB.
int main(int /*argc*/, char** argv) try {
  constexpr int n = 1 << 22;
  constexpr int side = 384;
  dstl::vector<float> a(n);
  dstl::philox engine(1);
  dstl::generate_random(a, engine, dstl::uniform_real_distribution<float>());
  const dstl::vector<float> b = a;
  dstl::vector<float> c(n);
  dstl::vector<int> bins(64);
  const dim3 tiles(side / tile, side / tile);
  const dim3 square(tile, tile);
  const std::map<std::string, std::function<void()>> work{
      {"vector addition", [&] { add<<<n / threads, threads>>>(a.data(), b.data(), c.data()); }},
      {"sum with barriers", [&] { sum_blocks<<<n / threads, threads>>>(a.data(), c.data()); }},
      {"histogram with atomics",
       [&] { count_bins<<<n / threads, threads>>>(a.data(), bins.data()); }},
      {"plain matrix product",
       [&] { multiply_plain<<<tiles, square>>>(a.data(), b.data(), c.data(), side); }},
      {"tiled matrix product",
       [&] { multiply_tiled<<<tiles, square>>>(a.data(), b.data(), c.data(), side); }},
      {"dstl::inclusive_scan", [&] { dstl::inclusive_scan(a, c); }},
      {"dstl::sort", [&] { dstl::sort(a.begin(), a.begin() + n / 4); }}};

  const auto start = std::chrono::steady_clock::now();
  work.at(argv[1])();
  dstl::synchronize();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%f %ld\n", taken.count(), usage.ru_maxrss);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
