// The samples from which the GPU's sort chooses a segment's bins.
#pragma once

#include <dstl/primitive/sort/work.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl::detail {

/// A function that returns a random key from each of `count` equal parts of a piece.
template <class Key>
class sampled_keys {
 public:
  __device__ sampled_keys(const Key* keys, const sort_piece& piece, int count)
      : first_(keys + piece.begin), stretch_(piece.size / count), seed_(piece.begin + piece.size) {}

  DSTL_FN Key operator()(index i) const {
    return first_[i * stretch_ + random_below(stretch_, random_bits(seed_, i))];
  }

 private:
  const Key* first_;
  index stretch_;
  std::uint64_t seed_;
};

/// A sample of a segment's numbers, held in one block's registers, that shows how well linear bins
/// would suit the segment. All the block's threads must make each call.
template <class Tile>
class number_sample {
  using keys_type = typename Tile::keys_type;
  using key = typename Tile::key;
  static constexpr int each = sort_tuning::samples_per_thread;

 public:
  static constexpr int size = each * rank_threads;
  static constexpr int cells = sort_tuning::sample_cells;

  __device__ number_sample(const keys_type& keys, const key* all, const sort_piece& piece)
      : keys_(keys) {
    const sampled_keys<key> sampled(all, piece, size);
    DSTL_UNROLL
    for (int i = 0; i < each; ++i) codes_[i] = keys.encode(sampled(i * rank_threads + thread_id()));
  }

  /// Returns the bounds of the sample without its outliers. It also clears the counters, so it must
  /// be called before each call of `crowding`.
  __device__ key_bounds<key> bounds() {
    counts()[threadIdx.x] = 0;
    return bounds_of<keys_type, this_kernel<Tile>>(codes_, [&](int i) { return !is_outlier_[i]; });
  }

  /// Returns how many keys share a typical key's cell, as a multiple of the average cell. The
  /// result is 1 for a uniform distribution and 1.8 for a normal one.
  __device__ float crowding(const linear_bins<keys_type>& cell_of) {
    unsigned pairs = 0;
    DSTL_UNROLL
    for (int i = 0; i < each; ++i) {
      if (!is_outlier_[i]) pairs += atomicAdd(&counts()[cell_of(keys_.decode(codes_[i]))], 1);
    }
    return fmaxf(1, static_cast<float>(sum_of_block(pairs)) * (2.0F * cells / size / (size - 1)));
  }

  /// Marks as outliers the keys in the outer cells that together hold at most a 32nd of the sample,
  /// at each end. It uses the counts that `crowding` left.
  __device__ void drop_outliers(const linear_bins<keys_type>& cell_of) {
    constexpr unsigned few = size / 32;
    unsigned* before = counts() + rank_threads;
    __syncthreads();
    before[threadIdx.x] = sum_of_earlier(counts()[threadIdx.x]);
    __syncthreads();
    DSTL_UNROLL
    for (int i = 0; i < each; ++i) {
      const unsigned cell = cell_of(keys_.decode(codes_[i]));
      if (few >= before[cell + 1] || before[cell] + few >= before[cells]) is_outlier_[i] = true;
    }
  }

 private:
  __device__ static unsigned* counts() { return Tile::shared().counters.words; }

  const keys_type& keys_;
  thread_items<key, each> codes_;
  bool is_outlier_[each] = {};
};

}  // namespace dstl::detail
