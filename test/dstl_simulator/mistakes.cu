// Makes the mistake that its argument names. CMakeLists.txt has the message that each must give.
#include <functional>
#include <map>
#include <string>

#include <dstl/algorithm/for_each.hpp>
#include <dstl/launch.hpp>
#include <dstl/vector.hpp>

#include "kernels.hpp"

namespace {

__global__ void sum_by_all(int* out) { *out += 1; }
__global__ void sum_by_blocks(int* out) {
  if (threadIdx.x == 0) *out += 2;
}
__global__ void count_in_shared(int* out) {
  __shared__ int bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;
  __syncthreads();
  bins[threadIdx.x % 4]++;
  __syncthreads();
  if (threadIdx.x < 4) out[threadIdx.x] = bins[threadIdx.x];
}
__global__ void write_own_number(unsigned* out) { *out = threadIdx.x; }
__global__ void mix_atomic_and_plain(int* out) {
  atomicAdd(out, 1);
  if (threadIdx.x == 40) out[1] = out[0];
}

/// The first threads see only reads, so the checks start to skip them.
__global__ void read_then_write(int* cell, int* out, unsigned block, unsigned thread) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = *cell;
  if (blockIdx.x == block && threadIdx.x == thread) *cell = 1;
}

__global__ void stencil(int* out) {
  __shared__ int cells[64];
  cells[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = cells[threadIdx.x] + cells[threadIdx.x + 1];
}
__global__ void clear_view(dstl::view<int> v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void read_before(int* values) { values[1] = values[static_cast<int>(threadIdx.x) - 1]; }
__global__ void load_four(const float* in, float4* out) {
  *out = *reinterpret_cast<const float4*>(in);
}
__global__ void hoard(float* out) {
  __shared__ float huge[100'000];
  huge[threadIdx.x] = 1;
  __syncthreads();
  *out = huge[0];
}
__global__ void count_from_junk(int* out) {
  __shared__ int count;
  atomicAdd(&count, 1);
  __syncthreads();
  *out = count;
}
__global__ void split_barrier() {
  if (threadIdx.x < 16) {
    __syncthreads();
  } else {
    __syncthreads();
  }
}
__global__ void shuffle_past_mask(int* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_down_sync(0xffff, 7, 8);
}

__constant__ int limit;
__device__ int counter;
int host_counter;
__device__ int table[64];
__managed__ int result;
__global__ void overrun_table() { table[threadIdx.x] = 1; }
__global__ void write_result() { result = 1; }
__global__ void clear_then_add(int* out) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *out = 0;
  __syncthreads();
  atomicAdd(out, 1);
}
__global__ void divide(int* out) { *out = 5 / *out; }
__global__ void write_constant() { limit = 1; }
__global__ void write_hosts_variable() { ++host_counter; }

struct scaler {
  int factor = 2;
  void scale(dstl::vector<int>& v) const {
    dstl::for_each(v, [this] DSTL_FN(int& x) { x *= factor; });
  }
};

template <lacks Lacks>
void run_multiply() {
  constexpr int n = 2 * tile;
  multiply<Lacks><<<dim3(2, 2), dim3(tile, tile)>>>(filled(n * n, 1.0F), filled(n * n, 1.0F),
                                                    filled(n * n, 0.0F), n);
}

int* ints(int n) { return filled(n, 0); }

int* unwritten_ints(int n) {
  int* memory = nullptr;
  cudaMalloc(&memory, n * sizeof(int));
  return memory;
}

void race_between_streams() {
  int* values = ints(32);
  for (int i = 0; i < 2; ++i) {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    add_one<<<1, 32, 0, stream>>>(values);
  }
}

void read_without_waiting() {
  int* values = nullptr;
  cudaMallocManaged(&values, sizeof(int));
  *values = 0;
  add_one<<<1, 1>>>(values);
  std::printf("%d\n", *values);
}

void use_after_free() {
  int* values = ints(32);
  cudaFree(values);
  add_one<<<1, 32>>>(values);
}

void use_hosts_vector() {
  std::vector<int> values(32);
  add_one<<<1, 32>>>(values.data());
  cudaDeviceSynchronize();
}

void overrun_view() {
  dstl::vector<int> v(1000);
  dstl::launch(clear_view, 4, 256, v);
}

void capture_this() {
  dstl::vector<int> v(10);
  scaler{}.scale(v);
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  int on_stack = 0;
  // clang-format off
  const std::map<std::string, std::function<void()>> mistakes{
      {"sum_by_all", [] { sum_by_all<<<2, 64>>>(ints(1)); }},
      {"sum_by_blocks", [] { sum_by_blocks<<<2, 64>>>(ints(1)); }},
      {"count_in_shared", [] { count_in_shared<<<1, 64>>>(ints(4)); }},
      {"different_writes", [] { write_own_number<<<1, 64>>>(filled(1, 0U)); }},
      {"atomic_and_plain", [] { mix_atomic_and_plain<<<1, 64>>>(ints(2)); }},
      {"no_first_barrier", run_multiply<lacks::first_barrier>},
      {"no_second_barrier", run_multiply<lacks::second_barrier>},
      {"scan_in_place", [] { scan<lacks::second_barrier><<<1, 64, 64 * sizeof(int)>>>(ints(64)); }},
      {"volatile_warp", [] { warp_sum<lacks::first_barrier><<<1, 32>>>(ints(64), ints(1)); }},
      {"no_fence", [] { last_block_sums<lacks::fence><<<4, 32>>>(ints(4), filled(1, 0U), ints(1)); }},
      {"two_streams", race_between_streams},
      {"no_wait", read_without_waiting},
      {"stencil", [] { stencil<<<1, 64>>>(ints(64)); }},
      {"past_pointer", [] { add_one<<<4, 256>>>(ints(1000)); }},
      {"past_view", overrun_view},
      {"before_pointer", [] { read_before<<<1, 1>>>(ints(2)); }},
      {"shared_in_elements", [] { scan<lacks::nothing><<<1, 64, 64>>>(ints(64)); }},
      {"shared_forgotten", [] { scan<lacks::nothing><<<1, 64>>>(ints(64)); }},
      {"freed", use_after_free},
      {"null", [] { add_one<<<1, 1>>>(nullptr); }},
      {"unwritten", [] { add_one<<<1, 32>>>(unwritten_ints(32)); }},
      {"unwritten_shared", [] { count_from_junk<<<1, 32>>>(ints(1)); }},
      {"hosts_vector", use_hosts_vector},
      {"hosts_variable", [] { write_hosts_variable<<<host_counter + 1, 1>>>(); }},
      {"this", capture_this},
      {"device_pointer", [] { std::printf("%d\n", ints(4)[2]); }},
      {"device_variable", [] { std::printf("%d\n", counter++); }},
      {"past_variable", [] { overrun_table<<<1, 65>>>(); }},
      {"managed_variable", [] { write_result<<<1, 1>>>(); std::printf("%d\n", result); }},
      {"clear_then_add", [] { clear_then_add<<<4, 32>>>(ints(1)); }},
      {"division", [] { divide<<<1, 1>>>(ints(1)); }},
      {"free", [] { std::free(ints(1)); }},
      {"memcpy", [] { int to[16]; std::memcpy(to, ints(16), sizeof to); std::printf("%d\n", to[host_counter % 16]); }},
      {"constant", [] { write_constant<<<1, 1>>>(); }},
      {"misaligned", [] { load_four<<<1, 1>>>(filled(8, 0.0F) + 1, filled(1, float4{})); }},
      {"half_aligned", [] { load_four<<<1, 1>>>(filled(8, 0.0F) + 2, filled(1, float4{})); }},
      {"write_after_many_reads", [] { read_then_write<<<3, 96>>>(ints(1), ints(288), 2, 95); }},
      {"write_after_own_block", [] { read_then_write<<<1, 96>>>(ints(1), ints(96), 0, 95); }},
      {"huge_shared", [] { hoard<<<1, 32>>>(filled(1, 0.0F)); }},
      {"huge_dynamic", [] { scan<lacks::nothing><<<1, 32, 100'000>>>(ints(32)); }},
      {"huge_block", [] { add_one<<<1, 2048>>>(ints(2048)); }},
      {"split_barrier", [] { split_barrier<<<1, 32>>>(); }},
      {"shuffle", [] { shuffle_past_mask<<<1, 32>>>(ints(16)); }},
      {"copy_direction", [&] { cudaMemcpy(ints(1), &on_stack, 4, cudaMemcpyDeviceToHost); }},
      {"copy_too_long", [] { cudaMemcpy(ints(1), ints(2), 8, cudaMemcpyDeviceToDevice); }},
      {"double_free", [] { int* once = ints(1); cudaFree(once); cudaFree(once); }},
      {"no_chevrons", [] { std::invoke(add_one, ints(1)); cudaDeviceSynchronize(); }}};
  // clang-format on
  mistakes.at(argv[1])();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
