// Random orders and samples. An engine in the same state gives the same result on every executor
// and back end, though not the one that `std::` gives for host iterators.
#pragma once

#include <dstl/dispatch/algorithm.hpp>
#include <dstl/iterator/permutation_iterator.hpp>
#include <dstl/primitive/compact.hpp>
#include <dstl/utility/hash.hpp>

namespace dstl {
namespace detail {

/// A pseudo-random permutation of `[0, n)`, as a Feistel network. The positions fill a square grid
/// whose last row may be short. Even rounds reflect each row about a random point of its own, and
/// odd rounds each column, so a round only swaps pairs and can run in place.
class random_permutation {
 public:
  DSTL_EITHER_SIDE
  template <class Engine>
  DSTL_FN random_permutation(index n, Engine& engine) {
    for (int draw = 0; draw < 2; ++draw)
      seed_ = random_bits(seed_ ^ static_cast<std::uint64_t>(engine()), draw);
    while (n >> (2 * column_bits_) > 1) ++column_bits_;
    whole_rows_ = static_cast<unsigned>(n >> column_bits_);
    last_row_ = static_cast<unsigned>(n) & (columns() - 1);
    round_pairs_ = 4 + 32 / column_bits_;  // Short rows mix slowly.
  }

  [[nodiscard]] DSTL_FN int rounds() const { return 2 * round_pairs_; }

  /// Where one round takes `i`. It takes that position back to `i`.
  [[nodiscard]] DSTL_FN index step(int round, index i) const {
    place at = place_of(i);
    round % 2 == 0 ? reflect_row(round, at) : reflect_column(round, at);
    return position_of(at);
  }

  /// The position whose element ends at `i` after all rounds.
  DSTL_FN index operator()(index i) const {
    place at = place_of(i);
    for (int round = rounds() - 2; round >= 0; round -= 2) {
      reflect_column(round + 1, at);
      reflect_row(round, at);
    }
    return position_of(at);
  }

 private:
  struct place {
    unsigned row;
    unsigned column;
  };

  [[nodiscard]] DSTL_FN unsigned columns() const { return 1U << column_bits_; }
  [[nodiscard]] DSTL_FN place place_of(index i) const {
    return {static_cast<unsigned>(i >> column_bits_), static_cast<unsigned>(i) & (columns() - 1)};
  }
  [[nodiscard]] DSTL_FN index position_of(place at) const {
    return (index{at.row} << column_bits_) + at.column;
  }

  DSTL_FN void reflect_row(int round, place& at) const {
    at.column = reflected(at.column, whole_rows_ > at.row ? columns() : last_row_, round, at.row);
  }
  DSTL_FN void reflect_column(int round, place& at) const {
    at.row = reflected(at.row, whole_rows_ + (last_row_ > at.column ? 1 : 0), round, at.column);
  }
  [[nodiscard]] DSTL_FN unsigned reflected(unsigned x, unsigned length, int round,
                                           unsigned line) const {
    const std::uint64_t bits = random_bits(seed_, (index{round} << 32) + line) >> 32U;
    const auto sum = static_cast<unsigned>(bits * length >> 32U);
    return sum >= x ? sum - x : sum - x + length;
  }

  std::uint64_t seed_ = 0;
  int column_bits_ = 1;
  unsigned whole_rows_;
  unsigned last_row_;
  int round_pairs_;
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
      const auto copy = detail::scratch_copy(executor, n, range.begin());
      copy_apart(executor, n, permutation_iterator(copy.data(), detail::tabulated(order)),
                 range.begin());
    } else {
      for (int round = 0; round < order.rounds(); ++round) {
        detail::for_each_index(executor, n,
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
    return out.close(detail::compact(executor, in.size(), in.begin(), to,
                                     keep_sample{{in.size(), *engine}, count}));
  }
};

}  // namespace detail

/// A small random number engine (SplitMix64) that kernels can use. For `dstl::warp` and
/// `dstl::block`, give each thread its own, with the same seed.
///
/// @snippet doc/algorithms.cu shuffle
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

/// `shuffle([executor,] range, engine)`
///
/// Puts the elements in a random order, which on the device is not the one that `std::shuffle`
/// gives. Two passes through one copy.
///
/// @snippet doc/algorithms.cu shuffle
DSTL_CONSTANT detail::algorithm<detail::shuffle_definition> shuffle{};

/// `sample([executor,] in, out, n, engine) -> output iterator`
///
/// Copies `n` elements chosen without replacement, in their order, or all if there are fewer. One
/// pass and small scratch.
///
/// @snippet doc/algorithms.cu shuffle
DSTL_CONSTANT detail::algorithm<detail::sample_definition> sample{};

}  // namespace dstl
