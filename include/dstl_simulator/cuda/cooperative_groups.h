// The simulator's version of cooperative groups: blocks, tiles of up to 32 threads, and coalesced
// groups, with their reductions and scans. A grid has ranks, but cannot synchronise.
#pragma once

#include <array>

#include <cuda_runtime.h>

namespace cooperative_groups {
namespace detail {

/// Where the user called a function. The simulator uses it to tell one barrier from another.
struct call_site : dstl::detail::simulator::call_site {
  call_site(const char* in = __builtin_FILE(), int at = __builtin_LINE())
      : dstl::detail::simulator::call_site{in, at} {}
};

inline unsigned rank_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
inline unsigned lane() { return rank_in_block() % warpSize; }

/// Returns the lanes of the calling thread's tile of `size` threads.
inline unsigned tile_mask(unsigned size) { return ~0U >> (warpSize - size) << (lane() & -size); }

}  // namespace detail

/// A whole block, or some of the lanes of one warp.
class thread_group {
 public:
  /// With no `lanes`, the group is the block.
  explicit thread_group(unsigned lanes) : lanes_(lanes) {}

  [[nodiscard]] unsigned num_threads() const {
    return lanes_ == 0 ? detail::block_size() : __popc(lanes_);
  }
  [[nodiscard]] unsigned size() const { return num_threads(); }
  [[nodiscard]] unsigned thread_rank() const {
    return lanes_ == 0 ? detail::rank_in_block() : __popc(lanes_ & ((1U << detail::lane()) - 1));
  }
  void sync(const detail::call_site& site = {}) const {
    lanes_ == 0 ? __syncthreads_at(site) : __syncwarp(lanes_);
  }

 protected:
  unsigned lanes_;
};

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(0) {}

  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};
inline thread_block this_thread_block() { return {}; }

/// Some of the lanes of one warp, which can exchange values.
class coalesced_group : public thread_group {
 public:
  using thread_group::thread_group;

  template <class T>
  T shfl(T value, unsigned rank) const {
    const auto source = static_cast<int>(__fns(lanes_, 0, static_cast<int>(rank % size()) + 1));
    std::array<unsigned, (sizeof(T) + 3) / 4> words{};
    std::memcpy(words.data(), static_cast<const void*>(&value), sizeof value);
    for (unsigned& word : words) word = __shfl_sync(lanes_, word, source);
    std::memcpy(static_cast<void*>(&value), words.data(), sizeof value);
    return value;
  }
  template <class T>
  T shfl_up(T value, unsigned distance) const {
    return shfl(value, thread_rank() - (distance > thread_rank() ? 0 : distance));
  }
  template <class T>
  T shfl_down(T value, unsigned distance) const {
    return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
  }

  [[nodiscard]] int any(int vote) const { return __any_sync(lanes_, vote); }
  [[nodiscard]] int all(int vote) const { return __all_sync(lanes_, vote); }
  [[nodiscard]] unsigned ballot(int vote) const { return as_ranks(__ballot_sync(lanes_, vote)); }
  template <class T>
  [[nodiscard]] unsigned match_any(T value) const {
    return as_ranks(__match_any_sync(lanes_, value));
  }

 private:
  /// Turns a bit for each lane into a bit for each rank.
  [[nodiscard]] unsigned as_ranks(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = lanes_, bit = 1; rest != 0; rest &= rest - 1, bit *= 2)
      ranks |= (lanes & rest & -rest) != 0 ? bit : 0;
    return ranks;
  }
};
inline coalesced_group coalesced_threads(const detail::call_site& site = {}) {
  return coalesced_group(__activemask_at(site));
}

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(std::has_single_bit(Size) && Size <= warpSize,
                "dstl: in the simulator, a tile's size must be a power of two up to 32");

 public:
  explicit thread_block_tile(const thread_group& parent)
      : coalesced_group(detail::tile_mask(Size)),
        number_(parent.thread_rank() / Size),
        count_((parent.size() + Size - 1) / Size) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>& other)
      : coalesced_group(other), number_(other.meta_group_rank()), count_(other.meta_group_size()) {}

  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  [[nodiscard]] unsigned meta_group_rank() const { return number_; }
  [[nodiscard]] unsigned meta_group_size() const { return count_; }

  template <class T>
  T shfl_xor(T value, unsigned bits) const {
    return shfl(value, thread_rank() ^ bits);
  }

 private:
  unsigned number_;
  unsigned count_;
};

template <unsigned Size, std::derived_from<thread_group> Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}
inline thread_group tiled_partition(const thread_group& /*parent*/, unsigned size) {
  if (!std::has_single_bit(size) || size > warpSize)
    dstl::detail::simulator::scheduler::current().refuse(
        "tiled_partition", "a size that is not a power of two up to 32");
  return thread_group(detail::tile_mask(size));
}

class grid_group {
 public:
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() {
    return blockIdx.x + 1ULL * gridDim.x * (blockIdx.y + 1ULL * gridDim.y * blockIdx.z);
  }
  static unsigned long long num_threads() { return num_blocks() * detail::block_size(); }
  static unsigned long long size() { return num_threads(); }
  static unsigned long long thread_rank() {
    return block_rank() * detail::block_size() + detail::rank_in_block();
  }

  template <class Never = void>
  static void sync() {
    static_assert(!std::is_void_v<Never>,
                  "dstl: the simulator cannot synchronise a grid; launch a second kernel instead");
  }
};
inline grid_group this_grid() { return {}; }

inline void sync(const thread_group& group, const detail::call_site& site = {}) {
  group.sync(site);
}
template <std::same_as<grid_group> Grid>
void sync(const Grid& /*grid*/) {
  Grid::sync();
}

#define DSTL_GROUP_OPERATOR(name, result)           \
  template <class T>                                \
  struct name {                                     \
    T operator()(T a, T b) const { return result; } \
  };
DSTL_GROUP_OPERATOR(plus, a + b)
DSTL_GROUP_OPERATOR(less, b < a ? b : a)
DSTL_GROUP_OPERATOR(greater, a < b ? b : a)
DSTL_GROUP_OPERATOR(bit_and, (a & b))
DSTL_GROUP_OPERATOR(bit_or, a | b)
DSTL_GROUP_OPERATOR(bit_xor, a ^ b)
#undef DSTL_GROUP_OPERATOR

template <class T, class Op = plus<T>>
T inclusive_scan(const coalesced_group& group, T value, Op op = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = op(earlier, value);
  }
  return value;
}
template <class T, class Op = plus<T>>
T exclusive_scan(const coalesced_group& group, T value, Op op = {}) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, op), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}
template <class T, class Op>
T reduce(const coalesced_group& group, T value, Op op) {
  return group.shfl(inclusive_scan(group, value, op), group.size() - 1);
}

}  // namespace cooperative_groups
