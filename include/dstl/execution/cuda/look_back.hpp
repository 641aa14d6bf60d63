// How the blocks of a one-pass scan learn the total of the tiles before theirs: Merrill and
// Garland's decoupled look-back. It relies, as CUB's does, on blocks starting in the order of their
// numbers.
#pragma once

#include <cstdint>

#include <dstl/execution/cuda/team.hpp>
#include <dstl/execution/executor.hpp>

#ifdef DSTL_HAS_KERNELS

namespace dstl::detail {

// A block waits while it looks back, so its tile must be large for the memory to stay busy.
inline constexpr int scan_threads = 384;
inline constexpr int scan_blocks_per_multiprocessor = 2;
/// The registers that a thread fills with elements.
inline constexpr int scan_words = 48;

/// `op` over the values of lanes 0 to this one, in order. The whole warp must call.
template <class T, class Op>
__device__ T scan_lanes(const T& value, Op& op, int lanes = warp_threads) {
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
  slot<T> total = value;
#pragma unroll
  for (int distance = 1; distance < lanes; distance *= 2) {
    const T earlier = shuffle(total.value, lane - distance);
    if (lane >= distance) total = op(earlier, total.value);
  }
  return total.value;
}

/// The `value` of the lane before. Lane 0 gets `carried`, and keeps the last lane's there for the
/// next row. The whole warp must call.
template <class T>
__device__ T shift_lanes(const T& value, slot<T>& carried) {
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
  const slot<T> rotated = shuffle(value, (lane + warp_threads - 1) % warp_threads);
  if (lane > 0) carried = rotated;
  const T earlier = carried.value;
  carried = rotated;
  return earlier;
}

/// Where each tile posts its own total, and later the total through it. Each word of a value is
/// stored with a tag that says which, so a value of any size needs no fence.
template <class T>
struct tile_board {
  enum tag : std::uint32_t { blank, own, through };  // NOLINT(performance-enum-size)
  static constexpr index bytes_per_tile = words_of<T>::count * size_of<std::uint64_t>;
  std::uint64_t* cells;
  /// Whether a tile may overwrite what earlier tiles read before they posted.
  bool orders_memory = false;

  __device__ void fence() const {
    if (orders_memory) asm volatile("fence.acq_rel.gpu;" ::: "memory");
  }

  __device__ void post(index tile, tag kind, const T& value) const {
    const words_of<T> bits(value);
#pragma unroll
    for (int i = 0; i < bits.count; ++i) cell(tile, i) = std::uint64_t{kind} << 32U | bits.words[i];
  }

  /// Waits for a tile's post, and leaves its cells blank.
  __device__ T take(index tile) const {
    slot<T> value;
    wait_for(tile, value);
#pragma unroll
    for (int i = 0; i < words_of<T>::count; ++i) cell(tile, i) = blank;
    return value.value;
  }

  /// The total of all tiles before this block's, which is not the first. A whole warp must call.
  template <class Op>
  __device__ T total_before(Op& op) const {
    const int lane = static_cast<int>(threadIdx.x) % warp_threads;
    slot<T> total;
    for (index end = blockIdx.x;; end -= warp_threads) {
      slot<T> seen;
      const tag kind = wait_for(larger(end - warp_threads + lane, 0), seen);
      const unsigned complete = __ballot_sync(~0U, kind == through);
      const int first = complete == 0 ? 0 : warp_threads - 1 - __clz(static_cast<int>(complete));
#pragma unroll
      for (int distance = 1; distance < warp_threads; distance *= 2) {
        const T earlier = shuffle(seen.value, lane - distance);
        if (lane - distance >= first) seen = op(earlier, seen.value);
      }
      const T window = shuffle(seen.value, warp_threads - 1);
      total = end == blockIdx.x ? window : op(window, total.value);
      if (complete != 0) return total.value;
    }
  }

 private:
  [[nodiscard]] __device__ volatile std::uint64_t& cell(index tile, int word) const {
    return cells[tile * words_of<T>::count + word];
  }

  __device__ tag wait_for(index tile, slot<T>& value) const {
    for (;;) {
      words_of<T> bits;
      std::uint32_t tags = 0;
#pragma unroll
      for (int i = 0; i < bits.count; ++i) {
        const std::uint64_t posted = cell(tile, i);
        bits.words[i] = static_cast<unsigned>(posted);
        tags |= 1U << (posted >> 32U);
      }
      value = bits.value();
      if (tags == 1U << own) return own;
      if (tags == 1U << through) return through;
    }
  }
};

/// The cells of a `tile_board`. One tile needs none.
template <class T>
auto blank_board(gpu_executor gpu, index tiles) {
  const index cells = tiles > 1 ? tiles * words_of<T>::count : 0;
  auto board = scratch<std::uint64_t>(gpu, cells);
  if (cells > 0) set_bytes(board.data(), 0, cells * size_of<std::uint64_t>, gpu.stream);
  return board;
}

/// The thread that learns the total of the whole grid.
__device__ inline bool is_last_of_grid() {
  return blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1;
}

/// Given each warp's own total, gives the total of `initial` and all earlier warps in the grid.
template <int Threads, class T, class Op>
__device__ maybe<T> total_before_warp(const T& warp_total, const maybe<T>& initial, Op& op,
                                      const tile_board<T>& board) {
  constexpr int warps = Threads / warp_threads;
  T* before = shared_cells<T, warps>();
  const int warp = static_cast<int>(threadIdx.x) / warp_threads;
  const int lane = static_cast<int>(threadIdx.x) % warp_threads;
  const bool follows = blockIdx.x > 0 || initial.present;
  if (lane == 0) assign(before[warp], warp_total);
  __syncthreads();
  if (warp == 0) {
    slot<T> through = scan_lanes(before[lane % warps], op, warps);
    slot<T> earlier = initial.held;
    if (blockIdx.x > 0) {
      board.fence();
      if (lane == warps - 1) board.post(blockIdx.x, board.own, through.value);
      earlier = board.total_before(op);
    }
    board.fence();
    if (follows) through = op(earlier.value, through.value);
    if (lane == warps - 1 && gridDim.x > 1) board.post(blockIdx.x, board.through, through.value);
    __syncwarp();
    if (lane < warps)
      assign(before[(lane + 1) % warps], lane == warps - 1 ? earlier.value : through.value);
  }
  __syncthreads();
  return {before[warp], follows || warp > 0};
}

}  // namespace dstl::detail

#endif
