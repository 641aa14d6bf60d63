// Random orders and samples. An engine in the same state gives the same result on every executor
// and back end, though not the one that `std::` gives for host iterators.
#pragma once

#include <dstl/execution/compact.hpp>
#include <dstl/execution/dispatch.hpp>
#include <dstl/execution/hash.hpp>
#include <dstl/iterator/permutation_iterator.hpp>

namespace dstl {
namespace detail {

/// A pseudo-random permutation of `[0, n)` by Hoang, Morris and Rogaway's swap-or-not: each round
/// pairs the positions off, and a coin says whether a pair swaps.
class random_permutation {
 public:
  DSTL_EITHER_SIDE
  template <class Engine>
  DSTL_FN random_permutation(index n, Engine& engine) : n_(n) {
    for (int draw = 0; draw < 2; ++draw)
      seed_ = random_bits(seed_ ^ static_cast<std::uint64_t>(engine()), draw);
    for (; n > 0; n /= 2) ++rounds_;
  }

  [[nodiscard]] DSTL_FN int rounds() const { return rounds_; }

  /// Where one round takes `i`. It takes that position back to `i`.
  [[nodiscard]] DSTL_FN index step(int round, index i) const {
    const std::uint64_t key = random_bits(seed_, round);
    const index sum = random_below(n_, key);
    const index partner = sum >= i ? sum - i : sum - i + n_;
    return random_bits(key, larger(i, partner)) >> 63U != 0 ? partner : i;
  }

  /// The position whose element ends at `i` after all rounds.
  DSTL_FN index operator()(index i) const {
    for (int round = rounds_ - 1; round >= 0; --round) i = step(round, i);
    return i;
  }

 private:
  index n_;
  std::uint64_t seed_ = 0;
  int rounds_ =
      24;  // And one for each bit of `n`: the odds that any element never swaps are 2^-24.
};

template <class I>
struct shuffle_round {
  I data;
  random_permutation order;
  int round;

  DSTL_FN void operator()(index i) const {
    const index partner = order.step(round, i);
    if (i < partner) swap_elements(data + i, data + partner);
  }
};

struct shuffle_definition : signature<takes::reordered, takes::engine> {
  DSTL_STANDARD(shuffle)
  DSTL_BODY static void run(auto executor, auto& range, auto* engine) {
    const index n = range.size();
    const random_permutation order(n, *engine);
    if constexpr (allocating<decltype(executor)>) {
      const auto copy = scratch_copy(executor, n, range.begin());
      copy_apart(executor, n, permutation_iterator(copy.data(), tabulated(order)), range.begin());
    } else {
      for (int round = 0; round < order.rounds(); ++round) {
        for_each_index(executor, n,
                       shuffle_round<decltype(range.begin())>{range.begin(), order, round});
      }
    }
  }
};

struct keep_sample {
  random_permutation order;
  index count;

  template <class In>
  DSTL_FN bool operator()(const In& /*in*/, index i) const {
    return order(i) < count;
  }
};

struct sample_definition
    : signature<takes::input, takes::shorter_output, takes::count, takes::engine> {
  DSTL_STANDARD(sample)
  DSTL_BODY static auto run(auto executor, auto& in, auto& out, index count, auto* engine) {
    const auto to = out.open(smaller(count, in.size()));
    return out.close(
        compact(executor, in.size(), in.begin(), to, keep_sample{{in.size(), *engine}, count}));
  }
};

}  // namespace detail

/// A small random number engine (SplitMix64) that kernels can use. For `dstl::warp` and
/// `dstl::block`, give each thread its own, with the same seed.
class random_engine {
 public:
  using result_type = std::uint64_t;

  random_engine() = default;
  DSTL_FN explicit random_engine(result_type seed) : seed_(seed) {}

  DSTL_FN static constexpr result_type min() { return 0; }
  DSTL_FN static constexpr result_type max() { return UINT64_MAX; }
  DSTL_FN result_type operator()() { return detail::random_bits(seed_, drawn_++); }

 private:
  result_type seed_ = 0;
  detail::index drawn_ = 0;
};

/// `shuffle(range, engine)`
///
///     dstl::shuffle(v, std::mt19937(42));
DSTL_CONSTANT detail::algorithm<detail::shuffle_definition> shuffle{};
/// `sample(in, out, n, engine)` copies `n` elements chosen without replacement, in their order.
DSTL_CONSTANT detail::algorithm<detail::sample_definition> sample{};

}  // namespace dstl
