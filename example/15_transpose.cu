// Three transposes, and how `example/run --explain` shows what each one wastes.
#include <dstl/algorithm/compare.hpp>
#include <dstl/launch.hpp>
#include <dstl/matrix.hpp>
#include <dstl/numeric.hpp>

#include "lesson.hpp"

constexpr int side = dstl::is_simulator ? 256 : 8192;
constexpr int tile = 32;

using source = dstl::view<const float, 2>;
using target = dstl::view<float, 2>;

__global__ void plain(source in, target out) {
  const unsigned row = blockIdx.y * tile + threadIdx.y;
  const unsigned column = blockIdx.x * tile + threadIdx.x;
  out(column, row) = in(row, column);
}

__global__ void tiled(source in, target out) {
  __shared__ float cells[tile][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  cells[y][x] = in(blockIdx.y * tile + y, blockIdx.x * tile + x);
  __syncthreads();
  out(blockIdx.x * tile + y, blockIdx.y * tile + x) = cells[x][y];
}

__global__ void padded(source in, target out) {
  __shared__ float cells[tile][tile + 1];  // Each row now starts one bank further on.
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  cells[y][x] = in(blockIdx.y * tile + y, blockIdx.x * tile + x);
  __syncthreads();
  out(blockIdx.x * tile + y, blockIdx.y * tile + x) = cells[x][y];
}

// Exercise: transpose with no bank conflict and no padding. Keep element (y, x) in cells[y][x ^ y].
__global__ void swizzled([[maybe_unused]] source in, [[maybe_unused]] target out) {
  YOUR_ANSWER(15);
}

/// Runs a kernel, and returns whether it transposed the matrix. On a GPU, it also prints the time.
bool transposes(const char* name, void (*kernel)(source, target)) {
  dstl::matrix<float> in(side, side);
  dstl::matrix<float> out(side, side);
  dstl::iota(in, 0);
  const auto run = [&] {
    dstl::launch(kernel, dim3(side / tile, side / tile), dim3(tile, tile), in, out);
  };
  if (dstl::is_simulator) {
    run();
  } else {
    std::cout << name << ": " << milliseconds(run) << " ms\n";
  }
  return dstl::equal(out, in.transposed());
}

void lesson() {
  expect(transposes("plain", plain), "the plain kernel transposes");
  expect(transposes("tiled", tiled), "so does the tiled one");
  expect(transposes("padded", padded), "so does the padded one");
  exercise(transposes("swizzled", swizzled));
}
