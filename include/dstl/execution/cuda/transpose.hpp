// Copies between layouts whose fast axes differ, through tiles in shared memory.
#pragma once

#include <cstdlib>
#include <dstl/execution/cuda/elementwise.hpp>
#include <dstl/memory/rectangles.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

/// One side of a transposing copy. Axis `x` is fast in the source, and `y` in the target.
template <class T, std::size_t Rank>
struct tiled_side {
  T* origin;
  mapping<Rank> planes;  ///< Over the other axes.
  index x_stride;
  index y_stride;
};

struct tiling {
  index x_extent;
  index y_extent;
  int x_bits;
  divisor x_tiles;
  divisor y_tiles;
};

template <class T>
inline constexpr int tile_bits = sizeof(T) <= 4 ? 12 : 10;

template <class From, class To, std::size_t Rank>
__global__ void __launch_bounds__(block_threads)
    transpose_kernel(tiling shape, tiled_side<const From, Rank> from, tiled_side<To, Rank> to) {
  constexpr int area = 1 << tile_bits<To>;
  constexpr int rounds = area / block_threads;
  To* tile = shared_cells<To, area + area / warp_threads>();
  const int x_bits = shape.x_bits;
  const int y_bits = tile_bits<To> - x_bits;
  // One spare cell a row puts a column's cells in different banks.
  const auto padded = [&](int cell) { return cell + (cell >> ::max(x_bits, 5)); };

  const division along_y = shape.y_tiles.divide(blockIdx.x);
  const division along_x = shape.x_tiles.divide(along_y.quotient);
  const index x_first = along_x.remainder << x_bits;
  const index y_first = along_y.remainder << y_bits;
  const int width = static_cast<int>(smaller(shape.x_extent - x_first, area));
  const int height = static_cast<int>(smaller(shape.y_extent - y_first, area));
  const From* source = add_bytes(from.origin, from.planes.offset(along_x.quotient) + x_first * from.x_stride + y_first * from.y_stride);
  To* target = add_bytes(to.origin, to.planes.offset(along_x.quotient) + x_first * to.x_stride + y_first * to.y_stride);

  slot<From> elements[rounds];
  const auto for_each_cell = [&](int fast_bits, int fast_extent, int slow_extent, auto visit) {
#pragma unroll
    for (int round = 0; round < rounds; ++round) {
      const int cell = round * block_threads + static_cast<int>(threadIdx.x);
      const int fast = cell & ((1 << fast_bits) - 1);
      const int slow = cell >> fast_bits;
      if (fast < fast_extent && slow < slow_extent) visit(round, fast, slow);
    }
  };
  for_each_cell(x_bits, width, height, [&](int round, int x, int y) { elements[round] = *add_bytes(source, x * from.x_stride + y * from.y_stride); });
  for_each_cell(x_bits, width, height, [&](int round, int x, int y) { assign(tile[padded((y << x_bits) + x)], elements[round].value); });
  __syncthreads();
  for_each_cell(y_bits, height, width, [&](int /*round*/, int y, int x) {
    assign(*add_bytes(target, x * to.x_stride + y * to.y_stride), tile[padded((y << x_bits) + x)]);
  });
}

/// The strides of `it` as a whole range of these extents. False if it is not one.
template <std::size_t Rank, class I>
bool strides_as(const per_axis<Rank>& extents, [[maybe_unused]] const I& it, per_axis<Rank>& strides) {
  if constexpr (std::is_pointer_v<I>) {
    strides = row_major_strides(extents, size_of<value_of<I>>, extents[Rank - 1] * size_of<value_of<I>>);
    return true;
  } else if constexpr (I::rank == Rank) {
    strides = it.map().strides;
    return it.position() == 0 && it.map().sizes() == extents;
  } else {
    return false;
  }
}

template <std::size_t Rank>
std::size_t fast_axis(const per_axis<Rank>& extents, const per_axis<Rank>& strides) {
  std::size_t fast = Rank - 1;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    if (extents[axis] > 1 && (extents[fast] == 1 || std::abs(strides[axis]) < std::abs(strides[fast]))) fast = axis;
  }
  return fast;
}

/// Copies through tiles if that helps, and says whether it did.
template <std::size_t Rank, class In, class Out>
bool copy_transposing(gpu_executor gpu, index n, const per_axis<Rank>& extents, const In& in, const Out& out) {
  using from_type = value_of<In>;
  using to_type = value_of<Out>;
  per_axis<Rank> from;
  per_axis<Rank> to;
  if (n != product(extents) || !strides_as(extents, in, from) || !strides_as(extents, out, to)) return false;
  const std::size_t x = fast_axis(extents, from);
  const std::size_t y = fast_axis(extents, to);
  if (x == y || n == 0) return false;

  // A square tile, unless one side is too short to fill it.
  constexpr int bits = tile_bits<to_type>;
  int x_bits = bits / 2;
  while (x_bits > 1 && extents[x] <= index{1} << (x_bits - 1)) --x_bits;
  while (x_bits < bits - 1 && extents[y] <= index{1} << (bits - x_bits - 1) && extents[x] > index{1} << x_bits) ++x_bits;
  const tiling shape{extents[x], extents[y], x_bits, divisor(divide_up(extents[x], index{1} << x_bits)),
                     divisor(divide_up(extents[y], index{1} << (bits - x_bits)))};
  per_axis<Rank> planes = extents;
  planes[x] = planes[y] = 1;
  const index blocks = shape.x_tiles.value() * shape.y_tiles.value() * product(planes);
  if (blocks > largest_grid || blocks * (index{1} << bits) > 16 * n + (index{1} << bits)) return false;
  launch(transpose_kernel<from_type, to_type, Rank>, blocks, gpu.stream, shape,
         tiled_side<const from_type, Rank>{&*in, {planes, from}, from[x], from[y]},
         tiled_side<to_type, Rank>{&*out, {planes, to}, to[x], to[y]});
  return true;
}

template <class I>
concept may_be_transposed = has_layout<I, strided> && I::rank > 1;

/// Elements over 32 bytes fill memory transactions in any order.
template <addressable In, addressable Out>
  requires(may_be_transposed<In> || may_be_transposed<Out>) && (size_of<value_of<Out>> <= 32)
void copy_apart(gpu_executor gpu, index n, In in, Out out) {
  if constexpr (may_be_transposed<In>) {
    if (copy_transposing(gpu, n, in.map().sizes(), in, out)) return;
  } else {
    if (copy_transposing(gpu, n, out.map().sizes(), in, out)) return;
  }
  map(gpu, n, out, identity{}, read_only(in));
}

}  // namespace dstl::detail

#endif
