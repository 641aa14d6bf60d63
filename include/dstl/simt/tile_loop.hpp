// Gives the tiles of a range to the blocks of a grid.
//
// If the host knows the length of the range, it launches one block for each tile. Otherwise it
// launches only enough blocks to fill the GPU, and each block takes one tile after another. The
// cost then follows the length, however large it might have been.
#pragma once

#include <dstl/simt/intrinsics.hpp>
#include <dstl/simt/launch.hpp>
#include <dstl/utility/device_size.hpp>

namespace dstl::detail {

/// A tile's number, and the number of tiles in its range.
struct tile_place {
  unsigned number;
  unsigned count;
};

/// Returns the number of blocks to launch for at most `tiles` tiles of a range of length `n`.
inline index blocks_for(index /*n*/, index tiles, int /*per_multiprocessor*/) { return tiles; }
inline index blocks_for(device_size n, index tiles, int per_multiprocessor) {
  return larger(1, smaller(tiles, n.address == nullptr
                                      ? largest_grid
                                      : current_card().multiprocessors * per_multiprocessor));
}

/// Calls `body(place)` for each of the block's tiles. `Given` is the type of the kernel's parameter
/// that has the length. All threads of the block must call this function.
///
/// If tiles wait for earlier ones, pass a zeroed counter as `tickets`. Blocks then draw their tiles
/// from it in order, so that no tile waits for one whose block has not started.
template <class Given, class Body>
__device__ void for_each_tile([[maybe_unused]] index tiles, Body body,
                              [[maybe_unused]] unsigned* tickets = nullptr) {
  if constexpr (!unsettled<Given>) {
    body(tile_place{blockIdx.x, gridDim.x});
  } else {
    const auto count = static_cast<unsigned>(tiles);
    for (unsigned number = blockIdx.x;; number += gridDim.x) {
      if (tickets != nullptr && count > gridDim.x) {
        unsigned& drawn = *shared_array<unsigned, 1, Body>();
        if (threadIdx.x == 0) drawn = atomicAdd(tickets, 1);
        __syncthreads();
        number = drawn;
      }
      if (number >= count) return;
      body(tile_place{number, count});
      __syncthreads();
    }
  }
}

}  // namespace dstl::detail
