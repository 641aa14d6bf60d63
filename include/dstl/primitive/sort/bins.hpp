// Two ways to cut a range of keys into ordered bins: evenly, which costs a multiplication, and at
// splitters from a sorted sample, which suits any keys and any skew.
#pragma once

#include <cfloat>

#include <dstl/primitive/sort/tile.hpp>
#include <dstl/primitive/sort/tuning.hpp>

namespace dstl::detail {

template <class Word>
struct key_bounds {
  Word low;
  Word high;

  __device__ key_bounds operator+(key_bounds other) const {
    return {low > other.low ? other.low : low, high > other.high ? high : other.high};
  }
  [[nodiscard]] __device__ std::uint64_t span() const { return static_cast<Word>(high - low); }
  /// The bits that the span needs.
  [[nodiscard]] __device__ int bits() const { return 64 - __clzll(static_cast<long long>(span())); }
  [[nodiscard]] __device__ int digits() const {
    return static_cast<int>(divide_up(bits(), stable_rank::bits));
  }
};

/// The least and greatest rank among the block's keys that `counts(i)`. The next call must follow a
/// barrier.
template <class Keys, class Kernel, class Word, int Count, class Counts>
__device__ key_bounds<Word> bounds_of(thread_items<Word, Count>& held, Counts counts) {
  key_bounds<Word> own{static_cast<Word>(~Word{0}), 0};
  DSTL_UNROLL
  for (int i = 0; i < Count; ++i) {
    if (counts(i)) own = own + key_bounds<Word>{Keys::rank(held[i]), Keys::rank(held[i])};
  }
  auto* of_warps = shared_array<key_bounds<Word>, rank_block::most_warps, Kernel>();
  const auto over_warp = [](key_bounds<Word> one) {
    return key_bounds<Word>{warp_least(one.low),
                            static_cast<Word>(~warp_least(static_cast<Word>(~one.high)))};
  };
  own = over_warp(own);
  if (lane_id() == 0) of_warps[warp_id()] = own;
  __syncthreads();
  return over_warp(of_warps[lane_id() % rank_block::most_warps]);
}

/// Spreads the words within some bounds over `count` cells, or gives each its own if they are few.
template <class Word>
class even_cells {
 public:
  even_cells() = default;
  __device__ even_cells(key_bounds<Word> bounds, int count)
      : low_(bounds.low), shift_(::max(0, bounds.bits() - 32)) {
    // A little short, so that no rounding reaches `count`.
    const float share =
        0.9999F * static_cast<float>(count) / (static_cast<float>(offset_of(bounds.high)) + 1);
    scale_ = bounds.span() < static_cast<unsigned>(count) ? UINT32_MAX
                                                          : static_cast<unsigned>(share * 0x1p32F);
  }

  [[nodiscard]] __device__ bool is_exact() const { return scale_ == UINT32_MAX; }
  __device__ unsigned operator()(Word rank) const {
    return static_cast<unsigned>(scaled(rank) >> 32U);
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

/// Even bins between a sample's bounds and a margin. The first and last also take what lies
/// outside.
template <class Keys>
struct linear_bins {};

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
  /// For a bin of one value: whether no key from outside the bounds can join it.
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

  /// False if the bounds were equal, too close or not finite.
  [[nodiscard]] __device__ bool is_usable() const {
    constexpr real largest = sizeof(real) == sizeof(float) ? FLT_MAX : DBL_MAX;
    return scale > 0 && largest >= scale * most_bins && origin >= -largest;
  }
  /// `fmaxf` sends a NaN that goes first to bin 0.
  __device__ unsigned operator()(key element) const {
    return static_cast<unsigned>(
        fminf(fmaxf(static_cast<float>((keys.value_of(element) - origin) * scale), 0), last));
  }
};

/// Bin `b` takes the keys above splitter `b - 1`, through splitter `b`. Between two equal splitters
/// that would be none, so that bin takes their equals, and needs no more sorting.
template <class Tile>
class splitter_bins {
  using key = typename Tile::key;

 public:
  /// The block builds a search tree of `count - 1` splitters, `step` apart, after the first `step`
  /// keys of `sorted`. `count` is a power of two.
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

  __device__ static bool holds_equals(const typename Tile::keys_type& keys, const key* sorted,
                                      int step, int count, int bin) {
    return bin > 0 && bin + 1 < count &&
           !keys.less(keys.encode(sorted[bin * step]), keys.encode(sorted[(bin + 1) * step]));
  }

  /// A third of the items at a time, so that a short tile skips the rest.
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
  template <class ForEach>
  __device__ void descend(ForEach for_each) const {
    const key* tree = Tile::shared().extra.keys;
    // On the way down a node is an offset in bytes, which a load can take as it is.
    constexpr unsigned bytes = sizeof(key);
    for_each([&](key& element, unsigned& node) {
      element = keys_.encode(element);
      node = bytes;
    });
    DSTL_NO_UNROLL
    for (int width = 1; width < count_; width *= 2)
      for_each([&](key& code, unsigned& node) {
        const key splitter = *add_bytes(tree, node);  // A reference would be read byte by byte.
        node = 2 * node + (keys_.less(splitter, code) ? bytes : 0);
      });
    for_each([](key& /*code*/, unsigned& node) { node /= bytes; });
    if (has_repeats_) {
      for_each([&](key& code, unsigned& node) {
        const unsigned above = node >> __ffs(static_cast<int>(~node));  // The last left turn.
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
