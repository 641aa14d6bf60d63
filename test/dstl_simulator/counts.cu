// Kernels whose memory requests are known. counts.txt has what Nsight Compute counts for them on an
// H100, and check_counts.py compares that with the simulator's table.
#include <cuda_runtime.h>

constexpr int side = 256;
constexpr int tile = 32;

__global__ void transpose_plain(const float* in, float* out) {
  const unsigned x = blockIdx.x * tile + threadIdx.x;
  const unsigned y = blockIdx.y * tile + threadIdx.y;
  out[x * side + y] = in[y * side + x];  // </td><script>alert("&amp;")</script>
}

template <int Padding>
__device__ void transpose_tile(const float* in, float* out) {
  __shared__ float cells[tile][tile + Padding];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  cells[y][x] = in[(blockIdx.y * tile + y) * side + blockIdx.x * tile + x];
  __syncthreads();
  out[(blockIdx.x * tile + y) * side + blockIdx.y * tile + x] = cells[x][y];
}
__global__ void transpose_tiled(const float* in, float* out) { transpose_tile<0>(in, out); }
__global__ void transpose_padded(const float* in, float* out) { transpose_tile<1>(in, out); }

__global__ void copy_offset(const float* in, float* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i + 1];
}

__global__ void copy_bytes(const unsigned char* in, unsigned char* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[std::size_t{3} * i];
}

/// Reads elements `stride` apart from global memory, and passes them through shared memory, where
/// each group of `sharing` lanes reads the same one.
template <class T>
__device__ void pass_through_shared(const T* in, T* out, unsigned stride, unsigned sharing) {
  __shared__ T cells[1024];
  const unsigned own = threadIdx.x * stride;
  cells[own] = in[own];
  __syncthreads();
  const unsigned other = (blockDim.x - 1 - threadIdx.x) / sharing * stride;
  out[threadIdx.x] = cells[other];
}
#define PASS_THROUGH_SHARED(name, T)                                             \
  __global__ void name(const T* in, T* out, unsigned stride, unsigned sharing) { \
    pass_through_shared(in, out, stride, sharing);                               \
  }
PASS_THROUGH_SHARED(doubles, double)
PASS_THROUGH_SHARED(doubles_strided, double)
PASS_THROUGH_SHARED(doubles_broadcast, double)
PASS_THROUGH_SHARED(fours, float4)
PASS_THROUGH_SHARED(fours_strided, float4)
PASS_THROUGH_SHARED(fours_in_pairs, float4)
PASS_THROUGH_SHARED(fours_broadcast, float4)
PASS_THROUGH_SHARED(threes, float3)

__global__ void branches(const float* in, float* out, int* marks) {
  const unsigned i = threadIdx.x;
  if (i % 3 == 0) {
    out[i] = in[std::size_t{2} * i];
  } else if (i % 32 < 8) {
    marks[std::size_t{8} * i] = 1;
  }
  out[side + i] = 2;
}

__global__ void uneven_loop(const float* in, float* out) {
  float sum = 0;
#pragma unroll 1
  for (unsigned k = 0; k < threadIdx.x % 7; ++k) sum += in[k * side + threadIdx.x];
  out[threadIdx.x] = sum;
}

__global__ void reduce_interleaved(const float* in, float* out) {
  __shared__ float sums[side];
  sums[threadIdx.x] = in[threadIdx.x];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const unsigned i = 2 * step * threadIdx.x;
    if (i < blockDim.x) sums[i] += sums[i + step];
  }
  if (threadIdx.x == 0) *out = sums[0];
}

/// nvcc unrolls the inner loop, and joins its adjacent loads into wider ones.
__global__ void unrolled_row(const float* in, float* out) {
  __shared__ float cells[side];
  cells[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += cells[threadIdx.x / 32 * 16 + k];
  out[threadIdx.x] = sum;
}

template <class T>
T* zeros() {
  constexpr std::size_t bytes = sizeof(float) * side * side;
  T* memory = nullptr;
  cudaMalloc(&memory, bytes);
  cudaMemset(memory, 0, bytes);
  return memory;
}

int main() {
  const float* in = zeros<float>();
  auto* out = zeros<float>();
  const dim3 tiles(side / tile, side / tile);
  transpose_plain<<<tiles, dim3(tile, tile)>>>(in, out);
  transpose_tiled<<<tiles, dim3(tile, tile)>>>(in, out);
  transpose_padded<<<tiles, dim3(tile, tile)>>>(in, out);
  copy_offset<<<4, side>>>(in, out);
  copy_bytes<<<4, side>>>(zeros<unsigned char>(), zeros<unsigned char>());
  doubles<<<1, side>>>(zeros<double>(), zeros<double>(), 1, 1);
  doubles_strided<<<1, side>>>(zeros<double>(), zeros<double>(), 4, 1);
  doubles_broadcast<<<1, side>>>(zeros<double>(), zeros<double>(), 1, 32);
  fours<<<1, side>>>(zeros<float4>(), zeros<float4>(), 1, 1);
  fours_strided<<<1, side>>>(zeros<float4>(), zeros<float4>(), 2, 1);
  fours_in_pairs<<<1, side>>>(zeros<float4>(), zeros<float4>(), 1, 2);
  fours_broadcast<<<1, side>>>(zeros<float4>(), zeros<float4>(), 1, 32);
  threes<<<1, side>>>(zeros<float3>(), zeros<float3>(), 1, 1);
  branches<<<1, side>>>(in, out, zeros<int>());
  uneven_loop<<<1, side>>>(in, out);
  reduce_interleaved<<<1, side>>>(in, out);
  unrolled_row<<<1, side>>>(in, out);
  return cudaDeviceSynchronize();
}
