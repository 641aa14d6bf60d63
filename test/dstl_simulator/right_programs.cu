// Correct CUDA programs, which must compile unchanged, give their results, and draw no report.
#include <numeric>
#include <string>

#include <boost/test/unit_test.hpp>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>

#include "kernels.hpp"

namespace groups = cooperative_groups;
using ints = std::vector<int>;

namespace {

__global__ void pass_message(int* message, int* flag, int* out) {
  if (blockIdx.x == 1) {
    *message = 42;
    __threadfence();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    __threadfence();
    *out = *message;
  }
}

__global__ void add_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void raise_flag(int* flag) { *flag = 1; }
[[maybe_unused]] __global__ void publish(volatile int* flag) { *flag = 1; }
__global__ void write_bytes(unsigned char* bytes) { bytes[threadIdx.x] = threadIdx.x; }

__global__ void keep_greatest(float* greatest) {
  auto* bits = reinterpret_cast<int*>(greatest);
  for (int seen = *bits, expected = ~seen; seen != expected;) {
    expected = seen;
    const float wanted = fmaxf(__int_as_float(seen), static_cast<float>(threadIdx.x));
    seen = atomicCAS(bits, expected, __float_as_int(wanted));
  }
}

template <class T>
__global__ void store(T* out, T value) {
  *out = value;
}
__global__ void overloaded(int* out) { *out = 1; }
__global__ void overloaded(int* out, int value, int more = 10) { *out = value + more; }
__global__ void count_down(int* out, int steps) {
  while (steps > 0) atomicAdd(out, steps--);
}
#define LAUNCH_ONE(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

template <class T>
struct boxed;
template <class T>
int operator<<(boxed<T> box, int shift) {
  return box.value << shift;
}
template <class T>
struct boxed {
  T value;
  // clang-format off
  #ifdef DSTL_REWRITTEN  // clang's CUDA mode rejects this, and a braced launch.
  friend int operator<<<T>(boxed<T> box, int shift);
#endif
  // clang-format on
};

extern float __shared__ at_file_scope[];
__constant__ int weights[2];
__device__ int total = 5;
__managed__ int visible = 1;

template <class T, int Size>
__global__ void use_each_memory(T* out) {
  static __shared__ T first[Size], second[Size];
  extern __shared__ __align__(16) unsigned char raw[];
  first[threadIdx.x] = weights[0];
  second[threadIdx.x] = weights[1];
  at_file_scope[threadIdx.x] = 100;
  __syncthreads();
  const unsigned other = Size - 1 - threadIdx.x;
  out[threadIdx.x] = first[other] + second[other] + reinterpret_cast<float*>(raw)[other];
  atomicAdd(&total, 1);
  atomicAdd(&visible, 2);
}

__global__ void sum_by_tiles(int* sums) {
  const groups::thread_block block = groups::this_thread_block();
  const auto eight = groups::tiled_partition<8>(block);
  const int sum = groups::reduce(eight, static_cast<int>(block.thread_rank()), groups::plus<int>());
  block.sync();
  if (eight.thread_rank() == 0) sums[eight.meta_group_rank()] = sum;
}

__global__ void compute(float* out) {
  const half2 both = __hfma2(__floats2half2_rn(1, 2), __float2half2_rn(3), __float2half2_rn(0.5F));
  out[0] = __low2float(both) + __half2float(__high2half(both));
  out[1] = __fdividef(__expf(0), 4) + __saturatef(9) + static_cast<float>(__float2int_rd(-1.5F));
}

}  // namespace

BOOST_AUTO_TEST_CASE(barriers_order_a_block) {
  constexpr int n = 2 * tile;
  float* product = filled(n * n, 0.0F);
  multiply<lacks::nothing>
      <<<dim3(2, 2), dim3(tile, tile)>>>(filled(n * n, 1.0F), filled(n * n, 2.0F), product, n);
  BOOST_TEST(on_host(product, n * n) == std::vector<float>(std::size_t{n} * n, 2 * n));

  int* values = filled(64, 1);
  scan<lacks::nothing><<<1, 64, 64 * sizeof(int)>>>(values);
  ints expected(64);
  std::iota(expected.begin(), expected.end(), 1);
  BOOST_TEST(on_host(values, 64) == expected);

  warp_sum<lacks::nothing><<<1, 32>>>(filled(64, 3), values);
  BOOST_TEST(on_host(values, 1) == ints{192});
}

BOOST_AUTO_TEST_CASE(fences_and_atomics_order_blocks) {
  int* out = filled(1, 0);
  last_block_sums<lacks::nothing><<<20, 32>>>(filled(20, 0), filled(1, 0U), out);
  BOOST_TEST(on_host(out, 1) == ints{190});
  pass_message<<<2, 1>>>(filled(1, 0), filled(1, 0), out);
  BOOST_TEST(on_host(out, 1) == ints{42});
  add_under_lock<<<3, 40>>>(filled(1, 0), out);
  BOOST_TEST(on_host(out, 1) == ints{162});
}

BOOST_AUTO_TEST_CASE(common_idioms_are_not_races) {
  int* flag = filled(1, 0);
  raise_flag<<<3, 64>>>(flag);
  BOOST_TEST(on_host(flag, 1) == ints{1});
  auto* bytes = filled<unsigned char>(64, 0);
  write_bytes<<<1, 64>>>(bytes);
  BOOST_TEST(on_host(bytes, 64).back() == 63);
  float* greatest = filled(1, 0.0F);
  keep_greatest<<<2, 64>>>(greatest);
  BOOST_TEST(on_host(greatest, 1).front() == 63);
}

BOOST_AUTO_TEST_CASE(events_and_the_default_stream_order_streams) {
  int* values = filled(32, 0);
  int* pinned = nullptr;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t start = nullptr;
  cudaEvent_t added = nullptr;
  cudaMallocHost(&pinned, sizeof(int));
  cudaStreamCreate(&first);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreate(&start);
  cudaEventCreate(&added);

  cudaEventRecord(start);
  add_one<<<1, 32>>>(values);
  add_one<<<1, 32, 0, first>>>(values);
  cudaEventRecord(added, first);
  cudaStreamWaitEvent(second, added);
  add_one<<<1, 32, 0, second>>>(values);
  cudaMemcpyAsync(pinned, values, sizeof(int), cudaMemcpyDeviceToHost, second);
  BOOST_TEST(cudaStreamSynchronize(second) == cudaSuccess);
  BOOST_TEST(*pinned == 3);

  float milliseconds = -1;
  BOOST_TEST(cudaEventElapsedTime(&milliseconds, start, added) == cudaSuccess);
  BOOST_TEST(milliseconds >= 0);
  BOOST_TEST(cudaStreamQuery(second) == cudaSuccess);
  cudaEventDestroy(start);
  cudaEventDestroy(added);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  BOOST_TEST(cudaFreeHost(pinned) == cudaSuccess);
}

#ifdef DSTL_SIMULATOR_CHECKS
BOOST_AUTO_TEST_CASE(the_host_may_poll_a_mapped_flag) {
  volatile int* flag = nullptr;
  cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
  *flag = 0;
  publish<<<1, 1>>>(flag);
  while (*flag == 0) {
  }
  BOOST_TEST(*flag == 1);
}
#endif

BOOST_AUTO_TEST_CASE(a_launch_is_called_like_a_function) {
  int* out = filled(1, 0);
  const auto result = [=] { return on_host(out, 1).front(); };
  store<<<1, 1>>>(out, 3);
  BOOST_TEST(result() == 3);
  overloaded<<<1, (8 >> 3)>>>(out);
  BOOST_TEST(result() == 1);
  overloaded<<<1, 1>>>(out, short{2});
  BOOST_TEST(result() == 12);
  LAUNCH_ONE(store<int>, out, 4);
  BOOST_TEST(result() == 4);
  void (*const kernel)(int*, int) = count_down;
  kernel<<<1, 2>>>(out, 3);  // Each thread has its own copy of the parameters.
  BOOST_TEST(result() == 16);
  for (int i = 0; i < 2; ++i) add_one<<<1, 1>>>(out);
  BOOST_TEST(result() == 18);
#ifdef DSTL_REWRITTEN
  add_one<<<{1, 1}, {1, 1}>>>(out);
  BOOST_TEST(result() == 19);
#endif
}

BOOST_AUTO_TEST_CASE(only_real_launches_are_rewritten) {
  const int first_line = __builtin_LINE();
  // store<<<1, 1>>>(nullptr, 0); __shared__ int x;
  BOOST_TEST(std::string("k<<<1, 2>>>(x) __global__").size() == 25U);
  BOOST_TEST(std::string(R"x(" k<<<1, 2>>>(x) )" ')x").size() == 21U);
  BOOST_TEST((boxed<int>{1'000} << 1) == 2'000);
  // clang-format off
  store<<<1,
          1>>>
      (filled(1, 0),
       '"' + 0);
  // clang-format on
  BOOST_TEST(__builtin_LINE() - first_line == 11);
}

BOOST_AUTO_TEST_CASE(variables_are_in_each_kind_of_memory) {
  const ints given{1, 20};
  BOOST_TEST(cudaMemcpyToSymbol(weights, given.data(), sizeof weights) == cudaSuccess);
  double* out = filled(4, 0.0);
  use_each_memory<double, 4><<<1, 4, 4 * sizeof(float)>>>(out);
  BOOST_TEST(on_host(out, 4) == std::vector<double>(4, 121));
  int counted = 0;
  cudaMemcpyFromSymbol(&counted, total, sizeof counted);
  BOOST_TEST(counted == 9);
  BOOST_TEST(visible == 9);
}

BOOST_AUTO_TEST_CASE(pitched_and_managed_memory) {
  int* rows = nullptr;
  std::size_t pitch = 0;
  const ints given{1, 2, 3, 4};
  ints back(4);
  cudaMallocPitch(&rows, &pitch, 8, 2);
  cudaMemcpy2D(rows, pitch, given.data(), 8, 8, 2, cudaMemcpyHostToDevice);
  add_one<<<1, 2>>>(rows + pitch / sizeof(int));
  cudaMemcpy2D(back.data(), 8, rows, pitch, 8, 2, cudaMemcpyDeviceToHost);
  BOOST_TEST(back == (ints{1, 2, 4, 5}));

  cudaHostRegister(back.data(), sizeof(int), cudaHostRegisterMapped);
  add_one<<<1, 1>>>(back.data());
  cudaHostUnregister(back.data());
  BOOST_TEST(back.front() == 2);

  int* managed = nullptr;
  cudaMallocManaged(&managed, sizeof(int));
  *managed = 6;
  add_one<<<1, 1>>>(managed);
  cudaDeviceSynchronize();
  BOOST_TEST(*managed == 7);
  BOOST_TEST(cudaFree(managed) == cudaSuccess);
}

BOOST_AUTO_TEST_CASE(errors_and_properties) {
  void* memory = nullptr;
  BOOST_TEST(cudaMalloc(&memory, std::size_t{1} << 50U) == cudaErrorMemoryAllocation);
  BOOST_TEST(cudaGetErrorString(cudaGetLastError()) == "out of memory");
  BOOST_TEST(cudaGetLastError() == cudaSuccess);
  BOOST_TEST(cudaSetDevice(1) == cudaErrorInvalidDevice);
  cudaDeviceProp properties;
  int threads = 0;
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerBlock, 0);
  BOOST_TEST(properties.warpSize == 32);
  BOOST_TEST(threads == 1024);
  int blocks = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add_one, 256, 0);
  BOOST_TEST(blocks == 8);
}

BOOST_AUTO_TEST_CASE(cooperative_groups_halves_and_fast_math) {
  int* sums = filled(5, 0);
  sum_by_tiles<<<1, 40>>>(sums);
  BOOST_TEST(on_host(sums, 5) == (ints{28, 92, 156, 220, 284}));
  float* out = filled(2, 0.0F);
  compute<<<1, 1>>>(out);
  BOOST_TEST(on_host(out, 2) == (std::vector<float>{10, -0.75F}));
}
