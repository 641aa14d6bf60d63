// The two ways in which the GPU's sort assigns keys to ordered bins.
//
// Linear bins have equal widths, so finding a number's bin costs one multiplication. Splitter bins
// are bounded by keys from a sorted sample, so they suit any type of key and any distribution.
#pragma once

#include <cfloat>

#include <dstl/primitive/sort/tile.hpp>
#include <dstl/primitive/sort/tuning.hpp>

namespace dstl::detail {

/// The least and greatest of some keys' ranks. Adding two bounds returns bounds that cover both.
template <class Word>
struct key_bounds {
  Word low;
  Word high;

  __device__ key_bounds operator+(key_bounds other) const {
    return {low > other.low ? other.low : low, high > other.high ? high : other.high};
  }
  [[nodiscard]] __device__ std::uint64_t span() const { return static_cast<Word>(high - low); }
  /// Returns the number of bits that the span needs.
  [[nodiscard]] __device__ int bits() const { return 64 - __clzll(static_cast<long long>(span())); }
  /// Returns the number of passes that a radix sort of these keys would take.
  [[nodiscard]] __device__ int digits() const {
    return static_cast<int>(divide_up(bits(), stable_rank::bits));
  }
};

/// Returns the least and greatest rank among the block's keys for which `counts(i)` is true. All
/// threads must call, and a barrier must come before the next call.
template <class Keys, class Kernel, class Word, int Count, class Counts>
__device__ key_bounds<Word> bounds_of(thread_items<Word, Count>& held, Counts counts) {
  key_bounds<Word> own{static_cast<Word>(~Word{0}), 0};
  DSTL_UNROLL
  for (int i = 0; i < Count; ++i) {
    if (counts(i)) own = own + key_bounds<Word>{Keys::rank(held[i]), Keys::rank(held[i])};
  }
  auto* of_warps = shared_array<key_bounds<Word>, rank_warps, Kernel>();
  const auto over_warp = [](key_bounds<Word> one) {
    return key_bounds<Word>{warp_least(one.low),
                            static_cast<Word>(~warp_least(static_cast<Word>(~one.high)))};
  };
  own = over_warp(own);
  if (lane_id() == 0) of_warps[warp_id()] = own;
  __syncthreads();
  return over_warp(of_warps[lane_id() % rank_warps]);
}

/// Maps the ranks within some bounds to `count` cells of equal width, in order. If the bounds hold
/// at most `count` different ranks, each rank gets its own cell and `is_exact` returns true.
template <class Word>
class even_cells {
 public:
  even_cells() = default;
  __device__ even_cells(key_bounds<Word> bounds, int count)
      : low_(bounds.low), shift_(::max(0, bounds.bits() - 32)) {
    // The scale is slightly too small, so that rounding never produces cell `count`.
    const float share =
        0.9999F * static_cast<float>(count) / (static_cast<float>(offset_of(bounds.high)) + 1);
    scale_ = bounds.span() < static_cast<unsigned>(count) ? UINT32_MAX
                                                          : static_cast<unsigned>(share * 0x1p32F);
  }

  [[nodiscard]] __device__ bool is_exact() const { return scale_ == UINT32_MAX; }
  __device__ unsigned operator()(Word rank) const {
    return static_cast<unsigned>(scaled(rank) >> 32U);
  }
  /// Cuts the word's cell into `parts` equal parts, and returns the part that holds the word.
  [[nodiscard]] __device__ unsigned part_of(Word rank, unsigned parts) const {
    return __umulhi(static_cast<unsigned>(scaled(rank)), parts);
  }

 private:
  [[nodiscard]] __device__ std::uint64_t scaled(Word rank) const {
    return std::uint64_t{offset_of(rank)} * scale_ + scale_;
  }
  [[nodiscard]] __device__ unsigned offset_of(Word rank) const {
    return static_cast<unsigned>(static_cast<Word>(rank - low_) >> (sizeof(Word) > 4 ? shift_ : 0));
  }

  Word low_;
  int shift_;
  unsigned scale_;
};

/// Bins of equal width that cover a sample's bounds and a margin on each side. Keys outside that
/// range go to the first or last bin. Only numeric keys can use linear bins.
template <class Keys>
struct linear_bins {};

/// Linear bins over the keys' ranks, which are unsigned integers.
template <numeric_keys Keys>
struct linear_bins<Keys> {
  using key = typename Keys::key;

  Keys keys;
  key_bounds<key> bounds;
  even_cells<key> cells;

  linear_bins() = default;
  __device__ linear_bins(const Keys& kind, key_bounds<key> sampled, key margin, int count)
      : keys(kind),
        bounds{static_cast<key>(margin > sampled.low ? 0 : sampled.low - margin),
               static_cast<key>(margin > static_cast<key>(~sampled.high) ? ~key{0}
                                                                         : sampled.high + margin)},
        cells(bounds, count) {}
  __device__ linear_bins(const Keys& kind, key_bounds<key> sampled, int count)
      : linear_bins(kind, sampled, static_cast<key>(sampled.span() / sort_tuning::margins_in_span),
                    count) {}

  __device__ static bool is_usable() { return true; }
  /// For exact bins, returns whether `bin` holds only one value. An end bin does not if keys from
  /// outside the bounds can fall into it.
  [[nodiscard]] __device__ bool is_closed(int bin) const {
    return (bin > 0 || bounds.low == 0) &&
           (bounds.span() > static_cast<unsigned>(bin) || static_cast<key>(~bounds.high) == 0);
  }
  __device__ unsigned operator()(key element) const {
    const key rank = keys.rank(keys.encode(element));
    const key raised = rank > bounds.low ? rank : bounds.low;
    return cells(raised > bounds.high ? bounds.high : raised);
  }
};

/// Linear bins for `float` and `double`, of equal width in value rather than in rank.
template <numeric_keys Keys>
  requires Keys::is_real
struct linear_bins<Keys> {
  using key = typename Keys::key;
  using real = typename Keys::real;

  Keys keys;
  real origin;
  real scale;
  float last;

  linear_bins() = default;
  __device__ linear_bins(const Keys& kind, key_bounds<key> sampled, int count)
      : keys(kind), last(static_cast<float>(count - 1)) {
    const real low = keys.value_of(keys.decode(sampled.low));
    const real width = keys.value_of(keys.decode(sampled.high)) - low;
    origin = low - width / sort_tuning::margins_in_span;
    scale = static_cast<real>(count) / (width + 2 * width / sort_tuning::margins_in_span);
  }

  /// Returns false if the sample's bounds were equal, too close together or not finite.
  [[nodiscard]] __device__ bool is_usable() const {
    constexpr real largest = sizeof(real) == sizeof(float) ? FLT_MAX : DBL_MAX;
    return scale > 0 && largest >= scale * most_bins && origin >= -largest;
  }
  /// Returns the element's bin. `fmaxf` sends a NaN that sorts first to bin 0.
  __device__ unsigned operator()(key element) const {
    return static_cast<unsigned>(
        fminf(fmaxf(static_cast<float>((keys.value_of(element) - origin) * scale), 0), last));
  }
};

/// Bins that are bounded by splitters from a sorted sample. Bin `b` takes the keys that are greater
/// than splitter `b - 1` and not greater than splitter `b`. A bin between two equal splitters would
/// be empty, so it takes the keys that equal them instead, and needs no further sorting.
template <class Tile>
class splitter_bins {
  using key = typename Tile::key;

 public:
  /// Builds a binary search tree of `count - 1` splitters in shared memory, from `sorted[step]`,
  /// `sorted[2 * step]` and so on. `count` must be a power of two. All the block's threads must
  /// call.
  __device__ splitter_bins(const Tile& tile, const key* sorted, int step, int count)
      : keys_(tile.keys), count_(count) {
    const int place = thread_id() + 1;
    bool repeats = false;
    if (place < count) {
      const int node = (count + place) >> __ffs(place);
      repeats = holds_equals(keys_, sorted, step, count, place);
      Tile::shared().extra.keys[node] = keys_.encode(sorted[place * step]);
      Tile::shared().extra.repeats[node] = repeats;
    }
    if (place == 1) Tile::shared().extra.repeats[0] = false;
    has_repeats_ = __syncthreads_or(repeats) != 0;
  }

  /// Returns whether `bin` lies between two equal splitters, and so holds only equal keys.
  __device__ static bool holds_equals(const typename Tile::keys_type& keys, const key* sorted,
                                      int step, int count, int bin) {
    return bin > 0 && bin + 1 < count &&
           !keys.less(keys.encode(sorted[bin * step]), keys.encode(sorted[(bin + 1) * step]));
  }

  static constexpr bool classifies_batches = true;

  /// Finds the bin of each of the thread's keys. It handles a third of them at a time, so that a
  /// short tile can skip the rest.
  template <class Batch>
  __device__ void classify(Batch own, int /*first*/, typename Tile::held_keys& held,
                           unsigned (&bins)[Batch::size]) const {
    constexpr int third = (Batch::size + 2) / 3;
    DSTL_UNROLL
    for (int first = 0; first < Batch::size; first += third) {
      const auto for_each = [&](auto use) {
        DSTL_UNROLL
        for (int i = first; i < first + third && i < Batch::size; ++i) use(held[i], bins[i]);
      };
      for_each([&](key& /*element*/, unsigned& bin) { bin = 0; });
      if (own.has(first)) descend(for_each);
    }
  }

 private:
  /// Walks down the tree for all the keys that `for_each` visits, one level at a time.
  template <class ForEach>
  __device__ void descend(ForEach for_each) const {
    const key* tree = Tile::shared().extra.keys;
    // During the descent a node is held as a byte offset, which a load can use without scaling.
    constexpr unsigned bytes = sizeof(key);
    for_each([&](key& element, unsigned& node) {
      element = keys_.encode(element);
      node = bytes;
    });
    DSTL_NO_UNROLL
    for (int width = 1; width < count_; width *= 2)
      for_each([&](key& code, unsigned& node) {
        // The splitter is copied, because through a reference it would be read byte by byte.
        const key splitter = *add_bytes(tree, node);
        node = 2 * node + (keys_.less(splitter, code) ? bytes : 0);
      });
    for_each([](key& /*code*/, unsigned& node) { node /= bytes; });
    if (has_repeats_) {
      for_each([&](key& code, unsigned& node) {
        // The last node at which the search went left holds the splitter that ends this bin.
        const unsigned above = node >> __ffs(static_cast<int>(~node));
        if (Tile::shared().extra.repeats[above] && !keys_.less(code, tree[above])) ++node;
      });
    }
    for_each([&](key& code, unsigned& node) {
      code = keys_.decode(code);
      node -= count_;
    });
  }

  const typename Tile::keys_type& keys_;
  int count_;
  bool has_repeats_;
};

}  // namespace dstl::detail
