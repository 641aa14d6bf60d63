// Copies between layouts whose fastest axes differ, as in a transposition.
//
// Each block reads a tile along the source's fast axis into shared memory, and writes it out along
// the target's fast axis, so that both reads and writes are coalesced.
#pragma once

#include <cstdlib>

#include <dstl/memory/rectangles.hpp>
#include <dstl/primitive/map/gpu.hpp>

namespace dstl::detail {

/// The source or target of a transposing copy. `x` is the source's fast axis, and `y` the target's.
template <class T, std::size_t Rank>
struct tiled_side {
  T* origin;
  mapping<Rank> planes;  ///< The layout of all the other axes.
  index x_stride;
  index y_stride;
};

struct tile_grid {
  index x_extent;
  index y_extent;
  bool x_first;  ///< Whether consecutive blocks take tiles that are neighbours along `x`.
  divisor first_tiles;
  divisor second_tiles;
};

template <int XBits, class From, class To, std::size_t Rank>
__global__ void __launch_bounds__(block_threads)
    transpose_kernel(tile_grid shape, tiled_side<const From, Rank> from, tiled_side<To, Rank> to) {
  constexpr int area = 1 << map_tuning::tile_bits<To>;
  constexpr int rounds = area / block_threads;
  using kernel = this_kernel<std::index_sequence<XBits, Rank>, From, To>;
  To* tile = shared_array<To, area + area / warp_threads, kernel>();
  constexpr int y_bits = map_tuning::tile_bits<To> - XBits;
  // One spare cell in each row puts the cells of a column in different banks.
  const auto cell = [&](unsigned x, unsigned y) -> To& {
    return tile[(y << XBits) + x + (((y << XBits) + x) >> (XBits > 5 ? XBits : 5))];
  };

  const division first = shape.first_tiles.divide(blockIdx.x);
  const auto [plane, second] = shape.second_tiles.divide(first.quotient);
  const index x_first = (shape.x_first ? first.remainder : second) << XBits;
  const index y_first = (shape.x_first ? second : first.remainder) << y_bits;
  const auto width = static_cast<unsigned>(smaller(shape.x_extent - x_first, area));
  const auto height = static_cast<unsigned>(smaller(shape.y_extent - y_first, area));

  // Calls `visit(round, fast, slow, address)` for each of this thread's cells. Each round's cell is
  // at a constant offset from the thread's first cell.
  const auto for_each_cell = [&](int fast_bits, unsigned fast_extent, unsigned slow_extent,
                                 auto* corner, index fast_stride, index slow_stride, auto visit) {
    const unsigned fast_mask = (1U << fast_bits) - 1;
    const unsigned own_fast = threadIdx.x & fast_mask;
    const unsigned own_slow = threadIdx.x >> fast_bits;
    auto* own = add_bytes(corner, own_fast * fast_stride + own_slow * slow_stride);
    DSTL_UNROLL
    for (int round = 0; round < rounds; ++round) {
      const unsigned fast = round * block_threads & fast_mask;
      const unsigned slow = round * block_threads >> fast_bits;
      if (own_fast + fast < fast_extent && own_slow + slow < slow_extent) {
        visit(round, own_fast + fast, own_slow + slow,
              add_bytes(own, fast * fast_stride + slow * slow_stride));
      }
    }
  };
  const From* source = add_bytes(
      from.origin, from.planes.offset(plane) + x_first * from.x_stride + y_first * from.y_stride);
  To* target =
      add_bytes(to.origin, to.planes.offset(plane) + x_first * to.x_stride + y_first * to.y_stride);
  pack<From, rounds> elements;
  for_each_cell(XBits, width, height, source, from.x_stride, from.y_stride,
                [&](int round, unsigned /*x*/, unsigned /*y*/, const From* at) {
                  assign(elements[round], *at);
                });
  for_each_cell(XBits, width, height, source, 0, 0,
                [&](int round, unsigned x, unsigned y, const From* /*at*/) {
                  assign(cell(x, y), elements[round]);
                });
  __syncthreads();
  for_each_cell(y_bits, height, width, target, to.y_stride, to.x_stride,
                [&](int /*round*/, unsigned y, unsigned x, To* at) { assign(*at, cell(x, y)); });
}

/// Finds the strides of `it`, viewed as a complete array with these extents. Returns false if `it`
/// is not such an array.
template <std::size_t Rank, class I>
bool strides_as(const per_axis<Rank>& extents, [[maybe_unused]] const I& it,
                per_axis<Rank>& strides) {
  if constexpr (std::is_pointer_v<I>) {
    strides =
        row_major_strides(extents, size_of<value_of<I>>, extents[Rank - 1] * size_of<value_of<I>>);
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
    if (extents[axis] > 1 &&
        (extents[fast] == 1 || std::abs(strides[axis]) < std::abs(strides[fast])))
      fast = axis;
  }
  return fast;
}

/// Copies through tiles if that is faster, and returns whether it did.
template <std::size_t Rank, class In, class Out>
bool copy_transposing(gpu_executor gpu, index n, const per_axis<Rank>& extents, const In& in,
                      const Out& out) {
  using from_type = value_of<In>;
  using to_type = value_of<Out>;
  per_axis<Rank> from;
  per_axis<Rank> to;
  if (n != product(extents) || !strides_as(extents, in, from) || !strides_as(extents, out, to))
    return false;
  const std::size_t x = fast_axis(extents, from);
  const std::size_t y = fast_axis(extents, to);
  if (x == y || n == 0) return false;

  // The tile is square, unless one axis is too short to fill much of a square.
  constexpr int bits = map_tuning::tile_bits<to_type>;
  constexpr int narrow = 3;
  const int x_bits =
      extents[x] <= 2 << narrow ? narrow : (extents[y] <= 2 << narrow ? bits - narrow : bits / 2);
  const auto kernel = x_bits == narrow ? transpose_kernel<narrow, from_type, to_type, Rank>
                      : x_bits == bits / 2
                          ? transpose_kernel<bits / 2, from_type, to_type, Rank>
                          : transpose_kernel<bits - narrow, from_type, to_type, Rank>;
  const index x_tiles = divide_up(extents[x], index{1} << x_bits);
  const index y_tiles = divide_up(extents[y], index{1} << (bits - x_bits));
  // If rows are misaligned, neighbouring tiles share cache lines and should run at the same time.
  const bool x_first = to[x] % 64 == 0 && from[y] % 64 != 0;
  const tile_grid shape{extents[x], extents[y], x_first, divisor(x_first ? x_tiles : y_tiles),
                        divisor(x_first ? y_tiles : x_tiles)};
  per_axis<Rank> planes = extents;
  planes[x] = planes[y] = 1;
  const index blocks = x_tiles * y_tiles * product(planes);
  if (blocks > largest_grid || (blocks - 1) << bits > map_tuning::most_tile_waste * n) return false;
  launch_kernel(kernel, blocks, gpu.stream, shape,
                tiled_side<const from_type, Rank>{&*in, {planes, from}, from[x], from[y]},
                tiled_side<to_type, Rank>{&*out, {planes, to}, to[x], to[y]});
  return true;
}

template <class I>
concept may_be_transposed = has_layout<I, strided> && I::rank > 1;

/// Elements of over 32 bytes fill whole memory transactions in any order, so they need no tiles.
template <addressable In, addressable Out>
  requires(may_be_transposed<In> || may_be_transposed<Out>) && (size_of<value_of<Out>> <= 32)
void copy_elements(gpu_executor gpu, index n, In in, Out out) {
  if constexpr (may_be_transposed<In>) {
    if (copy_transposing(gpu, n, in.map().sizes(), in, out)) return;
  } else {
    if (copy_transposing(gpu, n, out.map().sizes(), in, out)) return;
  }
  map(gpu, n, out, identity{}, detail::read_only(in));
}

}  // namespace dstl::detail
